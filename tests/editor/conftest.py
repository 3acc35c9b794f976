import json
import re
import subprocess
from contextlib import ExitStack

import pytest

import srl_plugin
from tests.support import SRL


@pytest.fixture(scope="session")
def labeller():
    return srl_plugin.load()


@pytest.fixture
def labelled(labeller, tmp_path):
    """Write a file with the model's labels for some sentences, and give its path."""

    def write(*texts, model=labeller):
        records = (model({"sentence": text}).to_json() for text in texts)
        path = tmp_path / "labels.jsonl"
        path.write_text("".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records), "utf-8")
        return path

    return write


@pytest.fixture
def editing():
    """Run `srl edit` on a file. Gives its URL and its process."""
    with ExitStack() as stack:

        def start(path):
            command = [*SRL, "edit", str(path), "--no-browser"]
            process = stack.enter_context(
                subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
            )
            stack.callback(process.kill)
            [url] = re.findall(r"http://\S+", process.stderr.readline())
            return url, process

        yield start
