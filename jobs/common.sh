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
