#!/usr/bin/env bash
# Every linter, on all code. clang-tidy needs a build folder with the tests and benchmarks on.
set -euo pipefail
cd "$(dirname "$0")/../.."

jobs/install.sh lint
source jobs/common.sh

git ls-files -z '*.[ch]' '*.[ch]pp' | xargs -0 clang-format --dry-run --Werror
git ls-files -z '*.sh' '*.sbatch' .ci/run jobs/slurm/skerry-requeue | xargs -0 shellcheck -x
git ls-files -z '*.py' | xargs -0 "$python" -m flake8
"$python" -m mypy --strict analysis/skerry_analysis
git ls-files -z 'src/*.py' 'jobs/*.py' | xargs -0 -n 1 "$python" -m mypy --strict
"$python" tests/lint/layers.py
"$python" tests/lint/names.py
"$python" tests/lint/tidy.py "$build"
echo "The linters found nothing."
