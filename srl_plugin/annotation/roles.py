"""PropBank's role names, in their two spellings: A0 and AM-TMP, or ARG0 and ARGM-TMP."""

import re
from functools import lru_cache

VERB = "V"
VERB_CONTINUATION = "C-V"

MODIFIER_MEANINGS = {
    "ARGA": "secondary agent",
    "ARGM-ADJ": "description",
    "ARGM-ADV": "adverbial",
    "ARGM-BNF": "beneficiary",
    "ARGM-CAU": "cause",
    "ARGM-CND": "condition",
    "ARGM-COM": "companion",
    "ARGM-CXN": "construction",
    "ARGM-DIR": "direction",
    "ARGM-DIS": "discourse marker",
    "ARGM-DSP": "direct speech",
    "ARGM-EXT": "extent",
    "ARGM-GOL": "goal",
    "ARGM-LOC": "place",
    "ARGM-LVB": "light verb",
    "ARGM-MNR": "manner",
    "ARGM-MOD": "modal",
    "ARGM-NEG": "negation",
    "ARGM-PNC": "purpose",
    "ARGM-PRD": "secondary predicate",
    "ARGM-PRP": "purpose",
    "ARGM-PRR": "the light verb's true predicate",
    "ARGM-REC": "reciprocal",
    "ARGM-TMP": "time",
    "ARGM-TPC": "topic",
}
# Without one of these, a sentence says something else.
POLARITY_ROLES = frozenset({"ARGM-NEG", "ARGM-MOD"})
# The senses of be, have, do and get in "is walking", "has left", "did not go" and "got fired".
AUXILIARY_SENSES = frozenset({"be.03", "have.01", "do.01", "get.03"})

_NUMBERED = re.compile(r"^((?:[CR]-)*)A(?:RG)?(?=[0-9AM](?:-|$))")
_CORE = re.compile(r"A(RG)?[0-5A]")


@lru_cache(maxsize=4096)
def long_spelling(role: str) -> str:
    return _NUMBERED.sub(r"\1ARG", role)


@lru_cache(maxsize=4096)
def base_role(role: str) -> str:
    """In its long spelling, the role that a C- or R- role continues or refers to."""
    return long_spelling(role).removeprefix("C-").removeprefix("R-")


def short_spelling(role: str) -> str:
    return _NUMBERED.sub(r"\1A", role)


def is_core(role: str) -> bool:
    return _CORE.fullmatch(role) is not None
