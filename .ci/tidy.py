"""Run clang-tidy over the C++ of configured builds: tidy.py BUILD_FOLDER..."""

import json
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CONFIGURATION = ROOT / ".clang-tidy"
# Clang does not know GCC's precompiled header, nor an option of nanobind's.
UNKNOWN_OPTIONS = r" (-include \S+cmake_pch\.hxx|-mtls-dialect=\w+)"


def choose_units(build: Path) -> list[dict[str, str]]:
    """Return the commands of all C++ units, but of the generated kernel units only enough to cover each type once.

    Those all instantiate the same templates. Clang cannot parse current CUDA toolkits, so .cu files are left out.
    """
    units: list[dict[str, str]] = []
    covered: set[str] = set()
    for unit in sorted(json.loads((build / "compile_commands.json").read_text()), key=lambda unit: unit["file"]):
        file = Path(unit["file"])
        if file.suffix == ".cu" or "site-packages" in file.parts or "standard_headers" in str(file):
            continue  # The last two are nanobind's sources, and an empty one.
        if file.parent.name == "kernels":
            parts = set(file.stem.split("_"))
            if parts <= covered:
                continue
            covered |= parts
        units.append(unit)
    return units


def join_units(build: Path) -> list[Path]:
    """Write one source into BUILD_FOLDER/tidy for all units of a target that share their options, and return those.

    Most of a unit's time goes to its headers, which are thus read once.
    """
    groups: dict[tuple[str, str, str], list[str]] = {}
    for unit in choose_units(build):
        command, output = re.sub(UNKNOWN_OPTIONS, "", unit["command"]).split(" -o ")
        target = output.partition(".dir/")[0].rpartition("/")[2]
        groups.setdefault((target, unit["directory"], command), []).append(unit["file"])

    folder = build.resolve() / "tidy"
    folder.mkdir(exist_ok=True)
    commands: list[dict[str, str]] = []
    for number, ((target, directory, command), files) in enumerate(groups.items()):
        source = folder / f"{target}_{number}.cpp"
        source.write_text("".join(f'#include "{file}"\n' for file in files))
        commands.append({"directory": directory, "command": f'{command} -c "{source}"', "file": str(source)})
    (folder / "compile_commands.json").write_text(json.dumps(commands))
    return [Path(command["file"]) for command in commands]


def passes(source: Path) -> bool:
    start = time.monotonic()
    gcc_headers = subprocess.check_output(["g++", "-print-file-name=include"], text=True).strip()  # It has omp.h.
    options = [f"--config-file={CONFIGURATION}", "--quiet", "--extra-arg=-w", f"--extra-arg=-idirafter{gcc_headers}"]
    result = subprocess.run(
        ["clang-tidy-22", "-p", source.parent, *options, source],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    print(f"{time.monotonic() - start:4.0f} s  {source.stem}\n{result.stdout}", end="", flush=True)
    return result.returncode == 0


def main() -> int:
    sources = [source for folder in sys.argv[1:] for source in join_units(Path(folder))]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(passes, sources))
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
