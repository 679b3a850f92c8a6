#!/usr/bin/env bash
# jobs/install.sh SECTION: installs whatever is missing of jobs/packages.txt, up to that section.
# In the environment of jobs/environment.yml, with CMAKE_PREFIX_PATH set, or on a system other than
# Debian, the libraries are yours to bring.
set -euo pipefail

# conda-forge has every library but libcsv, so Debian's is unpacked into the environment.
add_libcsv_to_conda() (
    cd "$(mktemp -d)"
    trap 'rm -rf "$PWD"' EXIT
    mkdir -p lists/partial
    apt=(apt-get -qq -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update
    "${apt[@]}" download libcsv-dev libcsv3
    for package in ./*.deb; do dpkg-deb --extract "$package" .; done
    cp usr/include/csv.h "$CONDA_PREFIX/include"
    cp -P usr/lib/*/libcsv.so* "$CONDA_PREFIX/lib"
)

command -v dpkg-query >/dev/null || exit 0
if [[ -n ${CONDA_PREFIX:-} && -d $CONDA_PREFIX/include/xsimd ]]; then
    [[ -e $CONDA_PREFIX/include/csv.h ]] || add_libcsv_to_conda
    exit 0
fi
[[ -z ${CMAKE_PREFIX_PATH:-} ]] || exit 0

missing=()
while read -r package; do
    status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
    [[ $status == installed* ]] || missing+=("$package")
done < <(awk -v last="[$1]" '/^\[/ { if (done) exit; done = ($0 == last); next } /^[a-z]/' \
    "$(dirname "$0")/packages.txt")
((${#missing[@]})) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
        echo "These packages are missing, and installing them needs root or sudo: ${missing[*]}" >&2
        echo "To build with your own libraries instead, see docs/installing.md." >&2
        exit 1
    fi
    as_root=(sudo "${as_root[@]}")
fi
echo "Installing ${missing[*]}" >&2
"${as_root[@]}" apt-get -qq update
"${as_root[@]}" apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
