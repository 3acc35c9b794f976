import io
from functools import partial
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl_plugin.labelling import documents
from srl_plugin.labelling.queries import text_requests
from srl_plugin.language import named
from srl_plugin.results import Failure

BITS = [
    "Dogs bark. ",
    "it rained ",
    "Dr. Lee left!",
    '"Why?" ',
    "\n",
    "\n\n",
    " \n",
    "\n- milk",
    " ",
]


def streamed(text, part_size):
    parts = iter(partial(io.StringIO(text).readline, part_size), "")
    return list(documents.queries_of(parts, named("en").split, "a.txt"))


@given(st.lists(st.sampled_from(BITS), max_size=40), st.integers(1, 30), st.integers(1, 60))
def test_a_text_read_in_parts_splits_as_it_does_whole(bits, part_size, stride):
    text = "".join(bits)
    whole = [each.sentence for each in text_requests(text, named("en").split)]
    with patch.object(documents, "_STRIDE", stride):
        queries = streamed(text, part_size)
    sentences = [query.requests[0].sentence for query in queries]
    assert [(s.char_start, s.words) for s in sentences] == [(s.char_start, s.words) for s in whole]
    lines = [text.count("\n", 0, each.char_start) + 1 for each in whole]
    assert [query.place for query in queries] == [f"a.txt:{line}" for line in lines]


def test_an_endless_sentence_is_one_error_and_the_text_goes_on():
    text = "Dogs bark.\n" + "and so on " * 9000 + "to the end. Ana left."
    before, endless, after = streamed(text, 1000)
    assert isinstance(endless.requests[0], Failure) and endless.place == "a.txt:2"
    assert endless.fields == {"char_start": 11, "char_end": len(text) - 10}
    texts = [query.requests[0].sentence.text for query in (before, after)]
    assert texts == ["Dogs bark.", "Ana left."]


@pytest.mark.parametrize("run", [" ", "！", "啊", "！'s"])
def test_the_work_on_a_long_run_grows_linearly(run):
    def work(length):
        """A tokeniser may take quadratic time on what it is given at once."""
        sizes = []

        def split(text):
            sizes.append(len(text))
            return text.split()

        text = io.StringIO("Dogs" + run * length + " bark.")
        with patch.object(documents, "text_requests", wraps=text_requests) as splitting:
            list(documents.queries_of(iter(partial(text.readline, 16384), ""), split, "a.txt"))
        held = sum(len(call.args[0]) for call in splitting.call_args_list)
        return max(held, sum(size**2 for size in sizes) // 1000)

    assert work(800_000) < 2.5 * work(400_000)
