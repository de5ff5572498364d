"""Calms the lift on a cylinder by turning its surface in answer to a probe in its wake.

A cylinder at Re 100 sheds vortices, and its lift swings. A spinning cylinder feels a lift of its own, the Magnus
force, and a probe just behind it tells when to set one against the other. The same wake is run twice, from one
snapshot: free, then controlled. Run it with `python spin_control.py`.
"""

import numpy as np
from numpy.typing import NDArray

import ostro

DIAMETER = 0.01  # m
SPEED = 0.01  # m/s
PASSAGE = DIAMETER / SPEED  # s
GAIN = -0.4  # The surface's speed over the sideways speed at the probe.
STEPS_PER_TURN = 16  # About a tenth of a passage.

OVERRIDES = {
    "parameters.N": 12,
    "parameters.upstream": 10 * DIAMETER,
    "parameters.downstream": 22 * DIAMETER,
    "parameters.width": 20 * DIAMETER,
    "numerics.lattice_velocity": 0.08,
    "probes.wake.points": [[0.75 * DIAMETER, 0]],
}


def lift_history(simulation: ostro.Simulation, gain: float, seconds: float) -> NDArray[np.float64]:
    """Runs the loop of measuring and acting, and returns the lift coefficient at each turn."""
    start = simulation.time
    lifts = []
    while simulation.time < start + seconds:
        simulation.step(STEPS_PER_TURN)
        lifts.append(simulation.forces()["cylinder"].cl)
        sideways = simulation.probes()["wake"].velocity[0, 1]
        ramp = min(1, (simulation.time - start) / (5 * PASSAGE))  # A jump in the spin would make the force ring.
        simulation.set("bodies.cylinder.spin", ramp * gain * sideways / (DIAMETER / 2))
    return np.array(lifts)


def main() -> None:
    simulation = ostro.Simulation(ostro.CASES / "vortex_street.yaml", OVERRIDES)
    simulation.step(round(60 * PASSAGE / simulation.grid.time_step))
    shedding = simulation.snapshot()

    for name, gain in (("free", 0.0), ("controlled", GAIN)):
        simulation.restore(shedding)
        lifts = lift_history(simulation, gain, 48 * PASSAGE)
        print(f"{name}: the lift coefficient's standard deviation is {lifts[len(lifts) // 2 :].std():.4f}")


if __name__ == "__main__":
    main()
