#!/usr/bin/env bash
# jobs/quickstart.sh [CMAKE OPTION...]
# Installs what is missing, builds build/bin/skerry, and runs a search, a study, a fit and a report.
set -euo pipefail
cd "$(dirname "$0")/.."

jobs/install.sh analysis
source jobs/common.sh
build_skerry "$@"

permit_mpirun
skerry=$build/bin/skerry
out=$build/quickstart
mkdir -p "$out"

show() {
    printf '\n$ %s\n' "$*"
    "$@" </dev/null
}

show mpirun -np 2 "$skerry" run --problem rastrigin --shift --dimension 30 --algorithm etlbo \
    --evaluations 1000000 --output "$out/run.h5" --overwrite
show mpirun -np 2 "$skerry" run jobs/studies/comparison.toml --output "$out/study.h5" --overwrite
show mpirun -np 2 "$skerry" fit jobs/data/boiler.csv --target NOx --output "$out/nox.h5" --overwrite

if "$python" -c 'import h5py, jinja2, matplotlib, pandas, scipy' 2>/dev/null; then
    PYTHONPATH=analysis show "$python" -m skerry_analysis report "$out"/{study,run,nox}.h5 \
        --output "$out/report.html" --overwrite
    printf '\nOpen the report: %s\n' "$(realpath "$out/report.html")"
else
    printf '\nThe report is left out: it needs h5py, Jinja2, matplotlib, pandas and scipy.\n'
fi
