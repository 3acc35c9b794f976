import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

from srl_plugin import Sentence, formats
from srl_plugin.errors import SetupError
from srl_plugin.language.parsing import parse
from tests.support import CORPORA, FIXTURES
from tests.training import load_predictor, train


@pytest.fixture(scope="module")
def parser(tmp_path_factory):
    """A real spaCy parser, barely trained, so that nothing is downloaded."""
    spacy.util.fix_random_seed(0)
    pipeline = spacy.blank("en")
    pipeline.add_pipe("parser", config={"min_action_freq": 1})
    examples = []
    for each in formats.read(CORPORA / "english.conll2009", "conll2009"):
        heads = [word if head < 0 else head for word, head in enumerate(each.heads)]
        gold = Doc(pipeline.vocab, list(each.words), heads=heads, deps=list(each.deps))
        examples.append(Example(Doc(pipeline.vocab, list(each.words)), gold))
    optimizer = pipeline.initialize(lambda: examples)
    for _ in range(5):
        pipeline.update(examples, sgd=optimizer)
    folder = tmp_path_factory.mktemp("parser")
    pipeline.to_disk(folder)
    return str(folder)


def test_the_given_words_are_parsed_as_one_sentence(parser):
    words = ("New York", "won", ".", "Dogs", "bark", ".")
    parsed, empty = parse([Sentence(words), Sentence(())], parser)
    assert (parsed.words, parsed.parser, parsed.heads.count(-1)) == (words, parser, 1)
    assert empty.heads is None


def test_an_installed_pipeline_is_known_by_its_entry_point(parser, write, tmp_path, monkeypatch):
    write("xx_toy_sm.py", f"import spacy\ndef load(**options): return spacy.load({parser!r})")
    write("xx_toy_sm-1.dist-info/METADATA", "Name: xx_toy_sm\nVersion: 1\n")
    write("xx_toy_sm-1.dist-info/entry_points.txt", "[spacy_models]\nxx_toy_sm = xx_toy_sm\n")
    monkeypatch.syspath_prepend(tmp_path)
    [parsed] = parse([Sentence(("Dogs", "bark"))], "xx_toy_sm")
    assert parsed.heads.count(-1) == 1


def test_a_missing_pipeline_gives_the_install_command():
    with pytest.raises(SetupError, match="python -m spacy download xx_none_sm"):
        list(parse([Sentence(("a",))], "xx_none_sm"))


@pytest.mark.parametrize(
    "name, corpus, reader",
    [
        ("dependency_path", "english.gold_conll", "conll2012"),
        ("frame_identifier_cfn", "framenet", "framenet"),
    ],
)
def test_an_archive_trained_with_a_parser_takes_raw_text(parser, tmp_path, name, corpus, reader):
    overrides = {
        "train_data_path": str(CORPORA / corpus),
        "validation_data_path": str(CORPORA / corpus),
        "dataset_reader": {"type": reader, "parser": parser},
        "validation_dataset_reader": {"type": reader, "parser": parser, "held_out": True},
        "trainer.num_epochs": 2,
    }
    predictor = load_predictor(train(FIXTURES / name / "experiment.jsonnet", tmp_path, overrides))
    output = predictor.predict_json({"sentence": "Ana picked it up.", "targets": [[4, 10]]})
    assert output["parser"] == parser and output["verbs"][0]["sense"]
    given = {key: output[key] for key in ("words", "heads", "deps", "pos")}
    assert "another scheme" in predictor.predict_json(given)["error"]
    assert "verbs" in predictor.predict_json({**given, "parser": parser})
    # The archive knows the pipeline even where the reader does not name it.
    unnamed = load_predictor(tmp_path, {"validation_dataset_reader.parser": None})
    assert unnamed.predict("Dogs bark.")["parser"] == parser
    # Words that the model does not read have their place in the tree too.
    listed = predictor.predict("Ana must **not** (a) sell it; or (b) buy it.")
    assert listed["parser"] == parser and len(listed["heads"]) == len(listed["words"])


def test_a_model_is_never_fed_a_parser_that_it_was_not_trained_with(parser, trained):
    predictor = load_predictor(
        trained("dependency_path"), {"validation_dataset_reader.parser": parser}
    )
    assert "train it with the parser" in predictor.predict("Dogs bark.")["error"]
