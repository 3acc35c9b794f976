import numpy as np
import pytest

from srl_plugin.joint.blueprint import Labels
from srl_plugin.joint.frame_links import NO_FRAME, FrameLinks
from tests.support import predicate

LINKS = FrameLinks(
    Labels(
        roles=["ARG0", "ARG1"],
        senses=[],
        units=[],
        forms=[],
        elements=[],
        language="zh",
        is_complete=True,
        frame_counts=[("打", "Cause_harm", 3), ("打", NO_FRAME, 1)],
        role_elements=[
            ("", "Cause_harm", "ARG0", "Agent"),
            ("", "Cause_harm", "ARG1", "Victim"),
            ("打", "Cause_harm", "ARG1", "Body_part"),
        ],
    )
)


def framed(logits, score):
    hit = predicate(1, ("ARG0", 0, 1), ("ARG1", 2, 3), lemma="打", pos="verb", score=score)
    options = LINKS.options(hit, ["他", "打", "手心"])
    return LINKS.with_frame(hit, options, np.log(logits))


def test_with_no_senses_an_element_is_its_roles_meaning():
    hit = framed([0.9, 0.1], score=0.9)
    assert (hit.frame, hit.frame_score) == ("Cause_harm", pytest.approx(0.9))
    assert [(role.element, role.meaning) for role in hit.arguments] == [
        ("Agent", "agent"),
        ("Body_part", "body part"),
    ]


def test_a_found_predicate_has_no_frame_where_none_fits():
    hit = framed([0.1, 0.9], score=0.9)
    assert (hit.frame, hit.arguments[0].element, hit.arguments[0].meaning) == (None, None, None)


def test_a_given_predicate_gets_its_best_frame_with_its_true_probability():
    hit = framed([0.1, 0.9], score=1)
    assert (hit.frame, hit.frame_score) == ("Cause_harm", pytest.approx(0.1))
