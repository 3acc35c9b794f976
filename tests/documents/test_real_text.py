"""What a model reads of real text. These tests need no weights."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from srl_plugin.labelling.queries import from_text, prepare_sentence
from srl_plugin.labelling.routing import Route, Router
from srl_plugin.language import named
from tests.documents import real_text_cases as cases


def router_for(code):
    return Router([Route(None, named(code), named(code).split)])


def sentences_of(text, code="en"):
    return from_text(text, router_for(code)).parts


def read(text, code="en"):
    """With a bar between sentences, and a slash between the readings of a list."""
    space = " " if code == "en" else ""
    return f"{space}|{space}".join(
        f"{space}/{space}".join(space.join(part.sentence.words) for part in prepared.requests())
        for prepared in sentences_of(text, code)
    )


@pytest.mark.parametrize("text, expected", cases.CLEANING + cases.LAYOUT + cases.LISTS)
def test_the_model_reads_plain_sentences(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize("text, expected", cases.CHINESE)
def test_the_model_reads_plain_chinese(text, expected):
    assert read(text, "zh") == expected


@pytest.mark.parametrize("text", cases.UNHARMED)
def test_ordinary_text_is_read_as_it_was_typed(text):
    [prepared] = sentences_of(text)
    assert prepared.sentence.text == text and not prepared.readings


@pytest.mark.parametrize("marked", cases.SPLITTING + cases.MIXED_SPLITTING)
def test_sentences_end_at_the_bars(marked):
    found = [prepared.sentence.text for prepared in sentences_of(marked.replace("|", ""))]
    assert found == [sentence.strip() for sentence in marked.split("|")]


@pytest.mark.parametrize("marked", cases.LABELS)
def test_an_articles_number_or_a_dateline_is_kept_but_not_read(marked):
    text, code = marked.replace("|", ""), "en" if marked.isascii() else "zh"
    assert sentences_of(text, code)[-1].sentence.text == text
    assert read(text, code).replace(" ", "") == marked.split("|")[1].replace(" ", "")


@pytest.mark.parametrize(
    "text",
    [
        "The nurse who had looked after the old man in the house by the river for most of that "
        "long winter was not able to find the letter that his daughter had sent to him from abroad",
        "Officials said the plan to move the port to the northern end of the bay would cost more "
        "than the city could borrow and that they would ask the state for help before they began",
    ],
)
def test_a_long_sentence_with_no_stop_is_no_transcript(text):
    assert [prepared.sentence.text for prepared in sentences_of(text)] == [text]


BITS = [
    *"*_`<>&#|-.:;() \n\r\t\u200b\u00ad\u200d\ufb01\u2029\u0301Ａ买。；",
    *("word", "The ", "<b>", "</p>", '<a href="x y">', "&amp;", "&#10;", "&nbsp;", "\x1b[0m", "**"),
    *("shall ", "(a)", "(b)", "\n1. ", "[4]", "](x)", "Ana: ", "-\n", "<br>", "<!--", "-->"),
]


@settings(max_examples=400)
@given(st.sampled_from(["en", "zh"]), st.lists(st.sampled_from(BITS), max_size=25).map("".join))
def test_words_are_the_users_own_characters(code, text):
    as_one = prepare_sentence(text, router_for(code))
    for sentence, _, _, read_as, *_ in [as_one, *sentences_of(text, code)]:
        assert text[sentence.char_start : sentence.char_end] == sentence.text
        assert len(sentence.offsets) == len(sentence.words)
        assert all(word and word == word.strip() for word in sentence.words)
        for reading in read_as:
            assert list(reading.alignment.starts) == sorted(set(reading.alignment.starts))


@pytest.mark.parametrize("separator", [" ", "\n", "\n\n"])
@pytest.mark.parametrize("style", ["digits", "letters"])
def test_a_list_of_150_items_is_read_item_by_item(separator, style):
    def label(number):
        return number + 1 if style == "digits" else chr(97 + number % 26) * (number // 26 + 1)

    items = [f"({label(number)}) park a van in bay {number} at night" for number in range(150)]
    text = f"The Tenant shall not:{separator}" + f";{separator}".join(items)
    expected = [f"The Tenant shall not park a van in bay {n} at night" for n in range(150)]
    assert re.split(" [/|] ", read(text)) == expected


@pytest.mark.parametrize(
    "code, unit",
    [
        ("en", "so we drove to the lake and we found a boat i think it was blue "),
        ("zh", "我们昨天去了商店他买了两本书然后大家就回家了"),
    ],
)
def test_a_transcript_is_cut_into_sentences_that_lose_nothing(code, unit):
    sentences = [prepared.sentence for prepared in sentences_of(unit * 100, code)]
    assert (
        "".join(word for sentence in sentences for word in sentence.words)
        == unit.replace(" ", "") * 100
    )
    assert len(sentences) >= 50 and max(len(sentence.words) for sentence in sentences) < 70
