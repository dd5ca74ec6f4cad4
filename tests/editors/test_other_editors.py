"""The snippets of docs/editors.md, in the real editors. `.ci/run` installs those, and runs `pytest -m editors`."""

import os
import re
import subprocess
from pathlib import Path

import pexpect
import pytest

pytestmark = pytest.mark.editors

DOCS = (Path(__file__).parents[2] / "docs" / "editors.md").read_text(encoding="utf-8")
BEFORE, AFTER = "𩸽を数えた。😀 Table 1 ", " that the catch fell.\n"

NEOVIM = """
vim.cmd.edit("paper.tex")
assert(vim.wait(120000, function() return #vim.diagnostic.get(0) > 0 end), "no diagnostic")
local gap = vim.diagnostic.get(0)[1]
assert(gap.code == "gap")
vim.api.nvim_win_set_cursor(0, { gap.lnum + 1, gap.col + 2 })
vim.ui.select = function(items, _, choose) choose(items[1]) end
vim.lsp.buf.code_action({ context = { only = { "quickfix" } } })
assert(vim.wait(120000, function() return vim.bo.modified end), "no fill")
vim.cmd.write()
"""
EMACS = """
(require 'eglot)
(setq eglot-sync-connect 60 jsonrpc-default-request-timeout 120)
(find-file "paper.tex")
(apply #'eglot (eglot--guess-contact))
(flymake-start)
(with-timeout (120 (error "No diagnostic"))
  (while (not (flymake-diagnostics)) (accept-process-output nil 0.2) (flymake-start)))
(let* ((gap (car (flymake-diagnostics)))
       (actions (eglot-code-actions (flymake-diagnostic-beg gap) (flymake-diagnostic-end gap) "quickfix")))
  (eglot-execute (eglot-current-server) (car actions)))
(save-buffer)
"""


def snippet(language):
    return re.search(rf"```{language}\n(.*?)```", DOCS, re.DOTALL)[1]


@pytest.fixture
def paper(tmp_path, monkeypatch, reviser, encoder):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LANG", "C.UTF-8")
    for kind in ("CONFIG", "STATE", "DATA"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path))
    path = tmp_path / "paper.tex"
    path.write_text(f"{BEFORE}__mask__{AFTER}", encoding="utf-8")
    return path


def is_filled(paper):
    return paper.read_text(encoding="utf-8") == f"{BEFORE}shows{AFTER}"


def test_neovim(paper):
    Path("init.lua").write_text(snippet("lua"))
    Path("drive.lua").write_text(NEOVIM)
    subprocess.run(["nvim", "--headless", "-u", "init.lua", "-l", "drive.lua"], check=True, timeout=300)
    assert is_filled(paper)


def test_emacs(paper):
    Path("init.el").write_text(snippet("elisp") + EMACS)
    subprocess.run(["emacs", "--batch", "--load", "init.el"], check=True, timeout=300, stdin=subprocess.DEVNULL)
    assert is_filled(paper)


def test_helix(paper):
    Path("helix").mkdir()
    Path("helix/languages.toml").write_text(snippet("toml"))
    helix = pexpect.spawn(
        "hx", [paper.name], env=os.environ | {"TERM": "xterm-256color"}, encoding="utf-8", timeout=120
    )
    try:
        helix.expect("●")  # A diagnostic's sign in the gutter.
        helix.send("]d a")
        helix.expect("shows")
        helix.send("\r")
        helix.expect(r"\[\+\]")
        helix.send(":write-quit\r")
        helix.expect(pexpect.EOF)
    finally:
        helix.close(force=True)
    assert is_filled(paper)
