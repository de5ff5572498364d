"""Follows each tutorial up to its long run, which is cut to a few steps. Takes the program's path."""

import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = str(Path(sys.argv.pop(1)).resolve())
SHORT_RUN = ["--set", "run.steps=10", "--set", "checkpoint=false", "--set", "output.surfaces=false"]


def blocks(page: str, language: str) -> list[str]:
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


class Tutorials(unittest.TestCase):
    def follow(self, page: str, folder: Path) -> None:
        case_name = re.findall(r"(?m)^ostro run (\S+)", page)[0]
        if f"Save this beside it as `{case_name}`" in page:
            (case,) = blocks(page, "yaml")
            (folder / case_name).write_text(case, encoding="utf-8")
        for line in "".join(blocks(page, "sh")).splitlines():
            name, *arguments = shlex.split(line)
            command = [PROGRAM] if name == "ostro" else [sys.executable, str(ROOT / name)]
            more = SHORT_RUN if arguments[0] == "run" else []
            result = subprocess.run(
                [*command, *arguments, *more], cwd=folder, capture_output=True, text=True, check=False
            )
            self.assertEqual(result.returncode, 0, f"{line}\n{result.stderr}")
            if arguments[0] == "check":
                self.assertIn("nothing looks wrong", result.stdout, result.stderr)
        self.assertTrue((folder / "out" / Path(case_name).stem / "images/speed.png").is_file())

    def test_every_command_runs(self) -> None:
        pages = sorted((ROOT / "docs/manual/tutorials").glob("*.md"))
        self.assertTrue(pages)
        for page in pages:
            with self.subTest(page.name), tempfile.TemporaryDirectory() as folder:
                self.follow(page.read_text(encoding="utf-8"), Path(folder))


if __name__ == "__main__":
    unittest.main()
