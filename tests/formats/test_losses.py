import re
import tempfile
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from srl_plugin import Argument, Predicate, Sentence, SrlError, formats
from srl_plugin.annotation.head_spans import Widener, heads_of
from srl_plugin.annotation.roles import long_spelling
from tests.support import CORPORA, dependency_trees, predicate

pytestmark = pytest.mark.filterwarnings("ignore:.*so they were dropped")

ENDINGS = ["conll2005", "conll2012", "conll2009", "conllu", "conllup", "json", "jsonl"]
WORDS = ["Dogs", "bark", "up", "#", "*", "(", "]", "-", "_", ",", "1", "买", "New York"]
ROLES = ["ARG0", "ARG1", "ARGM-TMP", "C-ARG1", "买方"]
SENSES = [None, "bark.01", "bark.01", "give_up.LV", "Commerce_buy"]

CONLLU = """\
# newdoc id = pets
# sent_id = pets-1
# text = Don't bark, Rex!
1-2	Don't	_	_	_	_	_	_	_	_	_	_
1	Do	do	AUX	VB	Mood=Imp	3	aux	3:aux	_	_	_
2	n't	not	PART	RB	_	3	advmod	3:advmod	_	_	ARGM-NEG
3	bark	bark	VERB	VB	_	0	root	0:root	SpaceAfter=No	bark.01	V
3.1	you	you	PRON	PRP	_	_	_	3:nsubj	_	_	_
4	,	,	PUNCT	,	_	3	punct	3:punct	_	_	_
5	Rex	Rex	PROPN	NNP	_	3	vocative	3:vocative	SpaceAfter=No	_	_
6	!	!	PUNCT	.	_	3	punct	3:punct	_	_	_

"""
ONTONOTES = """\
#begin document (#pets); part 001
#pets 1 0 Rex NNP (TOP(S(NP*) rex - 2 Ana (PERSON) (ARG0*) (7)
#pets 1 1 barks VBZ (VP*))) bark 01 1 Ana * (V*) -

#end document
"""
CONLL2009 = """\
1	Dogs	dog	dogs	NNS	NN	Pl	Sg	2	0	SBJ	ROOT	_	_	A0
2	bark	bark	bark	VBP	NN	_	_	0	1	ROOT	NMOD	Y	bark.01	_

"""


@st.composite
def sentences(draw):
    heads = draw(dependency_trees(max_words=5))
    size = len(heads)
    word = st.integers(0, size - 1)
    rarely = st.sampled_from([False] * 5 + [True])
    words = tuple(draw(st.sampled_from(WORDS)) for _ in heads)
    sentence = Sentence(words, heads=heads, deps=("dep",) * size)
    predicates = []
    for index in sorted(draw(st.sets(word, max_size=2))):
        target = Predicate(index, sense=draw(st.sampled_from(SENSES)))
        roles = draw(st.lists(st.tuples(word, st.sampled_from(ROLES)), max_size=3))
        if draw(st.booleans()):
            target = Widener(sentence).labelled(target, roles)
        else:
            spans = [(role, start, draw(st.integers(start + 1, size))) for start, role in roles]
            target = replace(target, arguments=tuple(Argument(*span) for span in spans))
        if index + 2 < size and draw(rarely):
            target = replace(target, pieces=((index, index + 1), (index + 2, index + 3)))
        if draw(rarely):
            target = replace(target, unexpressed=(("Buyer", "CNI"),))
        predicates.append(target)
    others = sorted(set(range(size)) - {target.index for target in predicates})
    return replace(
        sentence,
        predicates=tuple(predicates),
        complete=not draw(rarely),
        left_out=tuple(others[:1]) if draw(rarely) else (),
        document=draw(st.sampled_from([None, "news", "#general"])),
    )


def annotation(sentence, with_heads):
    def spans(verb):
        return sorted(
            (long_spelling(span.role), span.start, span.end)
            + (heads_of(span, sentence.heads) if with_heads else ())
            for span in verb.arguments
        )

    verbs = [
        (verb.index, verb.pieces, verb.sense, verb.unexpressed, spans(verb))
        for verb in sentence.predicates
    ]
    return sentence.words, sentence.complete, sentence.left_out, verbs


def written_and_read(sentence, ending):
    """None if it is refused."""
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/corpus.{ending}"
        name = formats.told_format(path)
        try:
            formats.write([sentence], path, name)
        except SrlError:
            assert not list(Path(folder).iterdir())
            return None
        [read_back] = formats.read(path, name)
    with_heads = any(span.heads for verb in sentence.predicates for span in verb.arguments)
    assert annotation(read_back, with_heads) == annotation(sentence, with_heads)
    return read_back


@settings(max_examples=40)
@given(sentences())
def test_between_any_two_formats_annotation_is_equal_or_refused(sentence):
    sources = {ending: written_and_read(sentence, ending) for ending in ENDINGS}
    assert sources["jsonl"] == sentence
    for source, ending in product(sources.values(), ENDINGS):
        if source:
            written_and_read(source, ending)


@pytest.mark.parametrize("ending", ENDINGS)
def test_no_format_refuses_a_plain_sentence(ending):
    barks = predicate(1, ("ARG0", 0, 1), sense="bark.01")
    sentence = Sentence(("Rex", "barks"), (barks,), heads=(1, -1), deps=("nsubj", "root"))
    assert written_and_read(sentence, ending).predicates[0].sense == "bark.01"


def test_framenet_loses_its_frames_in_brackets_and_nothing_in_json(tmp_path):
    story = list(formats.read(CORPORA / "framenet", "framenet"))
    assert [written_and_read(sentence, "jsonl") for sentence in story] == story
    with pytest.raises(SrlError, match="such as frames"):
        formats.write(story, tmp_path / "out", "conll2012")


def test_spans_are_kept_in_conllup_and_lost_elsewhere_only_if_allowed(srl, tmp_path):
    verb = Predicate(2, (Argument("A0", 1, 2, heads=(1,)),), sense="bark.01")
    sentence = Sentence(("Old", "dogs", "bark"), (verb,), heads=(1, 2, -1), deps=("a", "b", "c"))
    source, target = tmp_path / "a.conllup", tmp_path / "b.conll2009"
    formats.write([sentence], source, "conllu_srl")
    assert "\tbark.01\tA0:2\tA0:2-2\n" in source.read_text()
    status, _, message = srl("convert", source, target)
    assert status == 1 and not target.exists()
    assert re.search("a.conllup:3: conll2009 would lose the spans of arguments.*--lossy", message)
    status, _, message = srl("convert", source, target, "--lossy")
    assert status == 0 and "dropped: the spans of arguments" in message


@pytest.mark.parametrize(
    "name, content",
    [("a.conllu", CONLLU), ("a.gold_conll", ONTONOTES), ("a.conll2009", CONLL2009)],
    ids=["conllu", "conll2012", "conll2009"],
)
def test_a_format_gives_back_its_own_other_columns(srl, write, name, content):
    path = write(name, content)
    assert srl("convert", path, "-", "--to", formats.told_format(path)) == (0, content, "")


def test_other_columns_are_named_when_they_are_dropped(srl, write):
    status, _, message = srl("convert", write("a.conllu", CONLLU), "-", "--to", "conll2009")
    names = "comments, DEPS, empty nodes, ids, MISC, multiword tokens, spacing, UPOS"
    assert status == 0 and message.endswith(f"dropped: {names}\n")


def test_spacing_is_written_and_read_as_space_after(tmp_path):
    path = tmp_path / "a.conllu"
    sentence = Sentence(("Go", "!"), text="Go!", heads=(-1, 0), deps=("root", "punct"))
    formats.write([sentence], path, "conllu_srl")
    path.write_text(path.read_text().replace("# text = Go!\n", ""))
    assert list(formats.read(path, "conllu_srl")) == [sentence]


def test_a_models_notes_and_views_need_no_flag(tmp_path, recwarn):
    role = Argument("ARG0", 0, 1, heads=(0,), score=0.5, meaning="barker")
    verb = Predicate(1, (role,), lemma="bark", pos="verb", score=0.9, sense_score=0.8)
    sentence = Sentence(("Rex", "barks"), (verb,))
    formats.write([sentence], tmp_path / "a", "conll2012")
    formats.write([replace(sentence, complete=False)], tmp_path / "b", "csv")
    assert "(ARG0*)" in (tmp_path / "a").read_text() and not recwarn.list


@pytest.mark.corpus
def test_universal_propositions_2_is_written_back_whole(corpora, tmp_path):
    gold = list(formats.read(corpora / "up2-chinese/dev.conllup", "conllu_srl"))
    formats.write(gold, tmp_path / "dev.conllup", "conllu_srl")
    assert list(formats.read(tmp_path / "dev.conllup", "conllu_srl")) == gold
