"""Checks that no two types share a qualified name. The linker would silently mix their code."""

import collections
import pathlib
import re
import sys

ROOT = pathlib.Path(__file__).resolve().parents[2]
TYPE = re.compile(r"(?:struct|class|enum class|enum) (\w+)(?: final)?(?: :[^:].*| \{.*)$")


def types_in(path):
    """Relies on clang-format: namespaces and the types in them start in the first column."""
    scopes = []
    for line in path.read_text().splitlines():
        if opened := re.fullmatch(r"namespace ?(\S*) \{", line):
            scopes.append(opened[1])
        elif line.startswith("}  // namespace"):
            scopes.pop()
        elif (found := TYPE.match(line)) and all(scopes):
            yield "::".join([*scopes, found[1]])


def faults():
    homes = collections.defaultdict(list)
    for folder in ("include", "src", "tests/support", "tests/unit"):
        for path in sorted((ROOT / folder).rglob("*.[ch]pp")):
            for name in types_in(path):
                homes[name].append(str(path.relative_to(ROOT)))
    return [f"{name} is defined in {' and '.join(at)}" for name, at in homes.items() if len(at) > 1]


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
