"""What the gate is shown of a function's arguments and output."""

import copy
import inspect
import json
import math

from ._http import JsonObject


def check_plain(value: object, name: str) -> None:
    """A request could not show anything else, and `json` would turn a key such as 1 into text."""
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        for key, inner in value.items():
            check_plain(inner, key)
    elif isinstance(value, list | tuple):
        for inner in value:
            check_plain(inner, name)
    elif not (isinstance(value, str | int | None) or (isinstance(value, float) and math.isfinite(value))):
        raise TypeError(f'A tool\'s input must be plain JSON, and "{name}" is not.')


def snapshot(given: JsonObject) -> dict[str, object]:
    """A copy that the caller cannot change during the wait."""
    values = dict(given)
    check_plain(values, "input")
    return copy.deepcopy(values)


def input_of(arguments: inspect.BoundArguments) -> dict[str, object]:
    """Each argument by its name, defaults included. It swaps them for copies, which stay as shown."""
    arguments.apply_defaults()
    shown: dict[str, object] = {}
    for place, (name, parameter) in enumerate(arguments.signature.parameters.items()):
        if place == 0 and name in ("self", "cls"):
            continue
        value = snapshot({name: arguments.arguments[name]})[name]
        arguments.arguments[name] = value
        named = (
            value if parameter.kind is parameter.VAR_KEYWORD and isinstance(value, dict) else {name: value}
        )
        if not shown.keys().isdisjoint(named):
            raise TypeError("A keyword has the name of another parameter, so a request could not show both.")
        shown.update(named)
    return shown


def describe(output: object) -> str:
    """The call has run, so an output that cannot be described must not turn it into a failure."""
    try:
        return output if isinstance(output, str) else json.dumps(output, ensure_ascii=False, default=str)
    except (TypeError, ValueError, RecursionError) as error:
        return f"[the output could not be recorded: {error}]"
