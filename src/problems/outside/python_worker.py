"""The worker behind python:FILE.py. It is compiled into skerry as text and run by python3 -c.

Arguments: the file, the function, the responses' names with a tab before each, and then
"name<TAB>int|float<TAB>word..." for each named variable.
It says "ready" once the file is loaded. A batch then comes as doubles (its size, the dimension and
the points), and each point's answer leaves as a line, as any worker's does.
"""

import importlib.util
import inspect
import os
import sys
import time
import traceback
from array import array
from typing import Any, BinaryIO, Callable, Dict, List, Sequence

CANNOT_LOAD = 78  # worker.cpp turns this exit code into a refusal
HOLD_SECONDS = 1e-3  # quicker answers leave together; a slower one must stop the time-out's clock
AS_SCRIPT = "__mp_main__"  # the name under which multiprocessing loads a script by its path
Caller = Callable[[Sequence[float]], Any]


def module_name(path: str) -> str:
    """The name by which the processes of a pool can find the file's functions again."""
    stem = os.path.splitext(os.path.basename(path))[0]
    found = None if "." in stem or stem in sys.modules else importlib.util.find_spec(stem)
    return stem if found and found.origin == path else AS_SCRIPT


def load(file: str, name: str) -> Any:
    folder = os.path.realpath(os.path.dirname(file))
    path = os.path.join(folder, os.path.basename(file))
    sys.path.insert(0, folder)
    spec = importlib.util.spec_from_file_location(module_name(path), path)
    if spec is None or spec.loader is None:
        raise ImportError(f"{file} does not end in .py")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    if spec.name == AS_SCRIPT:
        module.__spec__ = None
        sys.modules["__main__"] = module
    spec.loader.exec_module(module)
    if not callable(getattr(module, name, None)):
        own = [key for key, value in inspect.getmembers(module, inspect.isfunction)
               if value.__module__ == spec.name]
        hint = f" (it has {', '.join(own)})" if own else ""
        raise ImportError(f"{file} has no function {name}{hint}; name one as python:{file}:NAME")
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
    if isinstance(result, (dict, set)):
        raise TypeError(f"the function returned a {type(result).__name__}; it must return a "
                        "number, or a list of the objective and then the constraints; a dict "
                        "needs [[response]] tables")
    return " ".join(map(as_text, result))


def in_order(call: Caller, responses: List[str]) -> Caller:
    """Lets the function return its responses by name, with None for one that it lacks."""
    def listed(x: Sequence[float]) -> Any:
        result = call(x)
        if not hasattr(result, "keys"):
            return result
        for name in responses:
            if name not in result.keys():
                raise LookupError(f"the function returned no {name}, "
                                  f"only {', '.join(map(str, result.keys()))}")
        return [float("nan") if result[name] is None else float(result[name]) for name in responses]

    return listed if responses else call


def explain(error: BaseException) -> str:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename[0] != "<"]
    place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    return " ".join(f"{type(error).__name__}: {error}{place}".split())


def answer(call: Caller, x: Sequence[float]) -> str:
    try:
        result = call(x)
        text = "" if result is None else as_text(result)
    except Exception as error:
        text = "nan " + explain(error)
    return (text or "nan the function returned nothing") + "\n"


def serve(call: Caller, points: BinaryIO, answers: BinaryIO) -> None:
    def send(lines: List[str]) -> float:
        answers.write("".join(lines).encode(errors="backslashreplace"))
        answers.flush()
        lines.clear()
        return time.monotonic()

    sent = send(["ready\n"])
    held = []
    for header in iter(lambda: points.read(16), b""):
        count, dimension = map(int, array("d", header))
        for left in reversed(range(count)):
            held.append(answer(call, array("d", points.read(8 * dimension))))
            if left == 0 or time.monotonic() - sent > HOLD_SECONDS:
                sent = send(held)


def main() -> int:
    # The function keeps its standard streams, but neither leads to the points or the answers.
    points, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    file, name, responses, *variables = sys.argv[1:]
    sys.argv = [file]
    try:
        call = in_order(caller(load(file, name), variables), responses.split("\t")[1:])
    except Exception as error:
        print("\n" + explain(error), file=sys.stderr)
        return CANNOT_LOAD
    serve(call, points, answers)
    return 0


if __name__ == "__main__":
    sys.exit(main())
