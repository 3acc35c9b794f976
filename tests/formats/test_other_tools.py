"""Files in the layouts that other tools write."""

import json

import pytest

from srl_plugin import SrlError, formats
from srl_plugin.errors import SrlWarning
from srl_plugin.formats import lexicon
from tests.support import CORPORA, spans_of

LTP = "# srl\n他\t_\tB-ARG0\tB-ARG0\n想\tY\tO\tO\n买\tY\tB-ARG1\tO\n#\t_\tI-ARG1\tB-ARG1\n\n好\t_\n"
DEEP_SRL = (
    "1 Ana tried to sing ||| B-A0 B-V B-A1 I-A1\n"
    "3 Ana tried to sing ||| B-A0 O O B-V\n"
    "0 Give it up -RRB- ||| B-V B-A1 B-C-V O\n"
)
PREFIXED = (
    "# global.columns = STANZA:ID STANZA:FORM STANZA:LEMMA STANZA:UPOS STANZA:XPOS STANZA:FEATS "
    "STANZA:HEAD STANZA:DEPREL GOLD:PRED GOLD:ARGHEADS\n"
    "1\tStary\tstary\tADJ\t_\t_\t2\tamod\t_\t_\n"
    "2\tpies\tpies\tNOUN\t_\t_\t3\tnsubj\t_\t_\n"
    "3\tśpi\tspać\tVERB\t_\t_\t0\tROOT\tsleep.01\tA0:2\n"
)
GAPS = (
    "d 0 2 Dogs NNS (TOP(S(NP*) - - - - * (ARG0*) -\n"
    "d 0 5 bark VBP (VP*))) bark 01 - - * (V*) -\n\n"
)
UNIT = """<?xml version="1.0" encoding="UTF-8"?>
<?xml-stylesheet type="text/xsl" href="lexUnit.xsl"?>
<lexUnit xmlns="http://framenet.icsi.berkeley.edu" name="bark.v" frame="Make_noise" ID="9">
<valences><FERealization><pattern><annoSet ID="2"/></pattern></FERealization></valences>
<subCorpus name="a"><sentence ID="1"><text>Old dogs bark</text>
<annotationSet ID="1" status="UNANN"><layer name="BNC"><label name="N" start="4" end="7"/></layer>
</annotationSet>
<annotationSet ID="2" status="MANUAL">
<layer name="Target"><label name="Target" start="9" end="12"/></layer>
<layer name="FE"><label name="Source" start="0" end="7"/><label name="Sound" itype="INI"/></layer>
</annotationSet></sentence></subCorpus>
<subCorpus name="b"><sentence ID="2"><text>Seals bark</text></sentence></subCorpus>
</lexUnit>"""


def read(write, content, name, file="corpus.txt"):
    return list(formats.read(write(file, content), name))


def roles(sentence):
    return {verb.index: spans_of(verb) for verb in sentence.predicates}


@pytest.mark.parametrize("separator", ["\t", "  "])
def test_ltp_has_a_column_of_tags_for_each_predicate(write, separator):
    first, second = read(write, LTP.replace("\t", separator), "ltp")
    assert first.words == ("他", "想", "买", "#")
    assert roles(first) == {
        1: [("ARG0", 0, 1), ("ARG1", 2, 4)],
        2: [("ARG0", 0, 1), ("ARG1", 3, 4)],
    }
    assert (second.words, second.predicates, second.complete) == (("好",), (), True)


def test_ltp_may_have_spare_columns_of_no_roles(write):
    padded = read(write, "他 _ B-ARG0 O O\n想 Y O O O\n\n好 _ O O O\n", "ltp")
    assert padded == read(write, "他 _ B-ARG0\n想 Y O\n\n好 _\n", "ltp")


def test_a_folder_of_ltp_is_read_without_its_lists_of_tags(write, tmp_path, srl):
    write("srl/train.txt", LTP)
    write("srl/vocabs/arguments.txt", "O\nB-ARG0\n")
    status, output, _ = srl("convert", tmp_path / "srl", "-", "--to", "srl_jsonl")
    assert (status, len(output.splitlines())) == (0, 2)


def test_neighbouring_lines_of_deep_srl_are_one_sentence_until_a_predicate_repeats(write):
    first, second, again = read(write, DEEP_SRL + DEEP_SRL.splitlines()[-1], "deep_srl")
    assert roles(first) == {1: [("A0", 0, 1), ("A1", 2, 4)], 3: [("A0", 0, 1)]}
    assert (second.words[-1], second.predicates[0].pieces) == (")", ((0, 1), (2, 3)))
    assert again == second


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("deep_srl", "1 Dogs bark ||| B-V", ":1: the line has 1 tags for 2 words"),
        ("deep_srl", "\n2 Dogs bark ||| O O", ":2: predicate index 2 is outside"),
        ("deep_srl", "Dogs bark ||| B-A0 B-V", ":1: a line of deep_srl has the predicate's index"),
        ("ltp", "他 _ O\n想 N O\n", ":2: column 2 is Y for a predicate"),
        ("ltp", "他 Y O\n想 Y O\n", ":1: this sentence marks 2 predicates and has columns for 1"),
        ("ltp", "他 _ A0\n想 Y O\n", ":1: the tag 'A0' at word 0"),
        ("conll2012", GAPS.replace(" 5 ", " 2 "), ":2: expected word number 3 or more"),
        ("conll2012", "d 0 0 a DT - - -\n\nd 0 1 b NN - - -\n", ":3: the word numbers go on"),
        ("conll2005", "-  (A0*)\nbark (V*)\n", ":1: .* needs its words in NAME.words"),
    ],
)
def test_a_damaged_file_is_refused_at_its_line(write, name, content, cause):
    with pytest.raises(SrlError, match=cause):
        read(write, content, name)


def test_gaps_in_word_numbers_are_read_and_written_back(write):
    [sentence] = read(write, GAPS, "conll2012")
    assert roles(sentence) == {1: [("ARG0", 0, 1)]}
    assert GAPS in "".join(formats.writer("conll2012")([sentence]))


def test_a_prefix_on_a_column_of_universal_propositions_is_ignored(write):
    [sentence] = read(write, PREFIXED, "conllu_srl")
    assert (sentence.lemmas[2], sentence.predicates[0].sense) == ("spać", "sleep.01")
    assert roles(sentence) == {2: [("A0", 0, 2)]}


def test_named_senses_may_be_followed_by_a_column_for_each_predicate(write):
    content = PREFIXED.replace("GOLD:PRED GOLD:ARGHEADS", "UP:PRED UP:FRAME").replace("A0:2", "V")
    [sentence] = read(write, content.replace("nsubj\t_\t_", "nsubj\t_\tA0"), "conllu_srl")
    assert roles(sentence) == {2: [("A0", 0, 2)]}


def test_an_exemplar_is_annotated_for_its_lexical_unit_only(write, tmp_path):
    write("lu/lu9.xml", UNIT)
    write("luIndex.xml", "<luIndex/>")
    exemplar, bare = formats.read(tmp_path, "framenet")
    [target] = exemplar.predicates
    assert (target.sense, target.lexical_unit) == ("Make_noise", "bark.v")
    assert (roles(exemplar), target.unexpressed) == ({2: [("Source", 0, 2)]}, (("Sound", "INI"),))
    assert (exemplar.complete, bare.is_annotated) == (False, False)


def test_an_exemplar_with_a_bad_offset_is_named_and_left_out(write):
    with pytest.warns(SrlWarning, match="annotationSet 2: the label Target .* left out"):
        [sentence] = read(write, UNIT.replace('end="12"', 'end="99"'), "framenet")
    assert sentence.text == "Seals bark"


def test_a_malformed_frame_file_is_named_and_the_others_are_read(write, tmp_path):
    write("frames/check.xml", "<frameset><example></frameset>")
    write("frames/sell.xml", (CORPORA / "propbank-frames/sell.xml").read_bytes())
    with pytest.warns(SrlWarning, match="check.xml: not valid XML: .*line 1"):
        known = lexicon.read(str(tmp_path))
    assert known == lexicon.read(str(CORPORA / "propbank-frames"))


BLIND = {
    "word and target": ("conll2005", "Dogs -\nbark bark\n. -\n"),
    "with syntax": ("conll2005", "Dogs NNS (S1* * - -\nbark VBP * * 01 bark\n. . *) * - -\n"),
    "OntoNotes": ("conll2012", "d 0 0 Dogs NNS - - - - - * -\nd 0 1 bark VBP - bark 01 - - * -\n"),
    "PropBank": ("conll2012", "d 0 0 Dogs NNS (TOP* - -\nd 0 1 bark VBP *) bark bark.01\n"),
    "14 columns": (
        "conll2009",
        "1 Dogs _ dog _ NNS _ _ _ 2 _ SBJ _ _\n2 bark _ bark _ VBP _ _ _ 0 _ ROOT Y _\n",
    ),
    "13 columns and no tree": (
        "conll2009",
        "1 Dogs _ dog _ NNS _ _ _ _ _ _ _\n2 bark _ bark _ VBP _ _ _ _ _ _ Y\n",
    ),
    "CoNLL-U": (
        "conllu_srl",
        "1 Dogs dog NOUN _ _ 2 nsubj _ _ _\n2 bark bark VERB _ _ 0 root _ _ bark.01\n",
    ),
    "LTP": ("ltp", "Dogs _\nbark Y\n"),
    "O for every tag": ("deep_srl", "1 Dogs bark ||| O O\n"),
    "no tags": ("deep_srl", "1 Dogs bark |||\n"),
    "predicates only": ("deep_srl", "Dogs bark ||| O V\n"),
}


@pytest.mark.parametrize("name, content", BLIND.values(), ids=BLIND)
def test_a_blind_file_gives_its_targets_and_is_no_gold(write, srl, name, content):
    path = write("test.txt", content)
    status, output, _ = srl("convert", path, "-", "--to", "srl_jsonl")
    assert (status, json.loads(output)["words"][:2]) == (0, ["Dogs", "bark"])
    assert [roles(sentence) for sentence in formats.read(path, name)] == [{1: []}]
    assert "like a blind test file" in srl("score", path, path)[2]


def test_a_file_of_targets_is_joined_with_its_words(write, tmp_path):
    write("words/a.words", "Dogs\nbark\n")
    write("targets/a.targets", "-\nbark\n")
    [sentence] = formats.read(tmp_path, "conll2005")
    assert (sentence.words, roles(sentence)) == (("Dogs", "bark"), {1: []})


@pytest.mark.parametrize("order, line", [(1, 1), (-1, 4)])
def test_a_file_in_which_only_some_sentences_lack_roles_is_damaged(write, order, line):
    content = "\n".join(["Dogs -\nbark bark\n", "Dogs - (A0*)\nbark bark (V*)\n"][::order])
    with pytest.raises(SrlError, match=f":{line}: this sentence marks 1 predicates and has col"):
        read(write, content, "conll2005")


def allennlp_line(words, *verbs):
    verbs = [{"verb": verb, "description": "", "tags": tags.split()} for verb, tags in verbs]
    return json.dumps({"verbs": verbs, "words": words.split()})


@pytest.mark.filterwarnings("error")
def test_allennlp_may_tag_no_v_or_several(write):
    line = allennlp_line(
        "We will go and go on",
        ("will", "O B-ARGM-MOD O O O O"),
        ("go", "O O O O O O"),
        ("go", "I-ARG0 O B-V O B-V I-V"),
    )
    [sentence] = read(write, line, "srl_jsonl")
    assert roles(sentence) == {1: [("ARGM-MOD", 1, 2)], 2: [], 4: [("ARG0", 0, 1)]}
    assert read(write, "".join(formats.writer("srl_jsonl")([sentence])), "srl_jsonl") == [sentence]


def test_a_predicate_that_allennlp_leaves_in_doubt_is_named(write):
    with pytest.warns(SrlWarning, match=':1: the tags do not say which "is"'):
        [sentence] = read(write, allennlp_line("is what is", ("is", "O O O")), "srl_jsonl")
    assert roles(sentence) == {0: []}


def test_allennlp_s_lines_for_each_predicate_are_joined(write):
    words = ["Try", "singing"]
    lines = [
        {"words": words, "verb": "Try", "tags": ["B-V", "B-ARG1"], "logits": []},
        {"words": words, "verb": "singing", "tags": ["O", "B-V"]},
        {"words": ["Hi"], "verb": None, "tags": ["O"]},
    ]
    first, second = read(write, "\n".join(map(json.dumps, lines)), "srl_jsonl")
    assert (roles(first), roles(second)) == ({0: [("ARG1", 1, 2)], 1: []}, {})


def test_one_indented_prediction_is_read(write):
    verb = {"verb": "bark", "description": "[ARG0: Dogs] [V: bark]", "tags": ["B-ARG0", "B-V"]}
    content = json.dumps({"verbs": [verb], "words": ["Dogs", "bark"]}, indent=2)
    [sentence] = read(write, content, "srl_jsonl", "one.json")
    assert roles(sentence) == {1: [("ARG0", 0, 1)]}
