"""Make a part's method a method of the assistant, with its signature, its types and its docstring."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from desktop_agent.store.tables.spaces import Space

P = ParamSpec("P")
R = TypeVar("R")


def delegate(part: str, method: Callable[Concatenate[Any, P], R]) -> Callable[Concatenate[Any, P], R]:
    """`part` names the attribute of the assistant that holds the part."""

    @wraps(method)
    def call(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> R:
        return method(getattr(self, part), *args, **kwargs)

    return call


def in_space(part: str, method: Callable[Concatenate[Any, Space, P], R]) -> Callable[Concatenate[Any, P], R]:
    """Also pass the open space. It is read once, here, so another thread cannot switch it in mid-operation."""

    @wraps(method)
    def call(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> R:
        return method(getattr(self, part), self.switcher.current, *args, **kwargs)

    first, _space, *rest = (signature := inspect.signature(method)).parameters.values()
    vars(call)["__signature__"] = signature.replace(parameters=[first, *rest])
    return call
