import gc

from srl_plugin.garbage import rare_collections


def test_the_programs_thresholds_come_back_in_whatever_order_two_loads_end():
    before, first, second = gc.get_threshold(), rare_collections(), rare_collections()
    first.__enter__(), second.__enter__()
    assert gc.get_threshold()[0] > before[0]
    first.__exit__(None, None, None), second.__exit__(None, None, None)
    assert gc.get_threshold() == before
