"""A model file is data. These tests also run on AllenNLP's own pins, in .ci/stock."""

import io
import json
import os
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest import mock
from urllib.error import HTTPError

import pytest
import torch
import transformers
from allennlp.common import Params
from allennlp.data import DatasetReader, Vocabulary
from allennlp.models import Model, load_archive
from allennlp.nn import InitializerApplicator

import srl_plugin
from srl_plugin import SrlError
from srl_plugin.errors import SetupError
from srl_plugin.plugin.compat import tensors
from srl_plugin.storage import archives
from tests.support import CORPORA, FIXTURES

RELEASED = FIXTURES / "released"
STORED_PART = {"_pretrained": {"archive_file": "URL/a", "module_path": "a"}}


@pytest.fixture
def altered(tmp_path):
    """A released model, with sections of its config or whole files replaced."""

    def copy(name, files=None, **sections):
        contents = dict(archives.members(str(RELEASED / f"{name}.tar.gz")))
        config = {**json.loads(contents["config.json"]), **sections}
        contents["config.json"] = json.dumps(config).encode()
        archives.write(str(tmp_path / "model.tar.gz"), {**contents, **(files or {})})
        return tmp_path / "model.tar.gz"

    return copy


@pytest.fixture
def bystander(tmp_path, monkeypatch):
    """An installed package that no model file may import."""
    (tmp_path / "bystander.py").write_text("class Thing: pass")
    (tmp_path / "bystander-1.dist-info").mkdir()
    (tmp_path / "bystander-1.dist-info/METADATA").write_text("Name: bystander\nVersion: 1\n")
    monkeypatch.syspath_prepend(tmp_path)
    yield "bystander"
    assert sys.modules.pop("bystander", None) is None


def saved(value, **options):
    buffer = io.BytesIO()
    torch.save(value, buffer, **options)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "name, section",
    [
        ("export-1", "dataset_reader"),
        ("export-1", "data_loader"),
        ("export-1", "evaluation"),
        ("deep_bilstm", "model"),
        ("deep_bilstm", "vocabulary"),
    ],
)
def test_a_dotted_name_in_a_config_is_not_imported(srl, altered, bystander, name, section):
    model = altered(name, **{section: {"type": f"{bystander}.Thing"}})
    status, _, message = srl("evaluate", model, CORPORA / "english.gold_conll")
    assert status == 1 and "'bystander.Thing', which is no registered" in message


def test_a_registered_class_may_be_named_in_full_and_ones_own_config_may_name_any(altered):
    module = "srl_plugin.plugin.dataset_readers.readers"
    model = altered("deep_bilstm", dataset_reader={"type": f"{module}.CfnReader"})
    assert load_archive(model).dataset_reader.format_name == "cfn"
    assert DatasetReader.by_name(f"{module}.SrlReader").__name__ == "SrlReader"


def test_a_config_is_not_run_as_jsonnet(altered):
    config = b"{model: std.extVar('HOME')}"
    with pytest.raises(SrlError, match="plain JSON"):
        load_archive(altered("deep_bilstm", {"config.json": config}))


def test_an_option_that_loads_remote_code_is_refused(altered, tmp_path):
    indexer = {
        "type": "pretrained_transformer",
        "model_name": str(tmp_path),
        "tokenizer_kwargs": {"trust_remote_code": True},
    }
    reader = {"type": "conll2012", "token_indexers": {"tokens": indexer}}
    with pytest.raises(SrlError, match="asks for remote code"):
        load_archive(altered("deep_bilstm", dataset_reader=reader))


def test_a_member_of_an_ensemble_reads_no_file_that_it_names(altered):
    config = json.loads(dict(archives.members(str(altered("product_of_experts"))))["config.json"])
    embedders = config["model"]["members"][0]["text_field_embedder"]["token_embedders"]
    embedders["tokens"]["pretrained_file"] = "no-such-file.txt"
    assert srl_plugin.load(altered("product_of_experts", model=config["model"]))("Dogs bark.").verbs


def test_a_parser_or_tokenizer_is_no_other_package(altered, bystander):
    reader = {"type": "conll2012", "parser": bystander}
    with pytest.raises(SetupError, match="neither an installed spaCy pipeline"):
        srl_plugin.load(altered("deep_bilstm", validation_dataset_reader=reader))("Dogs bark.")
    tokenizer = {"type": "spacy", "language": bystander}
    reader = {"type": "text_classification_json", "tokenizer": tokenizer}
    with pytest.raises(SetupError, match="neither an installed spaCy pipeline"):
        load_archive(altered("deep_bilstm", dataset_reader=reader))


@pytest.mark.parametrize("is_zipped", [True, False])
def test_weights_that_hold_a_call_are_refused_and_not_run(altered, tmp_path, is_zipped):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    weights = saved({"weight": MakesFolder()}, _use_new_zipfile_serialization=is_zipped)
    model = altered("deep_bilstm", {"weights.th": weights})
    with pytest.raises(SrlError, match="more than tensors"):
        load_archive(model)
    initializer = {"type": "pretrained", "weights_file_path": str(model)}
    with pytest.raises(SrlError, match="more than tensors"):
        InitializerApplicator.from_params(Params({"regexes": [[".*", initializer]]}))
    assert not (tmp_path / "ran").exists()


def test_weights_that_unpack_to_too_much_are_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "weights.th", "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("archive/data/0", bytes(40 << 20))
    with pytest.raises(SrlError, match="over the limit for a model"):
        tensors.load(tmp_path / "weights.th")


@pytest.mark.parametrize("is_expected", [True, False])
def test_position_ids_may_be_stored_or_not_and_no_other_weight_may(is_expected):
    def model_with(persistent):
        model = Model(Vocabulary())
        model.embeddings = torch.nn.Linear(2, 2)
        model.embeddings.register_buffer("position_ids", torch.arange(3), persistent=persistent)
        return model

    model, state = model_with(is_expected), model_with(not is_expected).state_dict()
    model.load_state_dict(state)
    assert torch.equal(model.embeddings.weight, state["embeddings.weight"])
    assert model.embeddings.position_ids.tolist() == [0, 1, 2]
    del state["embeddings.bias"]
    with pytest.raises(RuntimeError, match="embeddings.bias"):
        model.load_state_dict(state)


def test_a_joint_archive_with_position_ids_opens(altered):
    state = load_archive(RELEASED / "joint.tar.gz").model.state_dict()
    [embeddings] = [name for name in state if name.endswith("word_embeddings.weight")]
    positions = len(state[embeddings.replace("word_", "position_")])
    name = embeddings.replace("word_embeddings.weight", "position_ids")
    weights = saved({**state, name: torch.arange(positions)[None]})
    labeller = srl_plugin.load(altered("joint", {"weights.th": weights}))
    assert labeller("Ana sold her bike.").verbs[0].sense == "sell.01"


@pytest.fixture
def web(monkeypatch, tmp_path):
    """A server on loopback that has no files. Gives its URL, and the paths that were asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("TORCH_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr("allennlp.common.file_utils.CACHE_DIRECTORY", str(tmp_path / "cache"))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def reader_with(**indexer):
    return {"type": "conll2012", "token_indexers": {"tokens": indexer}}


def model_with_embedder(**embedder):
    embedders = {"token_embedders": {"tokens": embedder}}
    return {"type": "basic_classifier", "text_field_embedder": embedders, "seq2vec_encoder": "boe"}


@pytest.mark.parametrize(
    "sections",
    [
        {
            "model": model_with_embedder(
                type="elmo_token_embedder", options_file="URL/a", weight_file="URL/b"
            )
        },
        {"model": {"type": "from_archive", "archive_file": "URL/a"}},
        {"dataset_reader": reader_with(type="pretrained_transformer", model_name="URL/a")},
        {"dataset_reader": {"type": "conll2012", "token_indexers": {"initializer": STORED_PART}}},
        {"validation_data_loader": {"batch_sampler": STORED_PART}},
        {"evaluation": {"batch_serializer": STORED_PART}},
    ],
)
def test_a_url_in_a_config_is_not_fetched(srl, altered, web, sections):
    url, asked = web
    model = altered("deep_bilstm", **json.loads(json.dumps(sections).replace("URL", url)))
    status, _, message = srl("evaluate", model, CORPORA / "english.gold_conll")
    assert asked == []
    assert status == 1 and f"the model asks to download from {url}/a" in message


def test_a_url_that_only_training_read_is_no_obstacle(altered, web):
    url, asked = web
    config = json.loads(dict(archives.members(str(altered("deep_bilstm"))))["config.json"])
    config["model"]["text_field_embedder"]["token_embedders"]["tokens"]["pretrained_file"] = url
    model = altered("deep_bilstm", model=config["model"], train_data_path=url)
    assert srl_plugin.load(model)("Dogs bark.").verbs and asked == []


def test_a_component_downloads_nothing_from_an_address_of_its_own(altered, web, monkeypatch):
    url, asked = web

    class Downloading(DatasetReader):
        def __init__(self):
            torch.hub.load_state_dict_from_url(f"{url}/weights.pth")

    monkeypatch.setitem(DatasetReader._registry[DatasetReader], "downloading", (Downloading, None))
    with pytest.raises(SrlError, match="asks to download"):
        load_archive(altered("deep_bilstm", dataset_reader={"type": "downloading"}))
    assert asked == []
    with pytest.raises(HTTPError):
        Downloading()
    assert asked == ["/weights.pth"]


def test_an_encoder_may_come_from_the_hub_but_not_through_the_models_own_proxy(
    altered, web, monkeypatch, tmp_path
):
    (tmp_path / "vocab.txt").write_text("\n".join("[PAD] [UNK] [CLS] [SEP] [MASK] a b 1 2".split()))
    hub = mock.Mock(return_value=transformers.BertTokenizerFast(str(tmp_path / "vocab.txt")))
    monkeypatch.setattr(transformers.AutoTokenizer, "from_pretrained", hub)
    indexer = {"type": "pretrained_transformer", "model_name": "someone/encoder"}
    load_archive(altered("deep_bilstm", dataset_reader=reader_with(**indexer)))
    assert hub.call_args.args == ("someone/encoder",)
    indexer["tokenizer_kwargs"] = {"proxies": {"https": web[0].removeprefix("http://")}}
    with pytest.raises(SrlError, match="tokenizer_kwargs.proxies"):
        load_archive(altered("deep_bilstm", dataset_reader=reader_with(**indexer)))


def test_the_user_may_name_a_url_or_replace_the_models(altered, web):
    url, asked = web
    model = altered("deep_bilstm", model={"type": "from_archive", "archive_file": f"{url}/theirs"})
    with pytest.raises(OSError):
        load_archive(f"{url}/named")
    with pytest.raises(OSError):
        load_archive(model, overrides={"model.archive_file": f"{url}/overridden"})
    assert load_archive(model, overrides={"model.archive_file": f"{RELEASED}/deep_bilstm.tar.gz"})
    assert set(asked) == {"/named", "/overridden"}
