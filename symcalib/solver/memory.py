"""Results that are computed once for each object."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])

_NEW = object()


def remembered(method: Method) -> Method:
    """As `functools.cache`, which would keep the object and its results for ever."""
    name = f"results of {method.__name__}"

    @wraps(method)
    def recall(self: object, *arguments: object) -> Any:
        results = self.__dict__.get(name) or self.__dict__.setdefault(name, {})
        if (result := results.get(arguments, _NEW)) is _NEW:
            result = results[arguments] = method(self, *arguments)
        return result

    return cast(Method, recall)
