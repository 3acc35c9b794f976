import torch

from srl_plugin.plugin.modules.bilstm import BiLstm


def test_it_equals_a_bidirectional_lstm_on_each_sequence_alone():
    torch.manual_seed(0)
    ours, theirs = BiLstm(3, 4, 2, dropout=0.0), torch.nn.LSTM(3, 4, 2, bidirectional=True)
    for layers, ending in ((ours.forwards, ""), (ours.backwards, "_reverse")):
        for depth, layer in enumerate(layers):
            for name, weight in layer.named_parameters():
                getattr(theirs, f"{name[:-1]}{depth}{ending}").data = weight.data
    inputs, lengths = torch.randn(3, 5, 3), torch.tensor([2, 5, 1])
    alone = [theirs(row[:length])[0] for row, length in zip(inputs, lengths, strict=True)]
    torch.testing.assert_close(ours(inputs, torch.arange(5) < lengths[:, None]), torch.cat(alone))
