import pytest

from srl_plugin import formats
from srl_plugin.corpus import framenet
from srl_plugin.formats import lexicon
from tests.support import spans_of

NAMESPACE = 'xmlns="http://framenet.icsi.berkeley.edu"'


def sentence(number, text, target, *elements, frame=""):
    """Each span is given as its text, or as its first and last character."""

    def label(name, span):
        if isinstance(span, str):
            span = text.index(span), text.index(span) + len(span) - 1
        return f'<label name="{name}" start="{span[0]}" end="{span[1]}"/>'

    return f"""<sentence ID="{number}"><text>{text}</text><annotationSet status="UNANN"/>
      <annotationSet status="MANUAL" {frame}>
        <layer name="Target">{label("Target", target)}</layer>
        <layer name="FE">{"".join(label(*element) for element in elements)}</layer>
      </annotationSet></sentence>"""


def unit(name, frame, *sentences):
    return f"""<lexUnit {NAMESPACE} name="{name}" frame="{frame}">
      <subCorpus>{"".join(sentences)}</subCorpus></lexUnit>"""


@pytest.fixture
def sources(write, tmp_path):
    documents = ["Story", *framenet.HELD_OUT["dev"], *framenet.HELD_OUT["test"]]
    for number, document in enumerate(documents):
        text = f"`` Dog {number} barks -LRB- a lot -RRB- . ''"
        body = sentence(number, text, "barks", frame='frameName="Make_noise" luName="bark.v"')
        xml = f"<fullTextAnnotation {NAMESPACE}>{body}</fullTextAnnotation>"
        write(f"fn/fulltext/{document}.xml", xml)
    write("fn/luIndex.xml", '<luIndex><lu name="bark.v" frameName="Make_noise"/></luIndex>')
    write("fn/frame/Make_noise.xml", '<frame name="Make_noise"><FE name="Sound_source"/></frame>')
    write("fn/frRelation.xml", "<frameRelations/>")
    return tmp_path / "fn"


def test_a_copy_without_lexical_units_gives_the_split_and_the_lexicon(srl, sources, tmp_path):
    out = tmp_path / "out"
    status, _, warnings = srl("corpus", "framenet", out, "--sources", sources)
    assert status == 0 and "no exemplars" in warnings and "has 32 documents" in warnings
    for name, documents in {"train": ["Story"], **framenet.HELD_OUT}.items():
        sentences = formats.read(out / f"{name}.jsonl", "srl_jsonl")
        assert sorted(sentence.document for sentence in sentences) == sorted(documents)
    assert lexicon.read(str(out / "lexicon")) == lexicon.read(str(sources))
    assert (out / "lexicon/frRelation.xml").exists() and not (out / "exemplars.jsonl").exists()
    assert "Berkeley" in (out / "LICENSE.framenet").read_text()


def test_exemplars_come_once_without_the_full_text_or_faults(srl, sources, write, tmp_path):
    text = "A well-fed seal barks ."
    barking = [
        sentence(20, "The same id , with other words : it barks", "barks"),
        sentence(900, '"dog 21 barks (a lot)."', "barks"),
        sentence(901, text, "barks", ("Sound_source", "A well-fed seal")),
        sentence(902, text, "barks"),
        sentence(903, "It barks .", "barks", ("Sound_source", (0, 99))),
        sentence(904, "One barks .", "barks", ("Sound_source", (3, 3))),
    ]
    write("fn/lu/lu1.xml", unit("bark.v", "Make_noise", *barking))
    write("fn/lu/lu2.xml", unit("feed.v", "Feeding", sentence(901, text, "fed", ("Eater", "seal"))))
    status, output, _ = srl("corpus", "framenet", tmp_path / "out", "--sources", sources)
    assert status == 0 and "2 in the full text, 2 faulty, 1 repeated" in output
    [exemplar] = formats.read(tmp_path / "out/exemplars.jsonl", "srl_jsonl")
    assert exemplar.words == ("A", "well-", "fed", "seal", "barks", ".") and not exemplar.complete
    assert [(target.lexical_unit, spans_of(target)) for target in exemplar.predicates] == [
        ("bark.v", [("Sound_source", 0, 4)]),
        ("feed.v", [("Eater", 3, 4)]),
    ]


def test_without_a_whole_copy_it_says_where_to_get_one(srl, sources, tmp_path):
    (sources / "fulltext/KBEval__MIT.xml").unlink()
    for options in ([], ["--sources", tmp_path], ["--sources", sources]):
        status, _, message = srl("corpus", "framenet", tmp_path / "out", *options)
        assert status == 1 and "framenet.icsi.berkeley.edu" in message
    assert "KBEval__MIT.xml is missing" in message and not (tmp_path / "out").exists()
