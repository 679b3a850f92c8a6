#!/usr/bin/env bash
# jobs/package.sh [ARCH]: builds build-package/skerry_*.deb for any processor with those instructions.
# The default, x86-64-v3 (AVX2), suits x86 servers from 2013 on; x86-64-v2 suits older ones too.
set -euo pipefail
cd "$(dirname "$0")/.."

jobs/install.sh package
SKERRY_BUILD_DIR="build-package"
source jobs/common.sh
build_skerry -DSKERRY_ARCH="${1:-x86-64-v3}" -DCMAKE_INSTALL_PREFIX=/usr -DCMAKE_SKIP_INSTALL_RPATH=ON
cpack --config "$build/CPackConfig.cmake" -B "$build"
