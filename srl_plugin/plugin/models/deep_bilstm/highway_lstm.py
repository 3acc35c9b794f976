"""The deep highway BiLSTM of He, Lee, Lewis and Zettlemoyer (2017).

With x the input, h' and c' the previous step, and z a dropout mask drawn once per sequence:

    i, o, r = sigmoid(W [h', x] + b)        f = sigmoid(W_f [h', x] + b_f + 1)
    c = i * tanh(W_c [h', x] + b_c) + f * c'
    h = z * (r * o * tanh(c) + (1 - r) * W_h x)

Only the product with h' is inside the time loop, and no padding is computed. The backward pass is
written out so that each weight's gradient is one large product, and not a small one per step.
"""

from itertools import accumulate, pairwise
from typing import Any

import torch
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn

from srl_plugin.plugin.modules.packing import Packing

# In this order: input, forget, output and transform gates, then the candidate cell.
NUM_GATES = 5

_through_sigmoid = torch.ops.aten.sigmoid_backward.grad_input
_through_tanh = torch.ops.aten.tanh_backward


def _steps(step_sizes: list[int], reverse: bool) -> list[slice]:
    """The rows of each step, in the order of reading."""
    steps = [slice(*edges) for edges in pairwise(accumulate(step_sizes, initial=0))]
    return steps[::-1] if reverse else steps


def _rows_like(packed: Tensor, steps: list[slice], widths: int = 1) -> Tensor:
    """A tensor for the steps to fill. The spare rows after them are zeros."""
    rows = packed.new_empty(len(packed), widths * packed.shape[1])
    rows[max(steps[0].stop, steps[-1].stop) :] = 0
    return rows


def _fit(state: Tensor, size: int) -> Tensor:
    """Drop the rows of sequences that have ended, or add zeros for those that begin."""
    missing = size - state.shape[0]
    if missing == 0:
        return state
    return state[:size] if missing < 0 else nn.functional.pad(state, (0, 0, 0, missing))


class _Recurrence(torch.autograd.Function):
    """The time loop. Products have the type of `from_input`; gates and cells, at least float32."""

    @staticmethod
    def forward(
        ctx: Any,
        from_input: Tensor,  # Shape: (num_rows, NUM_GATES * hidden_size)
        carried: Tensor,  # Shape: (num_rows, hidden_size)
        weight: Tensor,  # Shape: (NUM_GATES * hidden_size, hidden_size)
        mask: Tensor | None,  # Shape: (num_sequences, hidden_size), longest sequence first
        steps: list[slice],
        is_training: bool,
    ) -> Tensor:
        exact = torch.promote_types(from_input.dtype, torch.float32)
        output = _rows_like(carried, steps)
        hidden, cell = carried[:0], carried[:0].to(exact)
        transposed = weight.t().contiguous() if is_training else weight.t()
        one = cell.new_ones(1)
        tape = []
        for rows in steps:
            size = rows.stop - rows.start
            hidden, previous_cell = _fit(hidden, size), _fit(cell, size)
            gates = torch.addmm(from_input[rows], hidden, transposed).to(exact)
            admit, forget, emit, transform, candidate = gates.chunk(NUM_GATES, dim=1)
            # tanh(x) = 2 sigmoid(2x) - 1, and on a CPU the sigmoid is several times as fast.
            candidate.add_(candidate)
            gates.sigmoid_()
            candidate.add_(candidate).sub_(one)
            cell = (forget * previous_cell).addcmul_(admit, candidate)
            squashed = (cell + cell).sigmoid_()
            squashed.add_(squashed).sub_(one)
            state = torch.lerp(carried[rows].to(exact), emit * squashed, transform)
            if is_training:
                tape.append((hidden, gates, previous_cell, squashed))
            hidden = output[rows].copy_(state if mask is None else state.mul_(mask[:size]))
        if is_training:
            previous = _rows_like(carried, steps)
            for rows, (hidden, *_) in zip(steps, tape, strict=True):
                previous[rows] = hidden
            kept = (tensor for step in tape for tensor in step[1:])
            ctx.save_for_backward(carried, weight, mask, previous, *kept)
            ctx.steps = steps
        return output

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, output_grad: Tensor) -> tuple[Tensor | None, ...]:
        carried, weight, mask, previous, *tape = ctx.saved_tensors
        hidden_size, exact = carried.shape[1], tape[0].dtype
        gates_grad = _rows_like(carried, ctx.steps, NUM_GATES)
        carried_grad = _rows_like(carried, ctx.steps)
        hidden_grad, cell_grad = carried[:0], carried[:0].to(exact)
        for rows in reversed(ctx.steps):
            squashed, previous_cell, gates = tape.pop(), tape.pop(), tape.pop()
            size = len(gates)
            admit, forget, emit, transform, candidate = gates.chunk(NUM_GATES, dim=1)
            step_grad = torch.empty_like(gates)
            to_admit, to_forget, to_emit, to_transform, to_candidate = step_grad.chunk(NUM_GATES, 1)

            state_grad = (output_grad[rows] + _fit(hidden_grad, size)).to(exact)
            if mask is not None:
                state_grad *= mask[:size]
            lstm_grad = state_grad * transform
            carried_grad[rows] = state_grad - lstm_grad
            torch.mul(state_grad, (emit * squashed).sub_(carried[rows]), out=to_transform)
            torch.mul(lstm_grad, squashed, out=to_emit)
            cell_grad = _through_tanh(lstm_grad.mul_(emit), squashed).add_(_fit(cell_grad, size))
            torch.mul(cell_grad, candidate, out=to_admit)
            torch.mul(cell_grad, previous_cell, out=to_forget)
            _through_tanh.grad_input(cell_grad * admit, candidate, grad_input=to_candidate)
            sigmoid_grad = step_grad[:, : 4 * hidden_size]
            _through_sigmoid(sigmoid_grad, gates[:, : 4 * hidden_size], grad_input=sigmoid_grad)

            hidden_grad = gates_grad[rows].copy_(step_grad) @ weight
            cell_grad *= forget
        return gates_grad, carried_grad, gates_grad.t() @ previous, None, None, None


class HighwayLstmLayer(nn.Module):
    def __init__(self, input_size: int, hidden_size: int, dropout: float, reverse: bool) -> None:
        super().__init__()
        self.reverse = reverse
        self.from_input = nn.Linear(input_size, NUM_GATES * hidden_size)
        self.from_hidden = nn.Linear(hidden_size, NUM_GATES * hidden_size, bias=False)
        self.highway = nn.Linear(input_size, hidden_size, bias=False)
        self.dropout = nn.Dropout(dropout)
        with torch.no_grad():
            for linear in (self.from_input, self.from_hidden, self.highway):
                for block in linear.weight.split(hidden_size):
                    nn.init.orthogonal_(block)
            self.from_input.bias.zero_()
        self.forget_shift: Tensor
        shift = torch.zeros(NUM_GATES, hidden_size).index_fill(0, torch.tensor(1), 1.0)
        self.register_buffer("forget_shift", shift.flatten(), persistent=False)

    def forward(self, inputs: Tensor, packing: Packing) -> Tensor:
        bias = self.from_input.bias + self.forget_shift
        from_input = nn.functional.linear(inputs, self.from_input.weight, bias)
        carried = self.highway(inputs)
        mask = None
        if self.training and self.dropout.p:
            mask = self.dropout(bias.new_ones(packing.step_sizes[0], carried.shape[1]))
        weight = self.from_hidden.weight.to(from_input.dtype)
        steps = _steps(packing.step_sizes, self.reverse)
        with torch.autocast(inputs.device.type, enabled=False):
            return _Recurrence.apply(
                from_input, carried, weight, mask, steps, torch.is_grad_enabled()
            )


@Seq2SeqEncoder.register("highway_lstm")
class HighwayLstm(Seq2SeqEncoder):
    """Layers that take turns in direction, each reading only the layer below."""

    def __init__(
        self, input_size: int, hidden_size: int, num_layers: int, dropout: float = 0.0
    ) -> None:
        super().__init__()
        self._input_size, self._hidden_size = input_size, hidden_size
        self.layers = nn.ModuleList(
            HighwayLstmLayer(
                hidden_size if depth else input_size, hidden_size, dropout, depth % 2 == 1
            )
            for depth in range(num_layers)
        )

    def get_input_dim(self) -> int:
        return self._input_size

    def get_output_dim(self) -> int:
        return self._hidden_size

    def is_bidirectional(self) -> bool:
        """False, since AllenNLP means by it that each half of the output has one direction."""
        return False

    def forward(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        """(num_sequences, longest, input_size) -> (num_sequences, longest, hidden_size)"""
        if mask is None:
            mask = inputs.new_ones(inputs.shape[:2], dtype=torch.bool)
        packing = Packing(mask.sum(dim=1).tolist(), inputs.device)
        states = packing.in_sequence_order(self.packed(packing.packed(inputs[mask]), packing))
        padded = states.new_zeros(*mask.shape, self._hidden_size)
        return padded.masked_scatter(mask[:, :, None], states)

    def packed(self, inputs: Tensor, packing: Packing) -> Tensor:
        """Packed (num_rows, input_size) -> packed (num_rows, hidden_size)."""
        num_rows = len(inputs)
        if self.training:
            # oneDNN compiles a kernel for each new shape, so keep the shapes few.
            inputs = nn.functional.pad(inputs, (0, 0, 0, -num_rows % 128))
        for layer in self.layers:
            inputs = layer(inputs, packing)
        return inputs[:num_rows]
