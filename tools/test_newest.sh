#!/usr/bin/env bash
# Builds a small Ostro with conda-forge's newest compiler and libraries, and runs a case with it. This shows what the
# next release of a distribution will break. It needs micromamba, and the system's stb and DejaVu Sans.
#
#   tools/test_newest.sh [FOLDER [CMAKE_ARGUMENT]...]
set -euo pipefail
source=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
folder=$(realpath --canonicalize-missing "${1:-$source/build/newest}")
prefix=$folder/packages
channel=(--override-channels --channel conda-forge)

if ! command -v micromamba >/dev/null; then
  echo "This script needs micromamba on the PATH." >&2
  exit 1
fi

# newest PACKAGE FIELD: a field of the package's newest build.
newest() {
  micromamba search "${channel[@]}" --json "$1" |
    python3 -c 'import json, sys; print(json.load(sys.stdin)["result"]["pkgs"][0][sys.argv[1]])' "$2"
}

# Asked for both, the solver takes an old VTK that allows the newest fmt. So VTK is pinned, and fmt is put in after
# it, by its address, which bypasses the solver. Remove the folder to get newer packages.
if [[ ! -e $prefix/complete ]]; then
  micromamba create --yes --quiet --prefix "$prefix" "${channel[@]}" "vtk=$(newest vtk version)" \
    cxx-compiler c-compiler cmake ninja pkg-config yaml-cpp nlohmann_json cli11 muparser xxhash libpng libtiff zlib \
    expat liblzma-devel tbb-devel eigen gtest gmock
  micromamba remove --yes --quiet --prefix "$prefix" --force fmt
  micromamba install --yes --quiet --prefix "$prefix" "$(newest fmt url)"
  touch "$prefix/complete"
fi
micromamba list --prefix "$prefix" '^(vtk|fmt|gxx|cmake|cli11|yaml-cpp|nlohmann_json|libtiff|libexpat)$'

# The compiler must not see the system's headers, so it gets a folder that holds stb alone.
mkdir -p "$folder/stb"
cp /usr/include/stb/*.h "$folder/stb"

in_prefix() { micromamba run --prefix "$prefix" "$@"; }
in_prefix cmake -S "$source" -B "$folder/build" -G Ninja -DCMAKE_BUILD_TYPE=None -DCMAKE_PREFIX_PATH="$prefix" \
  -DOSTRO_STB_FOLDER="$folder/stb" -DOSTRO_UNITY=ON -DOSTRO_CUDA=OFF -DOSTRO_MPI=OFF -DOSTRO_TESTS=OFF \
  -DOSTRO_LATTICES=D2Q9 -DOSTRO_COLLISIONS=trt -DOSTRO_PRECISIONS=fp64 -DOSTRO_CPU_TARGETS=portable "${@:2}"
in_prefix cmake --build "$folder/build" --target ostro

# The first run checks itself against theory. The second reads the first's snapshot back through VTK.
run() {
  OSTRO_CPU_TARGET=portable "$folder/build/ostro" run "$source/cases/poiseuille.yaml" --overwrite --quiet \
    --set numerics.precision=fp64 --set numerics.collision=trt --set checkpoint=false "$@"
}
run --out "$folder/first"
run --out "$folder/second" --set "initial.from=$folder/first"
