#!/usr/bin/env bash
# jobs/papers/run.sh [FOLDER [FLAG...]]: repeats the five papers' experiments and writes reports.
# Results go to FOLDER (default build/papers); a second call carries on where the first stopped.
# Flags, such as --generations 100, go to every study. LAUNCHER replaces "mpirun -np 2".
set -euo pipefail
out=$(realpath -m "${1:-${SKERRY_BUILD_DIR:-$(dirname "$0")/../../build}/papers}")
cd "$(dirname "$0")/../.."
source jobs/common.sh

[[ -v LAUNCHER ]] || permit_mpirun
read -ra skerry <<<"${LAUNCHER-mpirun -np 2}"
skerry+=("$build/bin/skerry")
if [[ ! -x $build/bin/skerry ]]; then
    echo "There is no $build/bin/skerry; jobs/quickstart.sh builds it." >&2
    exit 2
fi
mkdir -p "$out"

# job NAME ARGUMENT...: the result goes to NAME.h5 and its summary to NAME.txt.
job() {
    echo "$1" >&2
    "${skerry[@]}" "${@:2}" --output "$out/$1.h5" --resume >"$out/$1.txt" </dev/null
}

for paper in cg-tlbo etlbo assa; do
    job "$paper-centred" run "jobs/papers/$paper.toml" "${@:2}"
    job "$paper-shifted" run "jobs/papers/$paper.toml" "${@:2}" --shift
done
echo "The three benchmarks took $SECONDS s." >&2

fits=()
for study in jobs/papers/fit-*.toml; do
    name=$(basename "$study" .toml)
    job "$name" fit "$study" "${@:2}"
    fits+=("$out/$name.h5")
done

report() {
    PYTHONPATH=analysis "$python" -m skerry_analysis report "${@:2}" --output "$out/$1.html"
}

for paper in cg-tlbo etlbo assa; do
    report "$paper" "$out/$paper"-{centred,shifted}.h5 --reference "$paper"
done
report models "${fits[@]}"
