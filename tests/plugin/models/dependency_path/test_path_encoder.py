import itertools

import numpy as np
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from srl_plugin.plugin.models.dependency_path.path_encoder import Forest, PathEncoder
from tests.plugin.models.dependency_path.per_pair_paths import last_states, path_to_common_ancestor
from tests.support import dependency_trees


@settings(max_examples=30)
@given(st.lists(dependency_trees(max_words=6), min_size=1, max_size=3))
def test_values_and_gradients_equal_one_lstm_call_per_pair(trees):
    torch.manual_seed(0)
    encoder = PathEncoder(4, 3, 5).double()
    total = sum(map(len, trees))
    words, relations = (
        torch.randn(total, n, dtype=torch.double, requires_grad=True) for n in (4, 3)
    )
    pairs, plain, first = [], [], 0
    for heads in trees:
        for start, other in itertools.product(range(len(heads)), repeat=2):
            pairs.append((first + start, first + other))
            path = [first + word for word in path_to_common_ancestor(heads, start, other)]
            plain.append(last_states(encoder, words, relations, path))
        first += len(heads)
    plain = torch.stack(plain)

    forest, (starts, others) = Forest(trees), np.array(pairs).T
    steps, _ = forest.steps_to_meet(starts, others)
    assert (steps == forest.steps_to_meet(others, starts)[1]).all()
    batched = encoder(words, relations, forest, starts, steps)
    torch.testing.assert_close(batched, plain)
    direction, leaves = torch.randn_like(plain), [words, relations, *encoder.parameters()]
    torch.testing.assert_close(
        torch.autograd.grad(batched, leaves, direction),
        torch.autograd.grad(plain, leaves, direction),
    )
