- id: jeas-check
  name: jeas check
  description: Check the English of LaTeX and Markdown files.
  entry: jeas check
  language: python
  files: (?i)\.(tex|md|markdown)$
  require_serial: true
