"""Names a config's misspelt key by its path, with the keys that are valid there.

AllenNLP gives a traceback, or names only a Python class. Its trainer ignores such a key.
It also looks at the model's and the trainer's keys only once it has read all the data.
"""

import difflib
import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, get_args, get_origin

from allennlp.commands.train import TrainModel
from allennlp.common import FromParams, Lazy, Params, Registrable, from_params
from allennlp.common.checks import ConfigurationError
from allennlp.common.params import with_overrides
from allennlp.training import GradientDescentTrainer

# What AllenNLP builds after it has read the data, and the arguments that it then supplies itself.
_LATE_SECTIONS = ("vocabulary", "model", "trainer")
_SUPPLIED = (
    *("instances", "vocab", "serialization_dir", "ddp_accelerator", "local_rank"),
    *("model", "data_loader", "validation_data_loader", "model_parameters"),
)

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
    parameters = _checked_parameters(constructor, cls, params, extras)
    if issubclass(cls, TrainModel):
        for name in _LATE_SECTIONS:
            if name in parameters and name in params:
                _check_ahead(parameters[name].annotation, params.params[name], name)
    return _stock_create_kwargs(constructor, cls, params, **extras)


def _checked_parameters(
    constructor: Callable[..., Any], cls: type, params: Params, supplied: Iterable[str]
) -> dict[str, inspect.Parameter]:
    """The constructor's parameters, once each key is known to be one of them."""
    parameters = from_params.infer_params(cls, constructor)
    named = {name for name, spec in parameters.items() if spec.kind != spec.VAR_KEYWORD}
    if len(named) == len(parameters) or _reads_no_further_keys(cls):
        unknown = [key for key in params if key not in named]
        check(params.history, unknown, named - {"self", *supplied})
    if hasattr(cls, "check_plain_sections"):
        cls.check_plain_sections(params.params)
    return parameters


def _check_ahead(annotation: Any, value: object, path: str) -> None:
    """Check the keys that building `value` would check, at any depth, and build nothing."""
    annotation = from_params.remove_optional(annotation)
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Lazy:
        _check_ahead(arguments[0], value, path)
    elif origin in (list, dict) and arguments and isinstance(value, origin):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            _check_ahead(arguments[-1], item, f"{path}.{key}")
    elif isinstance(value, dict) and "_pretrained" not in value and _is_plainly_built(annotation):
        params = Params(dict(value), f"{path}.")
        cls, constructor_name = _chosen_class(annotation, params)
        if _is_plainly_built(cls):
            constructor = getattr(cls, constructor_name or "__init__")
            for name, spec in _checked_parameters(constructor, cls, params, _SUPPLIED).items():
                _check_ahead(spec.annotation, value.get(name), f"{path}.{name}")


def _chosen_class(base: Any, params: Params) -> tuple[type, str | None]:
    """Take "type" out of `params`. Gives its class, and the name of any other constructor."""
    if Registrable._registry.get(base) is None:
        return base, None
    has_default = base.default_implementation is not None
    return base.resolve_class_name(params.pop_choice("type", base.list_available(), has_default))


def _is_plainly_built(cls: Any) -> bool:
    """Whether a class's keys are its constructor's arguments. Its own `from_params` may differ."""
    builder = getattr(getattr(cls, "from_params", None), "__func__", None)
    return builder is FromParams.from_params.__func__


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
