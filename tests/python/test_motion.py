"""Steering a body, and reading where it is."""

import math
from typing import Any

import numpy as np
import pytest

import ostro


def test_set_places_give_the_forces_of_the_same_formula(channel: dict[str, Any]) -> None:
    steered = ostro.Simulation(channel, {"bodies.rod.motion": {}})
    written = ostro.Simulation(channel, {"bodies.rod.motion.displacement": [0, "0.3 * sin(t)^4"]})
    interval = 5 * steered.grid.time_step
    lifts = []
    for _ in range(150):
        # The body runs two intervals behind what is set.
        steered.set("bodies.rod.motion.displacement", [0, 0.3 * math.sin(steered.time + 2 * interval) ** 4])
        steered.step(5)
        written.step(5)
        lifts.append([simulation.forces()["rod"].cl for simulation in (steered, written)])
    got, wanted = np.array(lifts).T
    np.testing.assert_allclose(got, wanted, atol=0.01 * np.abs(wanted).max())
    rod = steered.motions()["rod"]
    assert rod.position == pytest.approx((2.5, 1.9 + 0.3 * math.sin(steered.time) ** 4), abs=1e-3)
    assert rod.power == pytest.approx(-steered.forces()["rod"].force[1] * rod.velocity[1], rel=0.02)


def test_a_checkpoint_resumes_a_steered_run(channel: dict[str, Any]) -> None:
    first, second = (ostro.Simulation(channel, {"bodies.rod.motion.spin": 1}) for _ in range(2))
    first.step(30)
    first.set("bodies.rod.spin", "-1 rad/s")
    first.set("bodies.rod.motion.displacement", [[0, 0, 0], [2, "10 cm", 0]])
    first.step(10)
    first.save_checkpoint("steered.ckpt")
    second.load_checkpoint("steered.ckpt")
    for simulation in (first, second):
        simulation.step(10)
    assert first.summary()["state_hash"] == second.summary()["state_hash"]
    assert second.motions()["rod"].angle == pytest.approx(10 * second.grid.time_step)
    with pytest.raises(ostro.InputError, match="can follow only"):
        second.set("bodies.rod.motion.velocity", [100, 0])
