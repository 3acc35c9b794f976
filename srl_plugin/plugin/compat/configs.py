"""Reads a training config, with its settings: the hidden fields, such as `encoder_rate::`.

AllenNLP's -o cannot reach those, and Jsonnet passes over one that is misspelt.
"""

import inspect
import json
import os
import re
from collections.abc import Mapping
from typing import Any, Optional

from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.common import params as stock
from allennlp.common.checks import ConfigurationError
from allennlp.common.file_utils import cached_path

from srl_plugin import errors
from srl_plugin.plugin.compat import keys
from srl_plugin.storage import files

# Every config that builds on common.libsonnet has these.
_COMMON_SETTINGS = {"reader", "vectors", "words"}
SHIPPED_SETTINGS = _COMMON_SETTINGS | set(
    "format lexicon archive encoder encoder_rate head_rate mixing_rate frozen".split()
)
_SETTING = re.compile(r"(\w+)\+?::")
_IS_READ = "this setting is read"
# AllenNLP takes these out of a config before it builds the rest.
_KEYS_OF_THE_COMMAND = ("distributed", "evaluation", "include_in_archive")
_SEEDS = ("random_seed", "numpy_seed", "pytorch_seed")
_TOP_LEVEL_KEYS = {
    *inspect.signature(TrainModel.from_partial_objects).parameters,
    *_KEYS_OF_THE_COMMAND,
    *_SEEDS,
} - {"serialization_dir", "local_rank", "ddp_accelerator"}

_stock_from_file = Params.from_file.__func__


class _Jsonnet:
    """A config file, and the settings that -o puts on top of it."""

    def __init__(self, path: str, variables: Mapping[str, str]) -> None:
        self.path, self._variables = path, variables
        # Jsonnet itself cannot read a byte order mark.
        self.text = self._source = files.whole_text(path)
        self.settings: list[str] = self._value_of(
            f"local config = ({self.text}\n);"
            "if std.type(config) != 'object' then [] else "
            "std.setDiff(std.objectFieldsAll(config), std.objectFields(config))"
        )

    def set(self, path: str, value: object) -> None:
        """Override a setting. The path may lead into one, as "reader.parser" does."""
        first, *others = map(json.dumps, path.split("."))
        text, plus = json.dumps(value), ""
        for key in reversed(others):
            text, plus = f"{{{key}{plus}: {text}}}", "+"
        self._source = f"({self._source}\n) + {{{first}{plus}:: {text}}}"

    def evaluated(self) -> dict[str, Any]:
        return self._value_of(self._source)

    def reads(self, setting: str) -> bool:
        try:
            self._value_of(f"({self._source}\n) + {{{json.dumps(setting)}:: error '{_IS_READ}'}}")
        except ConfigurationError as error:
            if _IS_READ not in str(error):
                raise
            return True
        return False

    def _value_of(self, source: str) -> Any:
        try:
            return json.loads(stock.evaluate_snippet(self.path, source, ext_vars=self._variables))
        except RuntimeError as error:
            raise _plain(error) from None


def _plain(error: RuntimeError) -> ConfigurationError:
    if unset := re.search(r"undefined external variable: (\w+)", str(error)):
        return ConfigurationError(f"the config needs the environment variable {unset[1]}")
    # The cause comes first, and then its place. The rest is a stack.
    cause_and_place = " ".join(" ".join(str(error).splitlines()[:2]).split())
    return ConfigurationError(f"the config cannot be read: {cause_and_place}")


def from_file(
    cls: type[Params],
    params_file: str | os.PathLike[str],
    params_overrides: str | Mapping[str, Any] = "",
    ext_vars: Optional[Mapping[str, str]] = None,
) -> Params:
    path = os.fspath(params_file) if os.path.isfile(params_file) else cached_path(params_file)
    # Without the library, AllenNLP reads a config as plain JSON.
    if stock.evaluate_snippet.__module__ == stock.__name__:
        return _plain_json(cls, path, params_overrides)
    variables = {**stock._environment_variables(), **(ext_vars or {})}
    overrides = parsed_overrides(params_overrides, variables)
    config = _Jsonnet(path, variables)
    if not _COMMON_SETTINGS.issubset(config.settings):
        return cls(keys.overridden(config.evaluated(), overrides))

    settings = set(config.settings) - _TOP_LEVEL_KEYS
    set_paths = [key for key in overrides if key.partition(".")[0] in settings]
    for key in set_paths:
        config.set(key, overrides.pop(key))
    evaluated = keys.overridden(config.evaluated(), overrides)
    _check_settings(config, {key.partition(".")[0] for key in set_paths})
    if "type" not in evaluated:
        keys.check("", evaluated, {*_TOP_LEVEL_KEYS, *config.settings})
    return cls(evaluated)


def parsed_overrides(
    overrides: str | Mapping[str, Any], variables: Optional[Mapping[str, str]] = None
) -> dict[str, Any]:
    if not overrides:
        return {}
    try:
        text = overrides if isinstance(overrides, str) else json.dumps(overrides)
        parsed = stock.parse_overrides(text, variables)
    except (RuntimeError, ValueError) as error:
        raise ConfigurationError(f"--overrides is no valid JSON: {str(error).strip()}") from None
    if not isinstance(parsed, dict):
        raise ConfigurationError('--overrides takes an object, such as {"trainer.num_epochs": 2}')
    return parsed


def _plain_json(cls: type[Params], path: str, overrides: str | Mapping[str, Any]) -> Params:
    try:
        return _stock_from_file(cls, path, overrides)
    except json.JSONDecodeError:
        raise ConfigurationError(f"{path} needs Jsonnet; run: pip install jsonnet") from None


def _check_settings(config: _Jsonnet, overridden: set[str]) -> None:
    """Report the user's settings that nothing reads. A shipped config may have such ones."""
    path, text = config.path, config.text
    given = {*_SETTING.findall(text), *overridden}
    # Two colons can also take an ordinary key out.
    for name in sorted(set(config.settings) - _TOP_LEVEL_KEYS):
        is_shipped = name in SHIPPED_SETTINGS
        # A field of the user's own may be read only on a branch that is not taken.
        is_excused = name not in given if is_shipped else re.search(rf"\.{re.escape(name)}\b", text)
        if is_excused or config.reads(name):
            continue
        if not is_shipped:
            raise keys.unknown_key(name, list(filter(config.reads, config.settings)), "setting")
        if name in overridden:
            raise ConfigurationError(f"-o sets {name}, which {path} does not use")
        errors.warn(f"{path} sets {name}, and does not use it")


def patch() -> None:
    Params.from_file = classmethod(from_file)
