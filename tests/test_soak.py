from pathlib import Path

import psutil

from editor import Editor
from soak import soak

EXAMPLES = Path(__file__).parent.parent / "examples"


def test_random_work_ends_with_a_fresh_servers_diagnostics(tmp_path):
    texts = {
        "main.tex": (EXAMPLES / "draft.tex").read_text(encoding="utf-8"),
        "notes.md": "# Notes\n\nWe has *two* result for `x`.\n\n- It work well on a data.\n",
        "plain.txt": "This are a first sentence.\r\nThe second one is fine.\r\n",
    }
    counts = soak(tmp_path, texts, edits=600, seed=0).counts
    assert all(counts[kind] for kind in ("cancellation", "close", "settings change", "final diagnostic"))


def test_keystrokes_leave_no_memory_behind(tmp_path):
    with Editor(tmp_path) as editor:
        tab, sizes = editor.open("x"), []
        for keystrokes in (200, 5000):
            for _ in range(keystrokes):
                tab.replace(0, 1, "y")
            editor.request("textDocument/hover", {**tab.id, "position": tab.position(0)})
            sizes.append(psutil.Process(editor.process.pid).memory_info().rss)
    assert sizes[1] - sizes[0] < 2_000_000
