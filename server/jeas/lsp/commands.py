"""Commands that write to the settings. They run in the server, so they work in every editor."""

from __future__ import annotations

from lsprotocol import types as lsp

from jeas.assist.rubric import rubric
from jeas.errors import JeasError
from jeas.lsp.server import JeasServer

ADD_WORD, IGNORE, TURN_OFF = "jeas.addToDictionary", "jeas.ignoreFinding", "jeas.turnOffItem"


def change_settings(server: JeasServer, command: str, uri: str, value: str) -> None:
    from jeas.assist import settings_edits

    try:
        if not (buffer := server.buffers.get(uri)) or not (home := server.home(buffer)):
            raise JeasError("Save the document first: its settings are kept beside it.")
        if command != TURN_OFF:
            key = "dictionary" if command == ADD_WORD else "ignored"
            settings_edits.add_to_list(server.settings(buffer), home, key, value)
        elif value in rubric():
            settings_edits.turn_off(server.settings(buffer), home, value)
        else:
            raise JeasError(f"The rubric has no item called {value!r}.")
    except JeasError as error:
        server.tell(str(error), lsp.MessageType.Error)
