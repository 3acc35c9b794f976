"""A jieba tokenizer that nothing outside this package can change."""

import sys
import warnings
from functools import cache
from importlib import util
from typing import Any

from srl_plugin.errors import SetupError

_NAME = "_srl_plugin_jieba"


@cache
def shared_tokenizer() -> Any:
    """A tokenizer from a fresh import, since jieba keeps a program's deleted words in a global."""
    installed = util.find_spec("jieba")
    spec = installed and util.spec_from_file_location(_NAME, installed.origin)
    if spec is None or spec.loader is None:
        raise SetupError("Chinese needs jieba; run: pip install jieba")
    jieba = sys.modules[_NAME] = util.module_from_spec(spec)
    # jieba imports a deprecated module, which is nothing that a user can act on.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        spec.loader.exec_module(jieba)
    # Left to load its dictionary, a tokenizer trusts a cache in the shared temporary folder.
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer
