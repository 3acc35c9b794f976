"""The Python examples of a page, run in order. Each prints the text block that follows it."""

import re

import pytest

from tests.support import ROOT

EXAMPLE = re.compile(r"```python\n(.*?)```\n(?:\n```text\n(.*?)```)?", re.DOTALL)


@pytest.mark.parametrize(
    "page", ["README.md", "README.zh.md", "docs/events.md", "docs/migrating.md"]
)
def test_the_examples_print_what_the_page_shows(page, capsys):
    examples, names = EXAMPLE.findall((ROOT / page).read_text("utf-8")), {}
    assert examples
    for code, shown in examples:
        exec(code, names)
        assert capsys.readouterr().out == shown
