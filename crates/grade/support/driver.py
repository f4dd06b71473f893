"""Usage: driver.py SOURCE FUNCTION SIZE...

Calls FUNCTION once for each SIZE, and prints the last result as JSON.
"""

# ruff: noqa: S102
# Its purpose is to execute a source among the names that LeetCode supplies.

import json
import os
import sys
from types import ModuleType

# The names that LeetCode supplies. `builtins` comes last, so that `pow` is not `math.pow`.
MODULES = "string re collections heapq bisect copy math random itertools functools operator io sys json typing builtins"


def call_function(path: str, name: str, sizes: list[int]) -> object:
    sys.modules["solution"] = ModuleType("solution")
    namespace = vars(sys.modules["solution"])
    # LeetCode also runs Python 2, whose solutions often differ only by `xrange`.
    namespace.update(__file__=path, xrange=range)
    for module in MODULES.split():
        exec(f"from {module} import *", namespace)
    exec("import " + ", ".join(MODULES.split()), namespace)
    sys.path[0] = os.path.dirname(path)
    sys.argv = [path]
    with open(path, "rb") as source:
        exec(compile(source.read(), path, "exec"), namespace)
    classes = [namespace.get("Solution"), *namespace.values()]
    owner = next((it for it in classes if isinstance(it, type) and hasattr(it, name)), None)
    result = None
    for size in sizes:
        result = (getattr(owner(), name) if owner else namespace[name])(size)
    return result


def main() -> None:
    with os.fdopen(os.dup(1), "w") as output:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        result = call_function(sys.argv[1], sys.argv[2], [int(size) for size in sys.argv[3:]])
        output.write(json.dumps(result, default=lambda value: {"type": type(value).__name__}))


main()
