import subprocess

import pytest
from hypothesis import settings

from editor import JEAS, Editor
from jeas.assist import models

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def results_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JEAS_RESULTS_DIR", str(tmp_path_factory.mktemp("results")))
        yield


@pytest.fixture(scope="session")
def reviser():
    return models.load_reviser(lambda *_: None, True)


@pytest.fixture(scope="session")
def encoder():
    return models.load_encoder(lambda *_: None, True)


@pytest.fixture(scope="session")
def editor(tmp_path_factory):
    with Editor(tmp_path_factory.mktemp("workspace"), locale="en") as editor:
        yield editor


@pytest.fixture
def jeas(tmp_path, monkeypatch):
    """Runs the real command in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LANG", "C.UTF-8")

    def run(*arguments, stdin="", **options):
        return subprocess.run(
            [*JEAS, *map(str, arguments)], input=stdin, capture_output=True, encoding="utf-8", **options
        )

    return run
