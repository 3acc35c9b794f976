import concurrent.futures
import io
import json
import random
import textwrap
from unittest.mock import patch

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

import srl_plugin
from srl_plugin.documents import passages
from srl_plugin.events import paragraphs, sources
from srl_plugin.formats import srl_jsonl
from srl_plugin.joint.event_fields import located_source
from srl_plugin.results import Result
from srl_plugin.streaming import chunks, sections, workers
from tests.scripted import DOING, ScriptedBackend, scripted

LABEL = scripted()


def sources_of(result):
    return [verb.source for verb in result.verbs if verb.verb in DOING]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Ana said, "We won. They lost." Tom left.', ["Ana", "Ana", None]),
        ('"We won. They lost," Ana said. Tom left.', ["Ana", "Ana", None]),
        ('"We won," Ana said. "They lost. He left." Tom ran.', ["Ana"] * 3 + [None]),
        ('"We won," Ana said, "and they lost. He left."', ["Ana"] * 3),
        ("“We won. They lost,” Ana said.", ["Ana", "Ana"]),
        ("“We won. They lost,’’ Ana said. Tom left.", ["Ana", "Ana", None]),
        ("‘‘We won. They lost,’’ Ana said. Tom left.", ["Ana", "Ana", None]),
        ("‘We won. The players’ coach didn’t think they lost,’ Ana said.", ["Ana", "Ana"]),
        ("'We won. The players' coach left,' Ana said. Tom ran.", ["Ana", "Ana", None]),
        ("&quot;We won. They lost,&quot; <b>Ana</b> said.", ["Ana", "Ana"]),
        ('Ana said:\n\n"We won. They lost."', ["Ana", "Ana"]),
        ('Ana said that they won. "They lost."', ["Ana", "Ana"]),
        ('"Who won? Who lost?" Ana asked.', ["Ana", "Ana"]),
        ("她说：“我赢了。他输了。”他走了。", ["她", "她", None]),
        ("“我赢了。他输了。”她说。", ["她", "她"]),
        ("「我赢了。他输了，」她说，「他走了。」", ["她"] * 3),
        ('她说："我赢了。他输了。"他走了，很快。', ["她", "她", None]),
        ('天黑了。"我赢了。他输了。"她说。', ["她", "她"]),
        # It runs on over paragraphs.
        ('Ana said, "We won.\n\n"They lost.\n\n"He left."\n\nTom ran.', ["Ana"] * 3 + [None]),
        ('"We won.\n"They lost.\n"He left," Ana said.\nTom ran.', ["Ana"] * 3 + [None]),
        ('"We won," Ana said.\n\n"They lost.\n\n"He left."', ["Ana"] * 3),
        ('"We won," Ana said. "They lost. "He left." Tom ran.', ["Ana"] * 3 + [None]),
        ('<p>Ana said, "We won.</p><p>"They lost."</p><p>Tom ran.</p>', ["Ana", "Ana", None]),
        # An unclosed mark claims only its paragraph.
        ('Ana said, "We won. They lost.\n\nTom left.', ["Ana", "Ana", None]),
        (
            'Ana said, "We won. They lost.\nTom left.\n"He ran," Bo said.',
            ["Ana"] * 2 + [None, "Bo"],
        ),
        ('<p>Ana said, "We won.</p><p>Tom left.</p>', ["Ana", None]),
        ('Ana said, "We won.\nThey lost."', ["Ana", "Ana"]),
        # Nobody speaks.
        ('"We won. They lost."', ['"', '"']),
        ("It was dark. “We won.”", ["“"]),
        ("Ana said that he left. In the diary, “We won.”", ["Ana", "“"]),
        ("「我赢了。」", ["「"]),
        # These are no speech.
        ('They "won" the vote. Tom left.', [None, None]),
        ('"How the West Was Won," a film, lost.', [None, None]),
        ("'Jaws' won. Tom left.", [None, None]),
        ('The 12" pipe won. The 9" pipe lost.', [None, None]),
        ("In the '90s, the players' coach won. 'Tis true that he left.", [None, None]),
        ("The players ' coach won. Tom left. The fans ' bus left.", [None] * 3),
        ('"The 12" pipe won. It lost," Ana said.', ["Ana", "Ana"]),
        ('<a href="x">Tom</a> won. Ana left.', [None, None]),
        # The innermost wins.
        ('Ana said, "We won. Tom claims he lost. He left."', ["Ana", "Tom", "Ana"]),
        (
            "Ana said, “We won. Tom said, ‘I lost. I left.’ He ran.”",
            ["Ana", "Tom", "Tom", "Ana"],
        ),
        # They take turns.
        ('Ana said, "We won. I ran." Tom said, "We lost. I left."', ["Ana", "Ana", "Tom", "Tom"]),
        ('"We won," Ana said. "We lost. I left," Tom said.', ["Ana", "Tom", "Tom"]),
        ('"Who won?" Ana asked.\n\n"We lost."', ["Ana", '"']),
        ('"We won," Ana said.\n\n"We lost," Tom said.\n\n"I left."', ["Ana", "Tom", '"']),
        ("“我赢了。”她说。“我输了。”他说。", ["她", "他"]),
        ('Ana said, "We won.\n\n"We lost," Tom said.', ["Ana", "Tom"]),
    ],
)
def test_a_quotation_has_its_speaker_in_every_sentence(text, expected):
    assert sources_of(LABEL(text)) == expected


@pytest.mark.parametrize("width", range(18, 60, 3))
def test_hard_wrapping_changes_nothing(width):
    text = (
        'Ana said, "We won the match today. They lost it by two goals. The coach left early.\n\n'
        '"The crowd ran home." The club paid for the damage.\n\n'
        'Tom said, "We lost the first half of it, which was a long and bitter one. '
        "We won the second half.\n\nThe referee left."
    )
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in text.split("\n\n"))
    assert sources_of(LABEL(wrapped)) == ["Ana"] * 4 + [None, "Tom", "Tom", None]


def test_the_speaker_of_a_passive_has_no_by():
    result = srl_plugin.load()('This statement was read by Ana Ruiz:\n\n"We won. They lost."')
    assert sources_of(result) == ["Ana Ruiz", "Ana Ruiz"]


def test_a_model_with_no_status_gives_no_sources():
    label = scripted(ScriptedBackend(status=None))
    assert sources_of(label('"We won. They lost," Ana said.')) == [None, None]


def test_no_quotation_runs_on_into_the_next_input():
    results = LABEL.pipe(['Ana said, "We won.', '"They lost."'])
    assert list(map(sources_of, results)) == [["Ana"], ['"']]


def streamed(text, label=LABEL, skip=0, pauses=False):
    def watched(items):
        return (one for item in items for one in ((item, None) if pauses else (item,)))

    language = label.router.default.language
    blocks = passages.blocks_of(io.StringIO(text))
    unread = sections.sections(blocks, sections.Document("a.txt"), language, watched)
    return list(label.in_order(unread, Result.to_json, skip))


BITS = [
    *('"We won. ', '"They lost," Ana said. ', 'Tom said, "He left. ', 'I ran." ', "It paid. "),
    *("Bo said that it won. ", '"Who won?" ', "Cy said:", "‘I left. ", "We ran.’ ", "Di said. "),
    *(
        "\n",
        "\n",
        "\n\n",
        "\n\n",
        "It won.\n",
        "it is\nso. ",
        "</p><p>",
        "她说：“我赢了。",
        "他走了。”",
    ),
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(BITS), max_size=30), st.integers(16, 400), st.booleans(), st.data())
def test_a_stream_has_the_answers_of_one_call_wherever_it_is_cut(bits, size, pauses, data):
    text = "".join(bits)
    with (
        patch.object(paragraphs, "_LONG_STRETCH", 4),
        patch.object(chunks, "_CHUNK_SIZE", size),
        patch.object(sections, "_SHORTEST_SECTION", 1),
    ):
        whole = LABEL(text).to_json()["sentences"]
        skip = data.draw(st.integers(0, len(whole)))
        assert streamed(text, pauses=pauses) == whole
        assert streamed(text, skip=skip) == whole[skip:]


def test_workers_have_the_answers_of_one_call():
    text = "".join(random.Random(0).choices(BITS, k=1500))
    label, sent = scripted(workers=2), []
    submit = workers.Workers.submit

    def once_ready(self, *arguments):
        if self._pool:
            concurrent.futures.wait(self._warm_ups)
        sent.append(submit(self, *arguments))
        return sent[-1]

    with (
        patch.object(chunks, "_CHUNK_SIZE", 500),
        patch.multiple(workers, _LEAST_SIZE=0, _SIZE_FOR_ONE_CORE=0),
        patch.object(workers.Workers, "submit", once_ready),
    ):
        assert streamed(text, label) == LABEL(text).to_json()["sentences"]
    assert any(sent)


def test_a_sentence_is_given_as_soon_as_its_speaker_is_known():
    def lines():
        yield '"We won," Ana said.\n'
        raise AssertionError("the next line was asked for")

    def pausing(items):
        return (one for item in items for one in (item, None))

    language = LABEL.router.default.language
    unread = sections.sections(
        passages.blocks_of(lines()), sections.Document("-"), language, pausing
    )
    assert sources_of(next(LABEL.stream(unread))) == ["Ana"]


def test_an_endless_quotation_holds_a_bounded_number_of_sentences():
    [opening, later] = LABEL('"We won. They lost.').sentences
    follower, position = sources.SourceFollower(), paragraphs.Position("a.txt", 1, 1)
    released = len(follower.add(opening, position))
    for added in range(2, 5000):
        released += len(follower.add(later, position))
        assert added - released <= 2000


@pytest.mark.parametrize("has_sentences", [False, True])
def test_spacy_follows_quotations_within_each_doc(has_sentences):
    nlp = spacy.blank("en")
    if has_sentences:
        nlp.add_pipe("sentencizer")
    vars(nlp.add_pipe("srl"))["_labeller"] = LABEL
    text = 'Ana said, "We won. They lost.\n\nTom left. Bo said, "I ran.'
    for doc in nlp.pipe([text, text]):
        found = [verb.source for verb in doc._.srl if verb["text"] in DOING]
        assert found == ["Ana", "Ana", None, "Bo"]


def test_the_command_follows_quotations(srl, write, monkeypatch):
    monkeypatch.setattr("srl_plugin.cli.labeller_options.load", lambda *_, **__: LABEL)
    text = '"We won. They lost," Ana said.\n\n' * 300
    _, output, _ = srl("label", write("a.txt", text))
    assert list(map(json.loads, output.splitlines())) == LABEL(text).to_json()["sentences"]


@pytest.mark.parametrize(
    ("text", "is_elsewhere"),
    [
        ('"Then he won. They lost," he said.', [True, False]),
        ('he said, "We won. Then he lost."', [False, True]),
        ('"We won. They lost."', [False, True]),
        ('"We won," he said. "Then he lost."', [False, True]),
        ('he said, "We won. Then he said that they lost."', [False, False]),
    ],
)
def test_a_source_from_another_sentence_is_not_taught_as_a_word_of_this_one(text, is_elsewhere):
    read = [srl_jsonl.from_json(part) for part in LABEL(text).to_json()["sentences"]]
    verbs = [
        (sentence, verb) for sentence in read for verb in sentence.predicates if verb.lemma in DOING
    ]
    assert [verb.source_elsewhere for _, verb in verbs] == is_elsewhere
    assert [located_source(sentence, verb) is None for sentence, verb in verbs] == is_elsewhere
