#!/usr/bin/env bash
# tests/benchmarks/run.sh [PART...]: the figures of the manual; docs/performance.md names the parts.
# `models` adds accuracy if its public data sets are in SKERRY_SHARED_DIR, and pycma is timed if Python has it.
set -euo pipefail
cd "$(dirname "$0")/../.."

jobs/install.sh benchmark
source jobs/common.sh
build_skerry -DSKERRY_BENCHMARKS=ON
export SKERRY_BUILD_DIR=$build

(($#)) || set -- search interfaces quality numerics objectives tables models cluster earlier reports damage
for part; do
    printf '\n######## %s\n' "$part"
    case $part in
    search) "$build/bin/benchmark_search" ;;
    interfaces) "$python" tests/benchmarks/interfaces.py ;;
    quality)
        "$build/bin/benchmark_quality" && "$build/bin/benchmark_hard"
        for ranks in 16 64; do "$build/bin/benchmark_quality" --parallel $ranks --rounds 10,20,50,200; done
        ;;
    numerics) "$build/bin/benchmark_numerics" ;;
    objectives) "$build/bin/benchmark_objectives" ;;
    tables) "$build/bin/benchmark_table" ;;
    models)
        "$python" tests/benchmarks/model_speed.py
        if [[ -n ${SKERRY_SHARED_DIR:-} ]]; then
            "$python" tests/benchmarks/soft_sensors.py
        else
            echo "Accuracy is skipped: SKERRY_SHARED_DIR is not set."
        fi
        ;;
    cluster) "$python" tests/benchmarks/cluster.py ;;
    earlier) "$python" tests/benchmarks/earlier_work.py ;;
    reports) "$python" tests/benchmarks/report_scale.py ;;
    damage) "$python" tests/benchmarks/bit_flips.py ;;
    *) echo "There is no part $part; see docs/performance.md." >&2 && exit 2 ;;
    esac
done
