"""Checks that each layer includes only the layers before it, and only its own outside libraries."""

import pathlib
import re
import sys

ROOT = pathlib.Path(__file__).resolve().parents[2]
LAYERS = ["core", "numerics", "data", "models", "problems", "algorithms", "islands", "mpi",
          "store", "runtime", "config", "study", "fit", "api", "cli"]
HOMES = {"mpi.h": "mpi", "boost/mpi": "mpi", "hdf5": "store", "toml++": "config",
         "CLI/": "cli", "nlohmann/": "cli", "csv.h": "data", "muParser": "problems"}


def breaks_the_rules(layer, header):
    folder = header.removeprefix("skerry/").split("/")[0]
    if folder in LAYERS:
        return LAYERS.index(folder) > LAYERS.index(layer)
    foreign = any(header.startswith(s) and layer != home for s, home in HOMES.items())
    return foreign or folder == ".."


def faults():
    for layer in LAYERS:
        for folder in (ROOT / "src" / layer, ROOT / "include" / "skerry" / layer):
            for path in sorted(folder.rglob("*.[ch]pp")):
                for header in re.findall(r'^#include [<"](.*)[>"]', path.read_text(), re.MULTILINE):
                    if breaks_the_rules(layer, header):
                        yield f"{path.relative_to(ROOT)}: {layer} may not include {header}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
