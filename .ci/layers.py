"""Refuse an include that points up the chain of folders in docs/internals/architecture.md."""

import re
import sys
from pathlib import Path

# Each folder may include itself and those of the layers before its own. The public headers come first.
CHAIN = [
    ["include"],
    ["core"],
    ["collision", "streaming", "boundary", "geometry"],
    ["backend"],
    ["setup"],
    ["solver"],
    ["io"],
    ["report"],
    ["statistics"],
    ["run"],
    ["study"],
    ["tools"],
    ["library"],
    ["python"],
]
LAYERS = {folder: number for number, folders in enumerate(CHAIN) for folder in folders}
# These may include less than their place in the chain allows.
ONLY = {"statistics": {"core"}, "python": set()}


def may_include(folder: str, included: str) -> bool:
    if included == folder:
        return True
    if included == "tests":
        return False
    if included not in LAYERS:
        return True
    return included in ONLY[folder] if folder in ONLY else LAYERS[included] < LAYERS[folder]


def faults_of(path: Path) -> list[str]:
    folder = path.parts[0]
    if folder not in LAYERS:
        return []
    return [
        f"{path}:{number}: {folder}/ may not include {found[1]}/"
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if (found := re.match(r'\s*#\s*include ["<](\w+)/', line)) and not may_include(folder, found[1])
    ]


def main() -> int:
    faults = [fault for name in sys.argv[1:] for fault in faults_of(Path(name))]
    print("\n".join(faults), end="\n" if faults else "")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
