#!/usr/bin/env bash
# Installs what is missing, builds all of Ostro, and runs the tests. Arguments go to CMake's configuration.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

tools/install.sh python3-jsonschema python3-yaml dpkg-dev file
# The portable kernels of one lattice are built too, to be compared with this processor's.
cmake --preset release -DOSTRO_PORTABLE_LATTICES=D2Q9 "$@"
cmake --build --preset release

# The Python tests keep only one core busy, so they run beside the others.
tools/test_python.sh >build/release/python_tests.log 2>&1 &
python_tests=$!
status=0
ctest --preset release --parallel "$(nproc)" || status=$?
wait "$python_tests" || status=$?
cat build/release/python_tests.log
exit "$status"
