import functools
import logging
import os
import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from srl_plugin.cli.main import main
from tests.support import FIXTURES

# The models are tiny, so more threads only get in each other's way.
os.environ.setdefault("OMP_NUM_THREADS", "1")

# A shell starts background jobs with Ctrl-C ignored, and some tests send it.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    folder = os.environ.get("SRL_CORPUS_DIR")
    if not folder:
        pytest.skip("SRL_CORPUS_DIR is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A fixture config's name -> its serialization folder. Each trains once."""
    from tests.training import train

    @functools.cache
    def folder_of(name):
        return train(FIXTURES / name / "experiment.jsonnet", tmp_path_factory.mktemp(name))

    return folder_of


@pytest.fixture(scope="session")
def predictor_for(trained):
    from tests.training import load_predictor

    return functools.cache(lambda name: load_predictor(trained(name)))


@pytest.fixture
def srl(capsys, monkeypatch):
    """Run `srl` in this process. Gives (exit status, stdout, stderr)."""
    monkeypatch.setattr(logging.root, "handlers", [])

    def run(*arguments):
        if arguments[0] in ("train", "evaluate", "predict"):
            # allennlp-models would try to download NLTK's data as it is imported.
            monkeypatch.setattr("allennlp.common.plugins.DEFAULT_PLUGINS", ())
        capsys.readouterr()
        return main(list(map(str, arguments))), *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def exported(trained, tmp_path_factory):
    """A joint fixture's name and the bits of each weight -> the path of its export."""

    @functools.cache
    def path_of(name="joint", bits=8):
        archive = trained(name) / "model.tar.gz"
        from srl_plugin.plugin.export.exporting import export

        path = tmp_path_factory.mktemp("export") / f"{name}.tar.gz"
        with pytest.MonkeyPatch.context() as patch:
            # Even the fixture's largest matrix would be left as it is.
            patch.setattr("srl_plugin.plugin.export.quantizing._LARGE", 1000)
            export(str(archive), str(path), bits)
        return path

    return path_of


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    path = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    flags = "disable-gpu disable-quic no-first-run disable-background-networking disable-sync"
    expect.set_options(timeout=30_000)
    with sync_playwright() as driver:
        arguments = [f"--{flag}" for flag in flags.split()]
        yield driver.chromium.launch(executable_path=path, args=arguments)


@pytest.fixture(params=[390, 1280], ids=["phone", "desktop"])
def page(browser, request):
    """A browser's tab, at each of two widths. An error in its script fails the test."""
    page, faults = browser.new_page(viewport={"width": request.param, "height": 700}), []
    page.on("pageerror", lambda error: faults.append(error))
    yield page
    page.close()
    assert not faults


@pytest.fixture
def write(tmp_path):
    """Write a file under tmp_path and give its path."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(path)

    return write_file
