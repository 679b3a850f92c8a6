#!/usr/bin/env bash
# tests/run.sh [CMAKE OPTION...]: installs what is missing, builds, and runs every test.
# Tests on outside data find it through SKERRY_SHARED_DIR, and are skipped without it.
set -euo pipefail
cd "$(dirname "$0")/.."

jobs/install.sh test
source jobs/common.sh
build_skerry -DSKERRY_TESTS=ON "$@"

ctest --test-dir "$build" --output-on-failure --parallel "$(nproc)" |
    grep -v -E '^ +Start +[0-9]+:| Passed +[0-9.]+ sec$'
SKERRY_BUILD_DIR=$build "$python" -m pytest tests -q --numprocesses "$(nproc)" --dist loadfile
