import numpy as np
import pytest
import torch
import transformers

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.joint.exported import ExportedModel
from srl_plugin.joint.onnx_network import Graph
from srl_plugin.joint.word_pieces import CAPITAL
from srl_plugin.plugin.export import packed_encoder
from srl_plugin.plugin.models.joint.word_encoder import WordEncoder
from srl_plugin.storage import archives


@pytest.mark.parametrize(("kind", "marks_capitals"), [("bert", True), ("roberta", False)])
def test_packed_windows_give_what_padded_ones_do(kind, marks_capitals):
    torch.manual_seed(0)
    sizes = {"hidden_size": 12, "num_hidden_layers": 2, "num_attention_heads": 3}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=20, intermediate_size=8, max_position_embeddings=9, **sizes
    )
    config.initializer_range = 0.5
    transformer = transformers.AutoModel.from_config(config)
    transformer.prune_heads({1: [0]})
    encoder = WordEncoder(transformer, 2, 12, marks_capitals).eval()
    is_piece = (torch.arange(7) < torch.tensor([[3], [7], [5]])).long()
    ids = torch.randint(2, 20, is_piece.shape) * is_piece
    ids[:, 1] += CAPITAL if marks_capitals else 0
    inputs = ids, is_piece, torch.tensor([1, 8, 11, 15]), torch.tensor([1, 10, 12, 17])
    torch.testing.assert_close(packed_encoder.encode(encoder, *inputs), encoder(*inputs))


def test_near_lengths_share_a_run_and_change_no_digit_of_each_other(exported, monkeypatch):
    model = ExportedModel(dict(archives.members(str(exported()))), "model")
    sentences = [Sentence(("the",) * length) for length in (2, 9, 5, 14, 15, 200, 31)]
    alone = [model.encode([sentence]).words for sentence in sentences]
    assert (model.encode(sentences).words == np.concatenate(alone)).all()

    run, runs = Graph.__call__, []
    monkeypatch.setattr(
        Graph, "__call__", lambda graph, **inputs: runs.append(inputs) or run(graph, **inputs)
    )
    model.encode(sentences[:4])
    assert len(runs) == 1
