"""Holds `ostro schema` against an independent validator. Takes the program's path."""

import copy
import json
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any

try:
    import jsonschema  # type: ignore[import-untyped,unused-ignore]
    import yaml  # type: ignore[import-untyped,unused-ignore]
except ImportError as error:
    print(f"skipped: {error}; install python3-jsonschema and python3-yaml")
    sys.exit(77)

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = sys.argv.pop(1)
SCHEMA = json.loads(subprocess.run([PROGRAM, "schema"], check=True, capture_output=True).stdout)
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)


def load(path: Path) -> Any:
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def changed(case: Any, path: str, value: Any) -> Any:
    """A copy with the value at a dotted path; None removes the key."""
    result = node = copy.deepcopy(case)
    *steps, last = path.split(".")
    for step in steps:
        node = node[int(step)] if step.isdigit() else node.setdefault(step, {})
    if value is None:
        del node[last]
    else:
        node[last] = value
    return result


class Schema(unittest.TestCase):
    def test_is_a_schema(self) -> None:
        jsonschema.Draft7Validator.check_schema(SCHEMA)

    def test_takes_every_shipped_case_and_template(self) -> None:
        for folder in ("cases", "templates", "benchmarks", "tests/case"):
            for file in (ROOT / folder).glob("*.yaml"):
                with self.subTest(file.name):
                    self.assertEqual([error.message for error in VALIDATOR.iter_errors(load(file))], [])

    def test_takes_every_form_of_a_key(self) -> None:
        case = load(ROOT / "templates/wind_tunnel.yaml")
        for path, value in [
            ("$schema", "ostro.schema.json"),
            ("x-mine", [1]),
            ("numerics.les", "smagorinsky"),
            ("numerics.les", {"model": "smagorinsky", "constant": 0.17}),
            ("numerics.derivative_order", 4),
            ("initial", {"velocity": "potential", "pressure": "consistent", "perturbation": 0.1}),
            ("run.confidence", {"bodies.model.cd": "1%"}),
            ("output.fields", "velocity"),
            ("checkpoint", False),
            ("bodies.0.motion", {"displacement": ["sin(t)", "y.csv", [[0, 0], [1, 2]]], "angle": [[0, 0], [1, 2]]}),
            ("bodies.0.motion", {"free": ["y", "rz"], "mass": 2.5, "stiffness": 2.37, "damping": [0, 1, 0]}),
        ]:
            with self.subTest(path):
                self.assertTrue(VALIDATOR.is_valid(changed(case, path, value)))

    def test_a_tunnel_or_a_preset_stands_for_required_keys(self) -> None:
        case = load(ROOT / "cases/ahmed_25.yaml")
        for path, value, is_valid in [
            ("domain.spacing", 0.16, True),
            ("run.confidence", {"bodies.car.cd": "1%"}, True),
            ("fluid", {"preset": "water", "temperature": "40 degC"}, True),
            ("fluid", {"density": 1.2}, False),
            ("fluid", "oil", False),
            ("domain", {"spacing": 0.16, "cells": [8, 8, 8]}, False),
            ("tunnel.ground", {"moving": True}, False),
            ("tunnel", None, False),
        ]:
            with self.subTest(path):
                self.assertEqual(VALIDATOR.is_valid(changed(case, path, value)), is_valid)

    def test_refuses_slips(self) -> None:
        case = load(ROOT / "cases/vortex_street.yaml")
        for path, value in [
            ("fluid.densty", 1),
            ("ouptut", {}),
            ("boundaries.x_max.spong", 1),
            ("boundaries.y_min", "wal"),
            ("boundaries.x_max.velocity", [1, 0, 0]),
            ("bodies.0.radius", None),
            ("bodies.0.radius", -1),
            ("bodies.0.motion", {"free": ["w"], "mass": 1}),
            ("bodies.0.mesh", "model.stl"),
            ("domain.cells", [8, 8]),
            ("domain.size", [1]),
            ("domain.size", None),
            ("run.until", None),
            ("fluid", None),
            ("output.fields", ["speed"]),
        ]:
            with self.subTest(path):
                self.assertFalse(VALIDATOR.is_valid(changed(case, path, value)))


if __name__ == "__main__":
    unittest.main()
