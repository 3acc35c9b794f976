import gc

import srl_plugin
from srl_plugin.garbage import rare_collections
from tests.support import FIXTURES


def test_the_programs_thresholds_come_back_in_whatever_order_two_loads_end():
    before, first, second = gc.get_threshold(), rare_collections(), rare_collections()
    first.__enter__(), second.__enter__()
    assert gc.get_threshold()[0] > before[0]
    first.__exit__(None, None, None), second.__exit__(None, None, None)
    assert gc.get_threshold() == before


def test_collections_are_rare_while_a_chunk_is_labelled_and_not_afterwards():
    before, labeller = gc.get_threshold(), srl_plugin.load(FIXTURES / "released/export-1.tar.gz")
    [during] = labeller.in_order([labeller.read("Dogs bark.")], lambda _: gc.get_threshold())
    assert during[0] > before[0] and gc.get_threshold() == before
