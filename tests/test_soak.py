from pathlib import Path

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
