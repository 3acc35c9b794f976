"""PropBank's role names, in their two spellings: A0 and AM-TMP, or ARG0 and ARGM-TMP."""

import re
from functools import lru_cache

VERB = "V"
VERB_CONTINUATION = "C-V"

_NUMBERED = re.compile(r"^((?:[CR]-)*)A(?:RG)?(?=[0-9AM](?:-|$))")
_CORE = re.compile(r"A(RG)?[0-5A]")


@lru_cache(maxsize=4096)
def long_spelling(role: str) -> str:
    return _NUMBERED.sub(r"\1ARG", role)


def short_spelling(role: str) -> str:
    return _NUMBERED.sub(r"\1A", role)


def is_core(role: str) -> bool:
    return _CORE.fullmatch(role) is not None
