"""A Chinese verb with 不 or 得 before its result: 看不懂 and 看得懂 are both the predicate 看懂."""

from srl_plugin.annotation.sentence import Predicate, Sentence

_INFIXES = ("不", "得")
# The results and directions that a predicate takes in. The 了 of 受不了 and the 起 of 买不起 say
# only that something is possible, and make no word with their verb.
_COMPLEMENTS = frozenset(
    "到懂见見清完成住动動开開出进進上下回走掉通透惯慣着著醒饱飽好准準会會倒死断斷破赢贏够夠齐齊全"
)


def with_potential_complement(predicate: Predicate, sentence: Sentence) -> Predicate:
    """The complement becomes a piece of the predicate, and a part of its lemma."""
    words, infix = sentence.words, predicate.index + 1
    at = infix + 1
    if at >= len(words) or words[infix] not in _INFIXES or words[at] not in _COMPLEMENTS:
        return predicate
    # 好不好 is a question, and in 睡得好 the adjective is a modifier.
    is_question = words[predicate.index].startswith(words[at])
    if is_question or any(span.start <= at < span.end for span in predicate.arguments):
        return predicate
    pieces = (predicate.index, infix), (at, at + 1)
    return predicate.changed(pieces=pieces, lemma=predicate.lemma and predicate.lemma + words[at])
