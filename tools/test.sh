#!/usr/bin/env bash
# Installs what is missing, builds all of Ostro, and runs the tests. Arguments go to CMake's configuration.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

tools/install.sh python3-jsonschema python3-yaml dpkg-dev file
# The portable kernels are built too, to be compared with this processor's.
cmake --preset release "-DOSTRO_CPU_TARGETS=native;portable" "$@"
cmake --build --preset release
ctest --preset release --parallel "$(nproc)"
tools/test_python.sh
