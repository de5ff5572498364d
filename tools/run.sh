#!/usr/bin/env bash
# Installs what is missing, builds Ostro for one case, and runs it.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

usage() {
  echo "usage: tools/run.sh [CASE] [options of 'ostro run']"
  echo "CASE is a YAML file or a shipped case (default vortex_street):"
  for file in "$root"/cases/*.yaml; do echo "  $(basename "$file" .yaml)"; done
}

case=vortex_street
if [[ ${1:-} == -h || ${1:-} == --help ]]; then
  usage
  exit 0
elif (($# > 0)) && [[ $1 != -* ]]; then
  case=$1
  shift
fi

if [[ -f $case ]]; then
  file=$(realpath "$case")
elif [[ -f $root/cases/$case.yaml ]]; then
  file=$root/cases/$case.yaml
else
  echo "There is no file or shipped case named '$case'." >&2
  usage >&2
  exit 2
fi

# --set may change the grid or the kernels, which only the general build can follow.
if [[ " $* " == *" --set"* ]]; then
  configure=(release)
elif [[ $file == "$root"/cases/*.yaml && $file != "$root"/cases/*/* ]] &&
  grep -q "\"$(basename "$file" .yaml)\"" "$root/CMakePresets.json"; then
  configure=("$(basename "$file" .yaml)")
else
  configure=(custom "-DOSTRO_CASE=$file")
fi
build=$root/build/${configure[0]}

"$root/tools/install.sh"
cmake -S "$root" --preset "${configure[@]}" >&2
cmake --build "$build" --target ostro >&2
exec "$build/ostro" run "$file" "$@"
