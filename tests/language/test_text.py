import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl_plugin.backends.batching import batches_by_size
from srl_plugin.documents.segmenting import split_sentences
from srl_plugin.language import named, pipelines
from srl_plugin.language.tokenizing import tokenize


@pytest.mark.parametrize(
    "language, marked",
    [
        ("en", "The ferry docked.|\r\n\r\nWe walked ashore\nand ate lunch."),
        ("en", "A heading|\n \nDr. Lee paid $3.50 at 5 p.m. on Monday.| then he left!!| Why?"),
        ("en", '"Why?" she asked.| "Because."| Well... maybe.'),
        ("en", "See fig. 2 for more.| It is approx. five, etc.| He said no.| then left."),
        ("en", "To do:|\n- buy milk|\n* call Ana|\n1. Sleep.|\n2) Wake|\n• eat"),
        ("zh", "他说：“来了。”|我们走吧！|好\n不好？|\n一、买书|\n二、看书"),
    ],
)
def test_sentences_end_at_the_bars(language, marked):
    text = marked.replace("|", "")
    found = [text[start:end] for start, end, _ in split_sentences(text, named(language))]
    assert found == [each.strip() for each in marked.split("|")]


@given(st.sampled_from(["en", "zh"]), st.text() | st.text("a.\n \t\u3000中。'-"))
def test_words_hold_every_character_but_white_space(language, text):
    offsets = list(tokenize(text, named(language).split))
    assert "".join(text[start:end] for start, end in offsets) == "".join(text.split())
    sentences = [text[start:end] for start, end, _ in split_sentences(text, named(language))]
    assert "".join("".join(sentences).split()) == "".join(text.split())


def test_an_abbreviation_before_a_number_keeps_its_stop():
    text = "See art. 6 on art."
    words = [text[start:end] for start, end in tokenize(text, named("en").split)]
    assert words == ["See", "art.", "6", "on", "art", "."]


def test_a_long_run_of_symbols_is_one_word():
    assert list(tokenize("a " + "!" * 50_000, named("en").split)) == [(0, 1), (2, 50_002)]


def test_a_pipeline_that_has_seen_many_strings_is_replaced(monkeypatch):
    monkeypatch.setattr(pipelines, "MAX_NEW_STRINGS", 500)
    sizes = []
    for first in range(0, 2000, 200):
        list(tokenize(" ".join(f"id{n}" for n in range(first, first + 200)), named("de").split))
        sizes.append(len(pipelines.load_pipeline("blank:de").vocab.strings))
    assert max(sizes) - min(sizes) <= 500


@given(st.lists(st.integers(0, 30)))
def test_batches_hold_everything_once_within_the_budget(sizes):
    batches = list(batches_by_size(sizes, 20))
    assert sorted(each for batch in batches for each in batch) == list(range(len(sizes)))
    for batch in batches:
        assert len(batch) == 1 or len(batch) * max(sizes[each] for each in batch) <= 20


def test_an_accent_typed_apart_does_not_hold_on_to_the_full_stop():
    assert list(tokenize("cafe\u0301.", named("en").split)) == [(0, 5), (5, 6)]
