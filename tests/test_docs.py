"""The manual's examples that need no corpus, and its links.

A page's `python` and `console` blocks run in order, in an empty folder. A `python` block prints the
`text` block that follows it. In what a page shows, "..." stands for anything.
"""

import os
import re
import subprocess
import sys
from contextlib import redirect_stdout, suppress
from io import StringIO
from pathlib import Path

import pytest

from tests.support import ROOT

EXAMPLE = re.compile(
    r"```python\n(?P<code>.*?)```\n(?:\n```text\n(?P<printed>.*?)```)?|```console\n(?P<session>.*?)```",
    re.DOTALL,
)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
SCORE = r"\b[01]\.\d+\b"
# A score's last digits depend on the processor.
TOLERANCE = 0.02
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("srl_plugin/pretrained/*.md")]
# test_architecture.py runs that page's.
WITH_EXAMPLES = [
    page
    for page in sorted(PAGES)
    if EXAMPLE.search(page.read_text("utf-8")) and page.name != "architecture.md"
]


def on_a_terminal(command):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"stdout": theirs, "stderr": subprocess.STDOUT if "2>&1" in command else None}
    environment = {**os.environ, "PATH": path, "TERM": "dumb", "COLUMNS": "100"}
    with subprocess.Popen(["bash", "-c", command], env=environment, **options) as process:
        os.close(theirs)
        output = b""
        # Linux reports the end of a terminal's output as an error.
        with suppress(OSError):
            while part := os.read(ours, 1 << 16):
                output += part
    os.close(ours)
    assert process.returncode == 0, command
    return output.decode("utf-8").replace("\r\n", "\n").replace("\ufeff", "")


def outputs_of(page):
    """For each example, what it prints and what the page shows."""
    names = {}
    for example in EXAMPLE.finditer(page.read_text("utf-8")):
        for command, shown in COMMAND.findall(example["session"] or ""):
            yield on_a_terminal(command), shown
        if example["code"]:
            with redirect_stdout(StringIO()) as printed:
                exec(example["code"], names)
            yield printed.getvalue(), example["printed"] or ""


def trimmed(text):
    return "\n".join(line.rstrip() for line in text.strip("\n").splitlines())


def agrees(printed, shown):
    """Scores need only be near each other, and the rest must be the same."""
    patterns = (
        f"({SCORE})".join(map(re.escape, re.split(SCORE, part)))
        for part in trimmed(shown).split("...")
    )
    match = re.fullmatch(".*?".join(patterns), trimmed(printed), re.DOTALL)
    if match is None:
        return False
    shown_scores = list(map(float, re.findall(SCORE, shown)))
    return list(map(float, match.groups())) == pytest.approx(shown_scores, abs=TOLERANCE)


def test_a_wrong_score_is_noticed():
    shown = "ARG0,0.98\n...\nARG2,0.5"
    assert agrees("ARG0,0.9838\nARG1,0.1\nARG2,0.4911", shown)
    assert not agrees("ARG0,0.9838\nARG1,0.1\nARG2,0.45", shown)
    assert not agrees("ARG3,0.98\nARG1,0.1\nARG2,0.5", shown)


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_the_examples_print_what_the_page_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for printed, shown in outputs_of(page):
        assert agrees(printed, shown), f"{printed}\n{shown}"


def anchors(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken
