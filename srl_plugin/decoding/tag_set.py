"""The tags of a model, numbered so that decoding can work on roles."""

from collections.abc import Iterable

from srl_plugin.annotation.roles import (
    POLARITY_ROLES,
    VERB,
    VERB_CONTINUATION,
    is_core,
    long_spelling,
)

OUTSIDE, VERB_ROLE, VERB_CONTINUATION_ROLE = 0, 1, 2


# Among the tags: O, every role's B-, every role's I-, and the four of V and C-V.
OUTSIDE_TAG, BEGIN_TAGS, INSIDE_TAGS = 0, slice(1, None, 2), slice(2, None, 2)
VERB_TAGS = slice(1, 5)


def inside_tag(role: int) -> int:
    """The role's I-, which for "outside" is O."""
    return 2 * role


def opening_tag(role: int, is_stray: bool) -> int:
    """The first tag of a span: B-, or else I- where that is stray."""
    return 2 * role if is_stray else 2 * role - 1


def role_of(tag: int) -> int:
    return (tag + 1) // 2


class TagSet:
    """Numbers a model's roles and their BIO tags.

    Role 0 is "outside". Tag 0 is O, tag 2r - 1 is B- of role r, and tag 2r is its I-.
    """

    def __init__(self, roles: Iterable[str]) -> None:
        self.roles = ["", *dict.fromkeys([VERB, VERB_CONTINUATION, *roles])]
        self.tags = ["O", *(prefix + role for role in self.roles[1:] for prefix in ("B-", "I-"))]
        self.tag_ids = {tag: number for number, tag in enumerate(self.tags)}
        # Whether the confidence may drop a span of each role.
        uncut = {VERB, VERB_CONTINUATION, *POLARITY_ROLES}
        self.can_cut = [long_spelling(role) not in uncut for role in self.roles]

        # Sets of roles are bit masks. Both spellings of a role share a bit, and a C- or R- role
        # whose base is no role of the model gets a bit that nothing sets.
        bits: dict[str, int] = {}

        def bit(role: str) -> int:
            return bits.setdefault(long_spelling(role), 1 << len(bits))

        self.role_bit = [bit(role) for role in self.roles]
        self.core_bit = [bit(role) if is_core(role) else 0 for role in self.roles]
        self.continued_bit = [bit(role[2:]) if role[:2] == "C-" else 0 for role in self.roles]
        self.referenced_bit = [bit(role[2:]) if role[:2] == "R-" else 0 for role in self.roles]

    def __len__(self) -> int:
        return len(self.tags)
