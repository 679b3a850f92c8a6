# shellcheck shell=bash
# Sourced by the quick start and the test scripts, from the top of the source tree.

build=${SKERRY_BUILD_DIR:-build}

# Debian's packages belong to Debian's Python, which need not be first on PATH.
python=python3
if [[ ! -d ${CONDA_PREFIX:-}/include/xsimd ]] && /usr/bin/python3 -c 'import h5py' 2>/dev/null; then
    python=/usr/bin/python3
fi
export python

# build_skerry [CMAKE OPTION...]
build_skerry() {
    local generator=()
    if [[ ! -e $build/CMakeCache.txt ]] && command -v ninja >/dev/null; then
        generator=(-G Ninja)
    fi
    cmake -S . -B "$build" "${generator[@]}" --log-level=WARNING "$@"
    cmake --build "$build" --parallel "$(nproc)"
}

# Open MPI refuses root, more ranks than cores, and a machine with no network, unless told otherwise.
permit_mpirun() {
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    [[ -n ${SLURM_JOB_ID:-} ]] || export OMPI_MCA_oob_tcp_if_include=lo
}
