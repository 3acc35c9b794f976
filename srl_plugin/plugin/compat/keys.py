"""Names a config's misspelt key by its path, with the keys that are valid there.

AllenNLP gives a traceback, or names only a Python class. Its trainer ignores such a key.
"""

import difflib
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from allennlp.common import Params, from_params
from allennlp.common.checks import ConfigurationError
from allennlp.common.params import with_overrides
from allennlp.training import GradientDescentTrainer

_stock_create_kwargs = from_params.create_kwargs
_stock_construct = from_params.pop_and_construct_arg


def unknown_key(path: str, valid: Collection[str], kind: str = "key") -> ConfigurationError:
    """The error for a misspelt key. `path` ends in it: "trainer.num_epoch"."""
    nearest = difflib.get_close_matches(path.rpartition(".")[2], valid, n=1)
    hint = f"; did you mean {nearest[0]}?" if nearest else "."
    choices = ", ".join(sorted(valid)) or "none"
    return ConfigurationError(f"unknown {kind} {path}{hint} The {kind}s there are: {choices}")


def check(prefix: str, keys: Iterable[str], valid: Collection[str]) -> None:
    for key in keys:
        if key not in valid:
            raise unknown_key(prefix + key, valid)


def overridden(config: dict[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Apply overrides as AllenNLP's -o does, in which only the last key of a path may be new."""
    for path in overrides:
        *parents, _ = path.split(".")
        section: Any = config
        for depth, key in enumerate(parents):
            if isinstance(section, list):
                section = {str(number): item for number, item in enumerate(section)}
            if not isinstance(section.get(key), dict | list):
                missing = ".".join(parents[: depth + 1])
                raise ConfigurationError(
                    f"-o sets {path}, and the config has no section {missing}; it has "
                    f'{", ".join(sorted(section))}. Give a new section whole: "{missing}": {{...}}'
                )
            section = section[key]
    try:
        return with_overrides(config, dict(overrides))
    except ValueError as error:
        raise ConfigurationError(f"-o cannot be applied: {error}") from None


def create_kwargs(
    constructor: Callable[..., Any], cls: type, params: Params, **extras: Any
) -> dict[str, Any]:
    parameters = from_params.infer_params(cls, constructor)
    named = {name for name, spec in parameters.items() if spec.kind != spec.VAR_KEYWORD}
    if len(named) == len(parameters) or _reads_no_further_keys(cls):
        unknown = [key for key in params if key not in named]
        check(params.history, unknown, named - {"self", *extras})
    return _stock_create_kwargs(constructor, cls, params, **extras)


def _reads_no_further_keys(cls: type) -> bool:
    """Whether a class ignores its `**kwargs`. Someone else's may read anything from them."""
    return cls is GradientDescentTrainer or cls.__module__.startswith("srl_plugin.")


def pop_and_construct_arg(
    class_name: str, name: str, annotation: Any, default: Any, params: Params, /, **extras: Any
) -> Any:
    given = params.params.get(name)
    try:
        return _stock_construct(class_name, name, annotation, default, params, **extras)
    except TypeError as error:
        if not str(error).startswith(f"Expected {name}"):
            raise
        raise ConfigurationError(f"{params.history}{name} is {given!r}. {error}") from None


def patch() -> None:
    from_params.create_kwargs = create_kwargs
    from_params.pop_and_construct_arg = pop_and_construct_arg
