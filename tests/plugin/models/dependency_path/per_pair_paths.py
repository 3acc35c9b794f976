"""The plain version of `PathEncoder`: one walk and two LSTM calls for each path."""

import torch

from srl_plugin.annotation.trees import path_to_root


def path_to_common_ancestor(heads, start, other):
    above_other, path = set(path_to_root(heads, other)), []
    for word in path_to_root(heads, start):
        path.append(word)
        if word in above_other:
            break
    return path


def last_states(encoder, words, relations, path):
    over_words, _ = encoder.over_words.lstm(words[path])
    over_relations, _ = encoder.over_relations.lstm(relations[path])
    return torch.cat([over_words[-1], over_relations[-1]])
