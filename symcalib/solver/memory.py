"""Results that are computed once for each object."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])


def remembered(method: Method) -> Method:
    """As `functools.cache`, which would keep the object and its results for ever."""
    name = f"results of {method.__name__}"

    @wraps(method)
    def recall(self: object, *arguments: object) -> Any:
        results = vars(self).setdefault(name, {})
        if arguments not in results:
            results[arguments] = method(self, *arguments)
        return results[arguments]

    return cast(Method, recall)
