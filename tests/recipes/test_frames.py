import shutil

import srl_plugin
from recipes.frames.__main__ import main
from tests.recipes import tiny


def test_the_recipe_makes_a_frame_parser_from_a_model_of_roles(
    framenet, run_recipe, exported, tmp_path
):
    inputs = ["--framenet", framenet, "--start", exported()]
    overrides = {"exemplars": tiny.CONTINUED, "full_text": tiny.CONTINUED}
    stages = ["calibration", "exemplars", "export", "full_text"]
    assert run_recipe(main, *inputs, overrides=overrides) == stages
    label = srl_plugin.load(tmp_path / "model.tar.gz")
    [target] = label({"words": ["Tom", "sold", "it"], "predicates": [1]}).verbs
    assert (target.lexical_unit, target.frame) == ("sell.v", "Commerce_sell")
    assert run_recipe(main, *inputs, overrides=overrides) == []

    inputs[-1] = shutil.copy(tmp_path / "model.tar.gz", tmp_path / "parser.tar.gz")
    assert run_recipe(main, *inputs, overrides=overrides) == stages
