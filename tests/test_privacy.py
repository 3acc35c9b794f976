import marshal
import os
import subprocess
import sys

from tests.support import ROOT


def run_python(code, **variables):
    hidden = ("ORT_", "XDG_")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(hidden)}
    command = [sys.executable, "-c", f"import sys; sys.modules.update(torch=None)\n{code}"]
    return subprocess.check_output(command, env={**inherited, **variables}, text=True, cwd=ROOT)


def test_labelling_writes_nothing_under_home_or_the_temporary_folder(tmp_path):
    code = """
import srl_plugin
from srl_plugin import language
print(srl_plugin.load()("Ana sold her bike.").verbs[0].verb)
print(len(list(language.named("zh").split("他喜欢音乐"))))
"""
    assert run_python(code, HOME=str(tmp_path), TMPDIR=str(tmp_path)) == "sold\n3\n"
    assert not list(tmp_path.iterdir())


def test_the_users_own_choice_of_telemetry_stands():
    code = "import os, srl_plugin; print(os.environ['ORT_DISABLE_TELEMETRY'])"
    assert run_python(code, ORT_DISABLE_TELEMETRY="0") == "0\n"


def test_chinese_words_depend_on_no_cache_and_on_no_other_user_of_jieba(tmp_path):
    text = "他喜欢音乐"
    planted = {text[:end]: 0 for end in range(1, len(text))} | {text: 1000}
    (tmp_path / "jieba.cache").write_bytes(marshal.dumps((planted, 1000)))
    code = f"""
import jieba
from srl_plugin import language
jieba.add_word({text!a})
print(len(jieba.lcut({text!a})), len(list(language.named("zh").split({text!a}))))
"""
    assert run_python(code, TMPDIR=str(tmp_path)) == "1 3\n"


def test_a_word_that_the_program_deletes_from_jieba_is_still_found():
    # This name is in no dictionary, and only jieba's model of unknown words joins it.
    text, name = "他来到了网易杭研大厦", "杭研"
    code = f"""
import jieba.finalseg
from srl_plugin import language
jieba.finalseg.add_force_split({name!a})  # As del_word does, after loading a dictionary.
print({name!a} in jieba.finalseg.cut({name!a}), {name!a} in language.named("zh").split({text!a}))
"""
    assert run_python(code) == "False True\n"
