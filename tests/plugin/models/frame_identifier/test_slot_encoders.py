import torch

from srl_plugin.plugin.models.frame_identifier.slot_encoders import ConvolutionEncoder, TanhEncoder

VECTORS = torch.linspace(-1, 1, 12).view(3, 4)
# Target 0 fills slots 0 and 2, target 1 fills none, and target 2 fills slot 1.
FILLED = (VECTORS, torch.tensor([0, 0, 2]), torch.tensor([0, 2, 1]), 3)


def test_the_tanh_network_reads_a_row_with_zeros_in_empty_slots():
    encoder, zero = TanhEncoder(3, 4, [5, 2], dropout=0.0), torch.zeros(4)
    rows = [(VECTORS[0], zero, VECTORS[1]), (zero, zero, zero), (zero, VECTORS[2], zero)]
    hidden = torch.stack([torch.cat(row) for row in rows])
    for linear, *_ in encoder.layers:
        hidden = torch.tanh(hidden @ linear.weight.T + linear.bias)
    torch.testing.assert_close(encoder(*FILLED), hidden)


def test_the_convolution_is_the_maximum_of_relu_filters_over_filled_slots():
    encoder = ConvolutionEncoder(3, 4, [5], dropout=0.0)
    responses = (VECTORS @ encoder.filters.weight.T + encoder.slot_bias.weight[[0, 2, 1]]).relu()
    expected = torch.stack([responses[:2].amax(dim=0), torch.zeros(5), responses[2]])
    torch.testing.assert_close(encoder(*FILLED), expected)
