#!/usr/bin/env bash
# jobs/install.sh SECTION: installs whatever is missing of jobs/packages.txt, up to that section.
# With CMAKE_PREFIX_PATH set (modules, conda) or on another system, the libraries are yours to bring.
set -euo pipefail

if [[ -n ${CMAKE_PREFIX_PATH:-}${CONDA_PREFIX:-} && $EUID != 0 ]] || ! command -v dpkg-query >/dev/null; then
    exit 0
fi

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
