import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl_plugin import Argument, Predicate
from srl_plugin.annotation.alignment import Alignment


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(1, 3)), min_size=2, max_size=6), st.data())
def test_an_alignment_agrees_with_the_sets_of_words_that_it_stands_for(gaps_and_sizes, data):
    sources, end = [], 0
    for gap, size in gaps_and_sizes:
        sources.append(range(end + gap, end := end + gap + size))
    alignment = Alignment([words.start for words in sources], [words.stop for words in sources])
    for index in range(end + 2):
        over = [word for word, words in enumerate(sources) if index in words]
        assert list(range(*alignment.span_over(index, index + 1))) == over
        assert alignment.covers(index) == bool(over)

    index = data.draw(st.integers(1, len(sources) - 1))
    head = data.draw(st.integers(0, index - 1))
    predicate = Predicate(index, (Argument("ARG0", 0, index, (head,)),))
    mapped = alignment.to_source(predicate)
    assert (mapped.index, mapped.word_indices) == (sources[index][0], list(sources[index]))
    extent = sources[0].start, sources[index - 1].stop
    assert mapped.arguments == (Argument("ARG0", *extent, (sources[head][-1],)),)
    assert alignment.from_source(mapped) == predicate


def test_pieces_join_across_what_is_left_out():
    predicate = Predicate(1, pieces=((1, 2), (3, 4), (6, 7)))
    assert Alignment.of_indices([0, 1, 3, 4]).from_source(predicate).pieces == ((1, 3),)


def test_a_misspelt_field_of_a_predicate_is_refused():
    with pytest.raises(TypeError, match="no field 'sens'"):
        Predicate(0).changed(sens="sell.01")
