"""Fields, probes, forces and the summary."""

import gc
import json
import subprocess
from pathlib import Path
from typing import Any, cast

import numpy as np
import pytest

import ostro


def test_fields_and_probes_hold_couette_flow_in_si_units(shear: dict[str, Any]) -> None:
    simulation = ostro.Simulation(shear)
    assert simulation.run()["status"] == "finished"
    _, y = simulation.grid.centers()
    velocity = simulation.field("velocity")
    assert velocity.shape == (16, 32, 2)
    assert velocity.dtype == np.float32
    np.testing.assert_allclose(velocity[:, 5, 0], 0.2 * y, atol=1e-5)
    np.testing.assert_allclose(velocity[..., 1], 0, atol=1e-6)
    np.testing.assert_allclose(simulation.field("vorticity")[2:-2], -0.2, atol=1e-4)
    gap = simulation.probes()["gap"]
    np.testing.assert_allclose(gap.points, [[1, 0.25], [1, 0.5]])
    np.testing.assert_allclose(gap.velocity, [[0.05, 0], [0.1, 0]], atol=1e-5)
    assert not any(Path().iterdir())


def test_the_axes_are_z_y_x_and_component() -> None:
    faces = {f"{axis}_{side}": "periodic" for axis in "xyz" for side in ("min", "max")}
    simulation = ostro.Simulation(
        {
            "domain": {"origin": [1, 2, 3], "size": [1.6, 1.2, 0.8], "spacing": 0.1},
            "fluid": {"viscosity": 0.1},
            "numerics": {"precision": "fp64"},
            "boundaries": faces,
            "initial": {"velocity": ["0.1 * y", "0.1 * z", "0.1 * x"]},
            "run": {"steps": 1},
        }
    )
    z, y, x = np.meshgrid(*simulation.grid.centers()[::-1], indexing="ij")
    velocity = simulation.field("velocity")
    assert velocity.dtype == np.float64
    np.testing.assert_allclose(velocity, 0.1 * np.stack([y, z, x], axis=-1), atol=1e-12)
    assert simulation.field("pressure").shape == (8, 12, 16)


def test_solid_marks_the_body(channel: dict[str, Any]) -> None:
    simulation = ostro.Simulation(channel)
    x, y = np.meshgrid(*simulation.grid.centers())
    np.testing.assert_array_equal(simulation.field("solid"), np.hypot(x - 2.5, y - 1.9) < 0.5, strict=True)


def test_a_device_field_is_a_copy_that_outlives_the_simulation(channel: dict[str, Any]) -> None:
    simulation = ostro.Simulation(channel, {"execution.backend": "cpu"})
    simulation.step(30)
    expected = simulation.field("velocity")
    exported = simulation.device_field("velocity")
    assert exported.__dlpack_device__() == (1, 0)
    view = np.from_dlpack(cast(Any, exported))
    simulation.step(30)
    simulation.device_field("velocity")
    del simulation, exported
    gc.collect()
    ostro.Simulation(channel).step(10)
    np.testing.assert_array_equal(view, expected)


@pytest.mark.parametrize("library", ["torch", "cupy"])
def test_gpu_libraries_take_a_device_field(channel: dict[str, Any], library: str) -> None:
    module = pytest.importorskip(library)
    simulation = ostro.Simulation(channel)
    if simulation.backend != "cuda":
        pytest.skip("there is no GPU")
    simulation.step(30)
    exported = simulation.device_field("velocity")
    assert exported.__dlpack_device__() == (2, 0)
    assert module.from_dlpack(exported).tolist() == simulation.field("velocity").tolist()


def test_stepping_gives_the_summary_of_the_command_line(channel: dict[str, Any]) -> None:
    Path("case.yaml").write_text(json.dumps(channel))
    subprocess.run(["ostro", "run", "case.yaml", "--set", "fluid.density=3", "--out", "out", "--quiet"], check=True)
    written = json.loads(Path("out/summary.json").read_text())

    simulation = ostro.Simulation("case.yaml", overrides={"fluid.density": 3})
    for steps in (1, 0, 49, 250):
        simulation.step(steps)
    assert (simulation.steps, simulation.summary()["status"]) == (300, "running")
    assert simulation.time == pytest.approx(300 * simulation.grid.time_step)
    summary = simulation.run()
    assert summary == simulation.summary() | {"performance": summary["performance"]}
    assert summary.pop("performance").keys() == written.pop("performance").keys()
    assert summary == written

    rod = simulation.forces()["rod"]
    body = written["bodies"]["rod"]
    assert rod == (tuple(body["force"]), body["torque"], body["cd"], body["cl"])


def test_run_fills_a_folder_and_keeps_an_earlier_one(shear: dict[str, Any]) -> None:
    summary = ostro.Simulation(shear).run("out")
    assert summary == json.loads(Path("out/summary.json").read_text())
    assert Path("out/fields.pvd").exists()
    with pytest.raises(ostro.InputError, match="holds an earlier run"):
        ostro.Simulation(shear).run("out")
    assert ostro.Simulation(shear).run(Path("out"), overwrite=True)["state_hash"] == summary["state_hash"]
    longer = {"run.until": 20}
    resumed = ostro.Simulation(shear, longer).run("out", resume=True)
    assert resumed["state_hash"] == ostro.Simulation(shear, longer).run()["state_hash"]


def test_scalars_are_read_and_set(shear: dict[str, Any]) -> None:
    shear["fluid"] |= {"conductivity": 1, "specific_heat": 2}
    shear |= {"heat": {"initial": 300}, "species": [{"name": "dye", "diffusivity": 0.25}]}
    shear["boundaries"]["y_min"] = {"type": "wall", "temperature": 300, "species": {"dye": 0}}
    shear["boundaries"]["y_max"] |= {"heat_flux": 0, "species": {"dye": 0}}
    simulation = ostro.Simulation(shear)
    simulation.set("boundaries.y_min.temperature", "36.85 degC")
    simulation.set("boundaries.y_max.species.dye", 2)
    simulation.set("boundaries.y_max.heat_flux", 20)
    simulation.step(round(20 / simulation.grid.time_step))
    _, y = simulation.grid.centers()
    np.testing.assert_allclose(simulation.field("temperature")[:, 5], 310 + 20 * y, atol=1e-2)
    np.testing.assert_allclose(np.from_dlpack(simulation.device_field("dye"))[:, 5], 2 * y, atol=1e-4)
    gap = simulation.probes()["gap"]
    assert gap.temperature == pytest.approx([315, 320], abs=1e-2)
    assert gap.species["dye"] == pytest.approx([0.5, 1], abs=1e-4)
