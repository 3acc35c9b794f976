"""Whether a sentence says that something does not happen, and with which modal it says so."""

import re

from srl_plugin.annotation.sentence import Argument
from srl_plugin.events.clause import Clause
from srl_plugin.senses.word_classes import NOUN, annotated_class

_NEGATIVE_ADVERBIAL = re.compile(
    r"(?:never|no (?:longer|more)(?! than)|neither|nor|at no \w+)\b|nowhere\Z"
)
_NEGATIVE_SUBJECT = re.compile(
    r"(?:no|nobody|noone|none|nothing|neither|not (?:one|a single))\b"
    r"(?![.-](?!one)| (?:(?:less|fewer|more|other) than|but|except)\b)"
    r"|[没沒]有?(?:人|谁|誰|任何|一[个個])|[无無]人(?![机機车車驾駕区區岛島])"
)
_NOT = ("not", "n't", "nt")
# "Not only paid" says that it was paid.
_ADDITIVE = ("only", "just", "merely")
_CHINESE_NEGATION = re.compile(r"[不没沒未别別无無勿非甭]")
_CHINESE_NEGATIVE_ADVERBIAL = re.compile(
    r"(?:[从從][来來]?|[绝絕]|毫|[并並]|尚|永|再也)?(?:不|未|[没沒]有?)[再曾能会會可必用应應该該敢太]?"
    r"|[无無][法需须須]"
)
# Two negations that make an affirmation, and "not only".
_CHINESE_AFFIRMATION = re.compile("不得不|不能不|不由得|不禁|不但|不[仅僅]")
# The "or not" of a question, as in 来不来.
_CHINESE_OR_NOT = re.compile(r"(.)[不没沒]\1")
# These say "not have" in one word.
NEGATIVE_VERBS = dict.fromkeys(("没有", "沒有", "没", "沒"), "有")

_MODAL_LEMMAS = {
    **dict.fromkeys(("'ll", "ll", "wo"), "will"),
    **dict.fromkeys(("'d", "d"), "would"),
    **dict.fromkeys(("going", "gon", "gonna"), "go"),
    **dict.fromkeys(("has", "had", "having", "'ve"), "have"),
    **dict.fromkeys(("needs", "needed"), "need"),
    "ca": "can",
    "sha": "shall",
    "used": "use",
}


def is_negated(clause: Clause) -> bool:
    if clause.is_chinese:
        return _chinese_negations(clause) % 2 == 1
    adverbials = clause.spans("ARGM-TMP", "ARGM-ADV", "ARGM-DIS", "ARGM-LOC")
    return (
        any(not _is_additive(clause, span) for span in clause.spans("ARGM-NEG"))
        or any(_NEGATIVE_ADVERBIAL.match(" ".join(clause.words_of(span))) for span in adverbials)
        or _has_negative_subject(clause)
        or _has_negative_neighbour(clause)
    )


def modal_of(clause: Clause) -> str | None:
    modals = [" ".join(clause.words_of(span)) for span in clause.spans("ARGM-MOD")]
    if clause.is_chinese:
        modals = [modal.replace(" ", "") for modal in modals]
    return " ".join(_MODAL_LEMMAS.get(modal, modal) for modal in modals) or None


def _is_additive(clause: Clause, negation: Argument) -> bool:
    return (
        clause.word_at(negation.start) == "not" and clause.word_at(negation.start + 1) in _ADDITIVE
    )


def _has_negative_subject(clause: Clause) -> bool:
    subjects = [span for span in clause.spans("ARG0", "ARG1", "ARG2") if span.end <= clause.index]
    texts = (clause.text_of(span.start, span.end).lower() for span in subjects)
    # In "nobody who paid" and "nothing to pay", the negation is of another clause.
    if clause.references or any(clause.word_at(span.end) == "to" for span in subjects):
        return False
    return any(map(_NEGATIVE_SUBJECT.match, texts))


def _has_negative_neighbour(clause: Clause) -> bool:
    """Whether a word beside it negates it, whatever its role: "no respect", "without paying"."""
    before, word, after, next_after = (clause.word_at(clause.index + step) for step in range(-1, 3))
    if before == "without":
        return word.endswith("ing")
    if before == "no":
        return annotated_class(clause.sentence, clause.predicate) == NOUN
    is_negated_copula = clause.is_copula and after in _NOT and next_after not in _ADDITIVE
    return before in (*_NOT, "never") or is_negated_copula


def _chinese_negations(clause: Clause) -> int:
    """How many negations it has, of which two cancel out."""
    count = (clause.lemma in NEGATIVE_VERBS) + _has_negative_subject(clause)
    spans = clause.spans("ARGM-NEG", "ARGM-MOD", "ARGM-ADV", "ARGM-TMP")
    for span in spans:
        text = clause.text_of(span.start, span.end)
        around = "".join(clause.sentence.words[max(span.start - 1, 0) : span.end + 1])
        if _CHINESE_AFFIRMATION.search(text) or any(map(_CHINESE_OR_NOT.search, (text, around))):
            continue
        is_negation = span in clause.spans("ARGM-NEG") and _CHINESE_NEGATION.search(text)
        count += bool(is_negation or _CHINESE_NEGATIVE_ADVERBIAL.fullmatch(text))
    return count
