"""The worker behind python:FILE.py. It is compiled into skerry as text and run by python3 -c.

Arguments: the file, the function, then "name<TAB>int|float<TAB>word..." for each named variable.
"""

import importlib.util
import inspect
import os
import sys
import traceback
from typing import Any, Callable, Dict, List

CANNOT_LOAD = 78  # python.cpp turns this exit code into a refusal
Caller = Callable[[List[float]], Any]


def load(file: str, name: str) -> Any:
    sys.path.insert(0, os.path.dirname(os.path.abspath(file)))
    spec = importlib.util.spec_from_file_location("__objective__", file)
    if spec is None or spec.loader is None:
        raise ImportError(f"{file} does not end in .py")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    if not callable(getattr(module, name, None)):
        raise ImportError(f"{file} has no function {name}; name one as python:{file}:FUNCTION")
    return getattr(module, name)


def converter(kind: str, words: List[str]) -> Callable[[float], Any]:
    if words:
        return lambda value: words[int(value)]
    return int if kind == "int" else float


def caller(function: Any, variables: List[str]) -> Caller:
    """Passes the variables by name if the function takes their names, or else as one sequence."""
    fields = [variable.split("\t") for variable in variables]
    converters: Dict[str, Any] = {name: converter(kind, words) for name, kind, *words in fields}
    signature = inspect.signature(function)
    try:
        signature.bind(**converters)
        by_name = bool(converters)
    except TypeError:
        by_name = False
    if by_name:
        return lambda x: function(**{n: read(v) for (n, read), v in zip(converters.items(), x)})
    try:
        signature.bind([])
    except TypeError:
        names = f", or the variables {', '.join(converters)}" if converters else ""
        raise TypeError(f"the function takes {signature}; it must take one point{names}") from None
    sequence = sys.modules["numpy"].array if "numpy" in sys.modules else list
    return lambda x: function(sequence(x))


def as_text(result: Any) -> str:
    if isinstance(result, str) or not hasattr(result, "__len__") or getattr(result, "ndim", 1) == 0:
        return repr(float(result))
    return " ".join(map(as_text, result))


def explain(error: BaseException) -> str:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename[0] != "<"]
    place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    return " ".join(f"{type(error).__name__}: {error}{place}".split())


def main() -> int:
    # The function keeps its standard streams, but neither leads to the points or the answers.
    points, answers = os.fdopen(os.dup(0)), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    file, name, *variables = sys.argv[1:]
    sys.argv = [file]
    try:
        call = caller(load(file, name), variables)
    except Exception as error:
        print("\n" + explain(error), file=sys.stderr)
        return CANNOT_LOAD
    with os.fdopen(answers, "w", buffering=1, errors="backslashreplace") as out:
        for line in points:
            try:
                result = call(list(map(float, line.split())))
                text = "" if result is None else as_text(result)
            except Exception as error:
                text = "nan " + explain(error)
            out.write((text or "nan the function returned nothing") + "\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
