"""In tests ◆ is a noun placeholder, © a citation and □ a gap."""

from jeas.text.document import Document
from jeas.text.latex_commands import defined_macros
from jeas.text.prose import CITATION, GAP, NOUN

HIDDEN, SHOWN = NOUN + CITATION + GAP, "◆©□"


def prose(text):
    return text.translate(str.maketrans(SHOWN, HIDDEN))


def document(source, language="latex"):
    return Document(source, language, defined_macros(source))


def view(source, language="latex"):
    return " | ".join(s.text for s in document(source, language).sentences).translate(str.maketrans(HIDDEN, SHOWN))
