#!/usr/bin/env bash
# jobs/quickstart.sh [CMAKE OPTION...]
# Installs what is missing, builds build/bin/skerry, and runs a search, a study, a fit and a report.
set -euo pipefail
cd "$(dirname "$0")/.."

jobs/install.sh analysis
source jobs/common.sh
build_skerry "$@"

# Open MPI refuses root, more ranks than cores, and a machine with no network, unless told otherwise.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
[[ -n ${SLURM_JOB_ID:-} ]] || export OMPI_MCA_oob_tcp_if_include=lo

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
