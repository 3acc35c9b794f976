import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import (
    BertWordPieceTokenizer,
    ByteLevelBPETokenizer,
    Tokenizer,
    models,
    pre_tokenizers,
)
from tokenizers.processors import RobertaProcessing

from srl_plugin.joint.word_pieces import Pieces, WordPieces
from srl_plugin.storage import records
from tests.support import FIXTURES

BERT = BertWordPieceTokenizer(str(FIXTURES / "joint/encoder/vocab.txt"))
PIECES = WordPieces(records.parse(BERT.to_str()), window=10)


@given(st.lists(st.lists(st.integers(1, 4), min_size=1, max_size=15), min_size=1, max_size=4))
def test_every_word_is_read_from_a_window_with_context_on_both_sides(sentences):
    split = [Pieces(range(100 * n, 100 * n + sum(s)), s) for n, s in enumerate(sentences, 1)]
    ids, mask, first, last = PIECES.windows(split)
    assert ids.shape[1] <= 10 and mask.flat[first].all() and mask.flat[last].all()
    words = [(p, sum(p.sizes[:n]), size) for p in split for n, size in enumerate(p.sizes)]
    for (pieces, start, size), opening, closing in zip(words, first, last, strict=True):
        assert (ids.flat[opening], ids.flat[closing]) == (
            pieces.ids[start],
            pieces.ids[start + size - 1],
        )
        for step in (-1, 1):
            if 0 <= start + step < len(pieces.ids):
                assert ids.flat[opening + step] == pieces.ids[start + step]


@pytest.mark.parametrize("word", ["\u200b", "\u00ad", " ", "\u0301"])
def test_a_word_that_the_tokenizer_drops_still_has_a_piece(word):
    assert PIECES.of_word(word) == (BERT.token_to_id("[UNK]"),)


def test_special_tokens_in_the_text_are_plain_text():
    assert BERT.token_to_id("[SEP]") not in PIECES.of_word("[SEP]")


def test_curly_quotes_read_as_straight_ones():
    assert PIECES.split(["“", "n’t"]) == PIECES.split(['"', "n't"])


def test_byte_level_pieces_are_those_of_running_text():
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(["so the cats sat"] * 3, special_tokens=["<s>", "</s>", "<unk>"])
    tokenizer.post_processor = RobertaProcessing(("</s>", 1), ("<s>", 0))
    pieces = WordPieces(records.parse(tokenizer.to_str()), window=20)
    windows = pieces.windows([pieces.split(["the", "cats", "napped"])])
    assert windows.ids.tolist() == [tokenizer.encode(" the cats napped").ids]


def test_only_a_new_model_drops_a_first_piece_that_is_blank():
    vocab = [(piece, -1.0) for piece in ("<unk>", "▁", "▁a", "书", "本")]
    tokenizer = Tokenizer(models.Unigram(vocab, unk_id=0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    description = records.parse(tokenizer.to_str())
    old, new = WordPieces(description, 20), WordPieces(description, 20, drops_blank_pieces=True)
    assert old.split(["书本", "a"]) == ([1, 3, 4, 2], [3, 1])
    assert new.split(["书本", "a"]) == ([3, 4, 2], [2, 1])
