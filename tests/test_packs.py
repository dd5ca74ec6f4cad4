"""A tiny T5 stands in for the reviser, and a server of our own for the model hub."""

import http.server
import json
import os
import resource
import shutil
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch
from transformers import T5Config, T5ForConditionalGeneration

from conftest import JEAS
from editor import Editor
from jeas.inference import store
from jeas.inference.manifest import find_pack, read_pack
from jeas.inference.reviser import Reviser
from jeas.inference.t5_tokenizer import START
from jeas.inference.weights import Checkpoint
from jeas_export.pack import export
from jeas_models import training
from jeas_models.bases import BaseModel
from jeas_models.seq2seq import Batch, t5_loss

TINY = BaseModel("jeas-tests/tiny", "1" * 40, "spiece.model")
PLAN = [Batch(torch.tensor([[5 + step, 6, 1]]), torch.tensor([[7, 8 + step, 1]])) for step in range(60)]


def train(checkpoint, run, loss=t5_loss):
    torch.manual_seed(0)
    model = T5ForConditionalGeneration.from_pretrained(checkpoint)
    training.add_lora(model, ["q", "wo"], 2)
    training.fit(model, PLAN, len(PLAN), lambda batch: loss(model, batch), run, {"learning_rate": 0.01}, bfloat16=False)
    return safetensors.torch.load_file(run / "adapter.safetensors")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory, reviser):
    folder = tmp_path_factory.mktemp("tiny")
    torch.manual_seed(0)
    shape = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2}
    config = T5Config(**shape, feed_forward_proj="gated-gelu", tie_word_embeddings=False, decoder_start_token_id=0)
    model = T5ForConditionalGeneration(config)
    model.lm_head.weight = torch.nn.Parameter(torch.randn(config.vocab_size, 32) / 4)
    model.save_pretrained(folder / "base")
    shutil.copy(store.prepared_folder(find_pack("reviser")) / "spiece.model", folder / "base")
    train(folder / "base", folder / "run")
    export(TINY, folder / "base", folder / "run", folder / "packs" / "reviser", self_contained=False)
    return folder


@pytest.fixture
def hub(tiny, tmp_path, monkeypatch):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            name = self.path.rpartition("/")[2]
            content = (tiny / "base" / name).read_bytes()
            self.send_response(200)
            for key, value in {
                "X-Repo-Commit": TINY.revision,
                "ETag": name.replace(".", ""),
                "Content-Length": len(content),
            }.items():
                self.send_header(key, str(value))
            self.end_headers()
            return content

        def do_GET(self):
            server.downloads.append(self.path)
            server.send(self.wfile, self.do_HEAD())

        def log_message(self, *_):
            pass

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.downloads, server.send = [], lambda stream, content: stream.write(content)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("JEAS_MODELS_DIR", str(tmp_path / "models"))
    monkeypatch.setenv("JEAS_PACKS_DIR", str(tiny / "packs"))
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    yield server
    server.shutdown()


def is_ready():
    return store.is_prepared(find_pack("reviser"))


def test_training_resumes_to_the_same_adapter(tiny, tmp_path):
    def killed(model, batch):
        if batch.prompts.equal(PLAN[55].prompts):
            raise KeyboardInterrupt
        return t5_loss(model, batch)

    with pytest.raises(KeyboardInterrupt):
        train(tiny / "base", tmp_path, killed)
    assert json.loads((tmp_path / "training.json").read_text())["steps"] == 50
    torch.testing.assert_close(
        train(tiny / "base", tmp_path), safetensors.torch.load_file(tiny / "run/adapter.safetensors")
    )


def test_a_full_checkpoint_becomes_a_pack_that_needs_no_base(tiny, tmp_path):
    assert export(TINY, tiny / "base", None, tmp_path / "own", self_contained=True) < 0.01
    folder = store.prepare(read_pack(tmp_path / "own"), print, may_download=False)
    assert Reviser(folder).read([5, 1]).extend([(START,)], ["log_probabilities"])[0].shape == (1, 32128)


def test_bfloat16_weights_are_read_exactly(tmp_path):
    weight = torch.randn(3, 4).bfloat16()
    safetensors.torch.save_file({"w": weight}, tmp_path / "w")
    np.testing.assert_array_equal(Checkpoint(tmp_path / "w")["w"], weight.float().numpy())


def test_prepare_list_and_remove(jeas, hub):
    assert "not prepared" in jeas("models").stdout.split("reviser")[1]
    assert "Downloading jeas-tests/tiny for the reviser (9 MB" in jeas("models", "prepare", "reviser").stderr
    assert "ready" in jeas("models", "list").stdout.split("reviser")[1]
    assert jeas("models", "remove", "reviser").returncode == 0 and not is_ready()
    assert "The packs are" in jeas("models", "remove", "revisor").stderr


def test_a_folder_serves_in_place_of_the_network(jeas, hub, tiny):
    assert "holds no intact model.safetensors" in jeas("models", "prepare", "reviser", "--from", ".").stderr
    assert jeas("models", "prepare", "reviser", "--from", tiny).returncode == 0
    assert is_ready() and not hub.downloads


def test_without_a_network_the_message_says_what_to_do(jeas, hub):
    hub.shutdown()
    hub.server_close()
    result = jeas("revise", stdin="We __mask__ a method.")
    assert result.returncode == 2 and "--from FOLDER" in result.stderr and "Traceback" not in result.stderr


def test_a_setting_turns_downloads_off(jeas, hub):
    Path("jeas.toml").write_text("downloads = false\nmisspelt = 1\n")
    assert "downloads are turned off" in jeas("revise", stdin="We __mask__ a method.").stderr
    assert not hub.downloads


def test_a_full_disk_is_named_and_leaves_nothing_half_made(jeas, hub, tiny):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))

    assert "set HF_HOME" in jeas("models", "prepare", "reviser", preexec_fn=small_disk).stderr
    assert "JEAS_MODELS_DIR" in jeas("models", "prepare", "reviser", "--from", tiny, preexec_fn=small_disk).stderr
    assert not list(Path("models/reviser").iterdir())
    assert jeas("models", "prepare", "reviser").returncode == 0


def test_a_damaged_cache_is_made_afresh(jeas, hub):
    jeas("models", "prepare", "reviser")
    for path in [*Path("models").rglob("weights.bin"), *Path("hub").rglob("snapshots/*/model.safetensors")]:
        path.write_bytes(bytes(path.stat().st_size))
    assert "damaged" in jeas("models").stdout
    assert jeas("models", "prepare", "reviser").returncode == 0 and is_ready()


def test_a_version_unused_for_a_month_is_deleted(jeas, hub):
    jeas("models", "prepare", "reviser")
    own = store.prepared_folder(find_pack("reviser"))
    old, recent = (shutil.copytree(own, own.with_name(name)) for name in ("old", "recent"))
    for folder in (old, own):
        os.utime(folder / "receipt.json", (0, 0))
    jeas("models", "prepare", "reviser")
    assert set(own.parent.iterdir()) == {own, recent}


def test_an_interrupted_download_is_taken_up_again(jeas, hub):
    def kill_halfway(stream, content):
        stream.write(content[:1000])
        process.kill()

    send, hub.send = hub.send, kill_halfway
    process = subprocess.Popen([*JEAS, "models", "prepare", "reviser"])
    assert process.wait() and not is_ready()
    hub.send = send
    assert jeas("models", "prepare", "reviser").returncode == 0 and is_ready()


def test_two_servers_starting_at_once_download_once_and_show_progress(hub, tmp_path):
    with Editor(tmp_path) as one, Editor(tmp_path) as two:
        asked = [
            (e, e.ask("textDocument/codeAction", e.open("We is here.").action_params("refactor", 0, 0)))
            for e in (one, two)
        ]
        assert all("result" in editor.reply(number) for editor, number in asked)
        assert is_ready() and len(hub.downloads) == 2
        (first,) = [editor for editor in (one, two) if any("9 MB" in str(message) for message in editor.seen)]
        assert "9 MB" in first.notice("window/showMessage")["message"]
        assert first.notice("$/progress")["value"]["kind"] == "begin"
        assert first.wait_for(lambda message: message.get("params", {}).get("value") == {"kind": "end"})
