"""What LaTeX's commands and environments mean for prose, and what a project's own macros add."""

from __future__ import annotations

import re
from dataclasses import dataclass, fields


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# How many arguments come before the one that holds prose.
INLINE = dict.fromkeys(
    _names(
        "emph textbf textit textsl textsc textsf textrm textmd textup textnormal text underline uline ul hl mbox"
        " enquote added alert MakeUppercase"
    ),
    0,
) | {"textcolor": 1, "colorbox": 1, "href": 1, "multicolumn": 2, "multirow": 2, "foreignlanguage": 1}
HEADINGS = dict.fromkeys(
    _names(
        "title subtitle part chapter section subsection subsubsection paragraph subparagraph frametitle abstract"
        " caption subcaption tablecaption"
    ),
    0,
) | {"captionof": 1, "parbox": 1}
NOTES = _names("footnote footnotetext marginpar marginnote sidenote endnote thanks tablefootnote")

# No trace in the sentence: the first set takes no arguments, and the second hides them.
SWITCHES = _names(
    "bfseries itshape slshape scshape sffamily rmfamily upshape mdseries normalfont em bf it sl sc rm sf tiny"
    " scriptsize footnotesize small normalsize large Large LARGE huge Huge noindent indent centering raggedright"
    " raggedleft xspace protect relax unskip ignorespaces sloppy fussy nobreak allowbreak qedhere qed makeatletter"
    " makeatother selectfont leavevmode nonumber notag fi else iftrue begingroup endgroup"
)
HIDDEN = _names(
    "label index indexdef indexsee glossary nocite vspace hspace color phantom hphantom vphantom footnotemark todo"
    " deleted sout linebreak pagebreak nopagebreak fontsize rowcolor cellcolor symlabel"
)
BREAKS = _names(
    "par newline newpage clearpage cleardoublepage maketitle tableofcontents listoffigures listoftables appendix"
    " bigskip medskip smallskip vskip vfill hfill hline toprule midrule bottomrule tabularnewline and frontmatter"
    " mainmatter backmatter"
)
SETUP = _names(
    "documentclass usepackage RequirePackage input include subfile import subimport includeonly includegraphics"
    " includepdf graphicspath bibliography bibliographystyle addbibresource printbibliography setlength addtolength"
    " setcounter addtocounter newcounter newlength numberwithin pagestyle thispagestyle pagenumbering newtheorem"
    " theoremstyle definecolor hypersetup geometry lstset tikzset usetikzlibrary captionsetup titleformat"
    " titlespacing cline cmidrule addlinespace addcontentsline markboth markright author date address affiliation"
    " affil institute email keywords lstinputlisting inputminted verbatiminput crefname Crefname typeout"
    " PackageError PackageWarning ClassError"
)
SPACES = _names("quad qquad enspace thinspace space nobreakspace") | set(" ,;:\n\r\t")
NEVER_PROSE = re.compile(
    r"\w*ref\w*|url|path|nolinkurl|texttt|code|ensuremath|math\w+|SI|si|qty|num|ce|gls\w*|ac[slfp]*"
)
CITING = re.compile(r"\w*[cC]ite\w*")
CITING_BY_NAME = re.compile(r"[cC]ite(?:t|alt|author|A|N|asnoun)|[tT]extcites?|newcite")

MATHS = _names(
    "equation align alignat flalign gather multline eqnarray displaymath math subequations IEEEeqnarray dmath"
    " empheq mathpar tikzcd xymatrix prooftree"
)
VERBATIM = _names("verbatim Verbatim BVerbatim lstlisting minted alltt comment filecontents CCSXML code")
DRAWN = _names("tikzpicture picture pspicture circuitikz forest algorithmic algorithm2e thebibliography keyword")

_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand\*?\s*\{?|[gex]?def\s*)\\([A-Za-z]+)\}?\s*(\[1\]|#1)?\s*\{\s*"
    r"(?:\\(begin|end)\{(\w+)\*?\}|\\([\[\]])|(?=\}))\s*\}"
)
_ENVIRONMENT = re.compile(
    r"\\(?:(?:lstnewenvironment|DefineVerbatimEnvironment|excludecomment)\s*\{(\w+)\}"
    r"|newenvironment\s*\{(\w+)\*?\}(?:\s*\[[^\]\n]*\])*\s*\{[%\s]*(?:\\begin\{(\w+)|\\(\[)))"
)


@dataclass(frozen=True)
class Macros:
    maths_openers: frozenset[str] = frozenset()
    maths_closers: frozenset[str] = frozenset()
    maths_environments: frozenset[str] = frozenset()
    verbatim_environments: frozenset[str] = frozenset()
    prose_environments: frozenset[str] = frozenset()
    hidden: frozenset[str] = frozenset()
    opaque: frozenset[str] = frozenset()
    prose: frozenset[str] = frozenset()

    def __or__(self, other: Macros) -> Macros:
        return Macros(*(getattr(self, field.name) | getattr(other, field.name) for field in fields(self)))

    def is_maths(self, environment: str) -> bool:
        return environment in MATHS or environment in self.maths_environments

    def is_verbatim(self, environment: str) -> bool:
        listed = environment in VERBATIM or environment in self.verbatim_environments
        return listed and environment not in self.prose_environments

    def is_opaque(self, environment: str) -> bool:
        drawn = environment in DRAWN and environment not in self.prose_environments
        return drawn or self.is_maths(environment) or self.is_verbatim(environment)


def defined_macros(source: str) -> Macros:
    """Shortcuts that open or close maths, macros that drop their argument, and environments built on ours."""
    openers, closers, hidden = set[str](), set[str](), set[str]()
    for name, argument, side, environment, bracket in _DEFINITION.findall(source):
        if environment in MATHS or bracket:
            (openers if side == "begin" or bracket == "[" else closers).add(name)
        elif argument and not side:
            hidden.add(name)
    environments = _ENVIRONMENT.findall(source)
    return Macros(
        maths_openers=frozenset(openers),
        maths_closers=frozenset(closers),
        maths_environments=frozenset(name for _, name, inner, bracket in environments if bracket or inner in MATHS),
        verbatim_environments=frozenset(
            code or name for code, name, inner, _ in environments if code or inner in VERBATIM | DRAWN
        ),
        hidden=frozenset(hidden),
    )
