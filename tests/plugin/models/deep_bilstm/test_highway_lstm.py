import pytest
import torch

from srl_plugin.plugin.models.deep_bilstm.highway_lstm import HighwayLstm, HighwayLstmLayer
from srl_plugin.plugin.modules.packing import Packing

LENGTHS = [3, 6, 1, 6, 0, 4]


def by_the_equations(layer, words, z):
    size = layer.highway.out_features
    weights = torch.cat([layer.from_hidden.weight, layer.from_input.weight], dim=1)
    w_i, w_f, w_o, w_r, w_c = weights.split(size)
    b_i, b_f, b_o, b_r, b_c = layer.from_input.bias.split(size)
    h = c = words.new_zeros(size)
    states = []
    for x in words.flip(0) if layer.reverse else words:
        both = torch.cat([h, x])
        i = torch.sigmoid(w_i @ both + b_i)
        o = torch.sigmoid(w_o @ both + b_o)
        r = torch.sigmoid(w_r @ both + b_r)
        f = torch.sigmoid(w_f @ both + b_f + 1)
        c = i * torch.tanh(w_c @ both + b_c) + f * c
        h = z * (r * o * torch.tanh(c) + (1 - r) * (layer.highway.weight @ x))
        states.append(h)
    return torch.stack(states[::-1] if layer.reverse else states)


@pytest.mark.parametrize("dropout", [0.0, 0.4])
def test_values_and_gradients_equal_the_equations(dropout):
    torch.manual_seed(0)
    lstm = HighwayLstm(5, 7, num_layers=3, dropout=dropout).double()
    masks = []
    for layer in lstm.layers:
        torch.nn.init.normal_(layer.from_input.bias)
        layer.dropout.register_forward_hook(lambda _, __, mask: masks.append(mask))
    inputs = torch.randn(sum(LENGTHS), 5, dtype=torch.double, requires_grad=True)
    packing = Packing(LENGTHS, inputs.device)
    fast = packing.in_sequence_order(lstm.packed(packing.packed(inputs), packing))

    longest_first = sorted(range(len(LENGTHS)), key=lambda number: -LENGTHS[number])
    plain = []
    for number, states in enumerate(inputs.split(LENGTHS)):
        if len(states):
            for depth, layer in enumerate(lstm.layers):
                z = masks[depth][longest_first.index(number)] if dropout else 1
                states = by_the_equations(layer, states, z)
            plain.append(states)
    plain = torch.cat(plain)

    assert [layer.reverse for layer in lstm.layers] == [False, True, False]
    torch.testing.assert_close(fast, plain)
    direction, leaves = torch.randn_like(fast), [inputs, *lstm.parameters()]
    torch.testing.assert_close(
        torch.autograd.grad(fast, leaves, direction), torch.autograd.grad(plain, leaves, direction)
    )


def test_bfloat16_gradients_are_close_to_float32():
    torch.manual_seed(0)
    lstm = HighwayLstm(8, 16, num_layers=2, dropout=0.0)
    inputs, packing = torch.randn(sum(LENGTHS), 8), Packing(LENGTHS, torch.device("cpu"))
    gradients = []
    for enabled in (False, True):
        with torch.autocast("cpu", torch.bfloat16, enabled=enabled):
            loss = lstm.packed(inputs, packing).float().square().sum()
        by_parameter = torch.autograd.grad(loss, list(lstm.parameters()))
        gradients.append(torch.cat([gradient.flatten() for gradient in by_parameter]))
    assert 0 < (gradients[0] - gradients[1]).norm() < 0.03 * gradients[0].norm()


def test_each_gates_block_starts_orthonormal():
    layer = HighwayLstmLayer(4, 6, dropout=0.0, reverse=False)
    for linear in (layer.from_input, layer.from_hidden, layer.highway):
        for block in linear.weight.split(6):
            torch.testing.assert_close(block.T @ block, torch.eye(block.shape[1]))
