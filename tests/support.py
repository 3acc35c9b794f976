"""Short ways to write annotation in tests."""

import json
import re
import subprocess
import sys
from pathlib import Path

from hypothesis import strategies as st

from srl_plugin import Argument, Predicate

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "fixtures"
CORPORA = FIXTURES / "corpora"
# Without PyTorch, as in the base install, spaCy starts several times sooner.
SRL = [
    sys.executable,
    "-c",
    "import sys, srl_plugin.cli.main as m; sys.modules.update(torch=None); sys.exit(m.main())",
]
# One sentence that is over the limit of characters. One with too many words would be cut up.
TOO_LONG = ("x" * 2000 + ", ") * 51 + "and so on."


def run_installed(*arguments, **options):
    command = [Path(sys.executable).parent / arguments[0], *arguments[1:]]
    result = subprocess.run(command, capture_output=True, timeout=280, **options)
    assert result.returncode == 0, result.stderr.decode()[-3000:]
    return result


def without_scores(value):
    blanks = {"score": None, "sense_score": None}
    return json.loads(json.dumps(value), object_hook=lambda each: {**each, **blanks})


def fits_its_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def predicate(index, *spans, **fields):
    return Predicate(index, tuple(Argument(*span) for span in spans), **fields)


def described(description, **fields):
    """A line of srl_jsonl with one verb."""
    words = re.sub(r"\[\S+: |\]", "", description).split()
    return {"words": words, "verbs": [{"description": description, **fields}]}


def spans_of(labelled):
    return [(each.role, each.start, each.end) for each in labelled.arguments]


@st.composite
def dependency_trees(draw, max_words=9):
    """Any tree, projective or not, and now and then one with a second root."""
    order = draw(st.permutations(range(draw(st.integers(1, max_words)))))
    heads = [-1] * len(order)
    for rank, word in enumerate(order[1:], 1):
        heads[word] = draw(st.sampled_from([*order[:rank] * 4, -1]))
    return tuple(heads)
