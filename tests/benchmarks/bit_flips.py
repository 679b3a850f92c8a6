"""Single-bit flips in each kind of file:  python3 tests/benchmarks/bit_flips.py [KIND...]

Each flip is given to every reader, which must refuse it, or give what the sound file gives.
"""

import pathlib
import sys
import tempfile

ROOT = pathlib.Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "tests"), str(ROOT / "analysis")]
from support import damage, program  # noqa: E402

KINDS = {"results": (damage.Results, 300), "large": (damage.LargeResults, 100),
         "checkpoint": (damage.Checkpoint, 300), "model": (damage.FittedModel, 300),
         "journal": (damage.Journal, 300)}


def main(kinds):
    faults = []
    for kind in kinds:
        make, flips = KINDS[kind]
        with tempfile.TemporaryDirectory() as folder:
            subject = make(program.Skerry(folder))
            counts = subject.flip_at_random(flips)
        print(f"{kind}: {flips} flips in {subject.size:,} bytes")
        for reader, verdicts in counts.items():
            refused, harmless = verdicts["refused"], verdicts["harmless"]
            print(f"  {reader}: {refused} refused, {harmless} repaired or harmless, "
                  f"{flips - refused - harmless} wrong", flush=True)
        faults += [f"{kind}, {fault}" for fault in damage.faults(counts)]
    return "\n".join(faults) or 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or KINDS))
