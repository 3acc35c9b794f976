import io
from functools import partial
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from srl_plugin.documents import passages, segmenting
from srl_plugin.labelling.queries import from_text
from srl_plugin.labelling.routing import Route, Router
from srl_plugin.language import named
from srl_plugin.results import Failure
from srl_plugin.streaming import chunks, sections

ENGLISH = Router([Route(None, named("en"), named("en").split)])
BITS = [
    *("Dogs bark. ", "it rained ", "Dr. Lee left!", '"Why?" ', "\n", "\n\n", " \n", " "),
    *("\n- milk", "You must not:", " (a) run;", "\n(b) hide.", "**", "<p>", "<b>", "intro-\n"),
    *("\n> ", "\nAna: ", "\u200b", "<!--", "-->", "他买书。", "[4]"),
    *("It ended.\n", "(c) Rest.\n", "- Run!\n", "We may (a) go.\n"),
    *("<ul>", "</ul>", "<li>", "\n  - go"),
]


def queries_of(parts, router=ENGLISH, watched=iter):
    unread = sections.sections(
        passages.blocks_of(parts), sections.Document("a.txt"), router.default.language, watched
    )
    return chunks.queries_in(filter(None, unread), SimpleNamespace(router=router))


def streamed(text, part_size, router=ENGLISH, watched=iter):
    parts = iter(partial(io.StringIO(text).readline, part_size), "")
    return list(queries_of(parts, router, watched))


def always_pausing(items):
    return (one for item in items for one in (item, None))


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from(BITS), max_size=40),
    st.integers(1, 30),
    st.integers(2, 60),
    st.sampled_from([iter, always_pausing]),
)
def test_a_text_read_in_sections_splits_as_it_does_whole(bits, part_size, stride, watched):
    text = "".join(bits)
    with (
        patch.object(passages, "_STRIDE", stride),
        patch.multiple(sections, _SHORTEST_SECTION=1, _LONGEST_SECTION=80),
    ):
        whole = from_text(text, ENGLISH).parts
        queries = streamed(text, part_size, watched=watched)
    assert [query.parts[0] for query in queries] == whole
    for query, (sentence, *_) in zip(queries, whole, strict=True):
        assert query.parts[0].sentence.char_start == sentence.char_start
        assert text[sentence.char_start : sentence.char_end] == sentence.text
        assert query.place == f"a.txt:{len(text[: sentence.char_start].split(chr(10)))}"


@pytest.mark.parametrize(
    "unit",
    [
        "Dr. Lee **sold** it to J. Smith.[4] ",
        "<p>Dr. Lee <b>sold</b> it</p>",
        "Dr. Lee has intro-\nduced it. The\nboard ",
        "You must not (a) run; or (b) hide. ",
    ],
)
def test_a_paragraph_longer_than_the_stride_splits_as_a_short_one_does(unit):
    def sentences():
        return [(passage.start, passage.text) for passage in passages.of_text(text, named("en"))]

    text = unit * 60
    at_once = sentences()
    with patch.object(passages, "_STRIDE", 200):
        assert sentences() == at_once and len(at_once) >= 60


def test_a_sentence_is_given_as_soon_as_its_line_has_come():
    def lines():
        yield "Ana sold her bike.\n"
        raise AssertionError("the next line was asked for")

    first = next(queries_of(lines(), watched=always_pausing))
    assert first.parts[0].sentence.text == "Ana sold her bike."


def test_a_list_over_the_limit_is_one_error_and_the_text_goes_on():
    text = "Dogs bark.\nYou must not:\n" + "- run in the hall;\n" * 6000 + "\nAna left."
    before, endless, after = streamed(text, 1000)
    assert isinstance(endless.parts[0], Failure) and endless.place == "a.txt:2"
    assert endless.parts[0].extent == (11, len(text) - 11)
    texts = [query.parts[0].sentence.text for query in (before, after)]
    assert texts == ["Dogs bark.", "Ana left."]


@pytest.mark.parametrize("run", [" ", "！", "啊", "！'s", "<b>", "a"])
def test_the_work_on_a_long_run_grows_linearly(run):
    def work(length):
        """A tokeniser may take quadratic time on what it is given at once."""
        sizes = []

        def split(text):
            sizes.append(len(text))
            return text.split()

        text = "Dogs" + run * (length // len(run)) + " bark."
        with (
            patch.object(passages, "_STRIDE", 200),
            patch.object(passages, "MAX_CHARACTERS", 1000),
            patch.object(segmenting, "split_sentences", wraps=segmenting.split_sentences) as spy,
        ):
            streamed(text, 160, Router([Route(None, named("en"), split)]))
        held = sum(len(call.args[0]) for call in spy.call_args_list)
        return max(held, sum(size**2 for size in sizes) // 1000)

    assert work(16_000) < 2.5 * work(8_000)
