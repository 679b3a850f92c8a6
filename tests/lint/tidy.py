"""Runs clang-tidy on every compiled file, skipping those that passed with the same inputs."""

import concurrent.futures
import hashlib
import json
import os
import pathlib
import shlex
import subprocess
import sys

ROOT = pathlib.Path(__file__).resolve().parents[2]
CACHE = pathlib.Path(os.environ.get("XDG_CACHE_HOME", pathlib.Path.home() / ".cache"))
PASSED = CACHE / "skerry" / "clang-tidy"
TOOL = subprocess.check_output(["clang-tidy", "--version"]) + (ROOT / ".clang-tidy").read_bytes()


def fingerprint(entry):
    """Of the tool, the flags, and the file with every header of ours that it includes."""
    words = shlex.split(entry["command"])
    flags = [w for w in words[:words.index("-o")] if w != "-Werror"]
    rule = subprocess.check_output([*flags, "-MM", entry["file"]], cwd=entry["directory"],
                                   text=True)
    digest = hashlib.sha256(TOOL)
    digest.update(" ".join(flags).replace(entry["directory"], "").replace(str(ROOT), "").encode())
    for name in shlex.split(rule.replace("\\\n", " "))[1:]:
        digest.update(pathlib.Path(entry["directory"], name).read_bytes())
    return digest.hexdigest()


def passes(build, entry):
    stamp = PASSED / fingerprint(entry)
    if stamp.exists():
        return True
    result = subprocess.run(
        ["clang-tidy", "--quiet", "-p", build, "--extra-arg=-w", entry["file"]],
        capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main(build, *only):
    PASSED.mkdir(parents=True, exist_ok=True)
    entries = json.loads(pathlib.Path(build, "compile_commands.json").read_text())
    entries = [e for e in entries if not only or any(part in e["file"] for part in only)]
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(lambda entry: passes(build, entry), entries))) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
