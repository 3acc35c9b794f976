import json
import random

import pytest

import srl_plugin
from srl_plugin import formats
from srl_plugin.editor.session import Session
from srl_plugin.errors import SrlError
from tests.support import spans_of


class Tab:
    """Sends a session what a page would, and reads the result from the saved file."""

    def __init__(self, path, model=None):
        self.path, self.session = path, Session(str(path), model)
        self.view = self.session.go({})

    def edit(self, kind, row=0, **fields):
        self.view = self.session.edit({**self.view, "kind": kind, "row": row, **fields})
        self.session.save({})
        self.sentence = list(formats.read(self.path, "srl_jsonl"))[self.view["number"]]
        return self.sentence.predicates[row] if row < len(self.sentence.predicates) else None

    def choices(self, kind, row=0):
        choices = self.session.choices({**self.view, "kind": kind, "row": row})["choices"]
        return {choice["name"]: choice["meaning"] for choice in choices if choice["is_likely"]}


def test_a_changed_role_takes_its_own_meaning_and_element(labelled):
    tab = Tab(labelled("Ana sold her bike to Tom."))
    assert tab.choices("role")["ARG2"] == "buyer" and "ARG5" not in tab.choices("role")
    bike = tab.edit("span", span=2, role="ARG2", start=2, end=4).arguments[1]
    assert (bike.role, bike.meaning, bike.element, bike.score) == ("ARG2", "buyer", "Buyer", None)
    assert bike.entities == ((3, 4),)
    bike = tab.edit("span", span=2, role="DOSE", start=2, end=4).arguments[1]
    assert (bike.role, bike.meaning, bike.element) == ("DOSE", None, None)


def test_a_moved_span_keeps_what_still_lies_in_it_and_its_neighbours_give_way(labelled):
    tab = Tab(labelled("Ana sold apples and pears to Tom."))
    goods = tab.edit("span", span=2, role="ARG1", start=4, end=5).arguments[1]
    assert (goods.entities, goods.heads, goods.meaning) == (((4, 5),), (), "thing sold")
    sold = tab.edit("span", span=2, role="ARG1", start=2, end=6)
    assert spans_of(sold) == [("ARG0", 0, 1), ("ARG1", 2, 6), ("ARG2", 6, 7)]
    assert tab.edit("span", span=2, role="ARG1", start=3, end=4).arguments[1].entities is None
    with pytest.raises(SrlError, match="cannot cover its own predicate"):
        tab.edit("span", span=1, role="ARG0", start=0, end=3)


def test_a_new_sense_brings_its_meanings_its_frame_and_only_its_roles(labelled):
    tab = Tab(labelled("Germany bombed London."))
    assert tab.choices("sense")["bomb.02"] == "to fail"
    assert "ARG0 Assailant" in tab.choices("frame")["Attack"]
    bombed = tab.edit("sense", value="bomb.02")
    assert (bombed.frame, bombed.sense_score) == ("Success_or_failure", None)
    assert bombed.arguments
    for span in bombed.arguments:
        assert span.role != "ARG0" and span.element not in ("Assailant", "Victim")
        assert span.meaning in ("entity failing", "task, test")
    unframed = tab.edit("frame", value="none")
    assert unframed.frame == "none" and not any(span.element for span in unframed.arguments)


def test_a_sense_and_its_particle_come_and_go_together(labelled):
    tab = Tab(labelled("They called the strike off."))
    called = tab.edit("sense", value="call.01")
    assert called.pieces == ((1, 2),)
    assert tab.edit("sense", value="call_off.06").pieces == ((1, 2), (4, 5))
    assert tab.edit("span", span=1).sense.startswith("call.")
    assert tab.edit("span", role="C-V", start=4, end=5).sense == "call_off.06"


def test_status_negation_and_source_agree(labelled):
    tab = Tab(labelled("Ana never paid."))
    paid = tab.edit("span", span=2)
    assert (paid.status, paid.negated) == ("happened", False)
    assert tab.edit("negated", value=True).status == "did_not_happen"
    assert tab.edit("status", value="future").negated
    assert tab.edit("status", value="happened").negated is False
    assert tab.edit("source", value="the police").source_elsewhere
    assert not tab.edit("source", value="Ana").source_elsewhere
    assert tab.edit("source", value="").source is None


def test_a_new_predicate_gets_the_models_proposal(write):
    path = write("bare.jsonl", '{"words": ["Ana", "sold", "her", "bike"]}')
    tab = Tab(path)
    sold = tab.edit("add_predicate", start=1, end=2)
    assert (sold.sense, sold.frame, sold.status) == ("sell.01", "Commerce_sell", "happened")
    assert spans_of(sold) == [("ARG0", 0, 1), ("ARG1", 2, 4)]
    with pytest.raises(SrlError, match="already"):
        tab.edit("add_predicate", start=1, end=2)
    assert tab.edit("delete_predicate") is None


def test_a_wrongly_joined_chinese_word_is_split_for_a_predicate_and_an_edge(write):
    verb = {"description": "[ARG0: 张三买书] [V: 回家]"}
    tab = Tab(write("zh.jsonl", json.dumps({"words": ["张三买书", "回家"], "verbs": [verb]})))
    tab.edit("split", word=0, length=2)
    assert spans_of(tab.edit("split", word=1, length=1)) == [("ARG0", 0, 3)]
    assert spans_of(tab.edit("span", span=1, role="ARG0", start=0, end=1)) == [("ARG0", 0, 1)]
    bought = tab.edit("add_predicate", start=1, end=2)
    assert tab.sentence.words == ("张三", "买", "书", "回家")
    assert (bought.lemma, spans_of(bought)) == ("买", [("ARG0", 0, 1), ("ARG1", 2, 3)])
    tab.edit("split", word=3, length=1)
    assert tab.edit("span", row=1, span=0, role="V", start=3, end=4).lemma == "回"


def test_a_frame_parsers_file_gets_that_model_and_its_elements_follow_the_frame(labelled):
    tab = Tab(labelled("Ana sold her bike.", model=srl_plugin.load("frames")))
    assert "Seller" in tab.choices("sense")["Commerce_sell"]
    goods = tab.edit("span", span=2, role="Buyer", start=1, end=4).arguments[1]
    assert (goods.element, goods.start) == ("Buyer", 1) and goods.core_number is not None
    given = tab.edit("sense", value="Giving")
    assert (given.frame, given.next_senses, given.lexical_unit) == ("Giving", (), "sell.v")
    assert given.arguments[0].role == given.arguments[0].element == "Donor"
    assert {span.role for span in given.arguments} <= tab.choices("role").keys()


@pytest.mark.filterwarnings("error::srl_plugin.errors.SrlWarning")
@pytest.mark.parametrize("model", [None, "frames"])
def test_any_edits_leave_a_valid_file_and_undoing_them_gives_its_bytes_back(labelled, model):
    texts = ["Police said that the driver, who had not paid, ran off with the money."]
    texts += [] if model else ["由于缺乏资金，他昨天没有把那本书交给张三。"]
    path = labelled(*texts, model=srl_plugin.load(model))
    original, tab, rng = path.read_bytes(), Tab(path), random.Random(0)
    for number in range(len(texts)):
        tab.view = first = tab.session.go({"number": number})
        refusals = 0
        for _ in range(80):
            row = rng.randrange(len(tab.view["predicates"]))
            spans, start = tab.view["predicates"][row]["spans"], rng.randrange(len(first["words"]))
            words = {"start": start, "end": start + rng.choice([1, 1, 2, 4])}
            span, field = rng.randrange(len(spans)), rng.choice(["sense", "frame", "status"])
            field = "sense" if model else field
            kind, fields = rng.choice(
                [
                    ("span", {"role": rng.choice([*tab.choices("role", row)]), **words}),
                    ("span", {"span": span, "role": spans[span]["role"], **words}),
                    ("span", {"span": span}),
                    (field, {"value": rng.choice([*tab.choices(field, row)] or [""])}),
                    ("add_predicate", words),
                    ("split", {"word": start, "length": 1}),
                ]
            )
            try:
                tab.edit(kind, row, **fields)
            except SrlError as error:
                assert "disagree" not in str(error) and str(path) not in str(error)
                refusals += 1
        assert refusals < 40
        tab.edit("restore", to=first["version"])
    assert path.read_bytes() == original
