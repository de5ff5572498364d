"""A case that Python drives."""

import json
import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import CaseWarning, InputError
from ._results import BodyMotion, DeviceField, Grid, Level, Load, ProbeReading

FilePath = str | os.PathLike[str]


def plain_value(value: object) -> object:
    """The form that JSON can hold of a path, a mapping, or a number or array of NumPy, PyTorch or CuPy."""
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a case cannot hold a value of type {type(value).__name__}")


def is_number(value: object) -> bool:
    return isinstance(value, float) or type(value) is int  # Not a bool.


def as_yaml(value: object, key: str) -> str:
    try:
        return json.dumps(value, default=plain_value, ensure_ascii=False)  # JSON is YAML.
    except (TypeError, ValueError) as error:
        raise InputError(f"{key}: {error}") from None


def as_grid(dimensions: int, cells: list[int], origin: list[float], spacing: float, time_step: float) -> Grid:
    return Grid(tuple(cells[:dimensions]), tuple(origin[:dimensions]), spacing, time_step)


class Simulation:
    """A case, set up at step 0. Nothing is written unless you ask for it.

    `case` is a YAML file, or a dictionary with the same keys whose paths count from the working directory.
    `overrides` maps dotted keys to values, as `--set` does; None removes a key.
    """

    def __init__(self, case: FilePath | Mapping[str, Any], overrides: Mapping[str, Any] | None = None) -> None:
        if not isinstance(overrides, Mapping | None):
            raise TypeError("overrides must be a dictionary, such as {'fluid.viscosity': 1e-3}")
        settings = [f"{key}={as_yaml(value, key)}" for key, value in (overrides or {}).items()]
        if isinstance(case, Mapping):
            self._core = _core.Simulation.from_text(as_yaml(case, "case"), settings)
        else:
            self._core = _core.Simulation.from_file(os.fspath(case), settings)
        self._grid = as_grid(*self._core.grid())
        for text in self._core.warnings():
            warnings.warn(text, CaseWarning, stacklevel=2)

    def __repr__(self) -> str:
        return f"<ostro.Simulation of {' x '.join(map(str, self._grid.cells))} cells>"

    @property
    def grid(self) -> Grid:
        """The whole domain in its coarsest cells. A step is one of theirs."""
        return self._grid

    @property
    def levels(self) -> tuple[Level, ...]:
        """One entry for each spacing, from the coarsest to the finest. A case without `refine` has one."""
        return tuple(Level(as_grid(*grid), cells) for grid, cells in self._core.levels())

    def subgrid(self, low: Sequence[float], high: Sequence[float], level: int = -1) -> Grid:
        """The cells whose centres lie between two corners, at the spacing of one of `levels`, for field().

        A box without thickness gives the layer of cells that holds it.
        """
        axes, count = len(self._grid.cells), len(self.levels)
        if len(low) != axes or len(high) != axes:
            raise InputError(f"the corners of a subgrid need {axes} numbers each")
        first, last = ([*map(float, corner), 0.0][:3] for corner in (low, high))
        return as_grid(*self._core.subgrid(first, last, level + count if -count <= level < 0 else level))

    @property
    def backend(self) -> str:
        """Where the flow is computed: "cpu" or "cuda"."""
        return self._core.backend()

    @property
    def steps(self) -> int:
        """The steps taken so far."""
        return self._core.steps()

    @property
    def time(self) -> float:
        """The flow's time, in seconds."""
        return self._core.time()

    def step(self, n: int = 1) -> None:
        """Takes `n` steps, past the case's end if need be.

        Other threads run meanwhile. Ctrl-C stops it between two steps, and it can go on from there.
        """
        self._core.step(n)

    def run(self, out: FilePath | None = None, *, resume: bool = False, overwrite: bool = False) -> dict[str, Any]:
        """Goes on to the case's end, and returns the summary.

        With `out` it fills that folder as `ostro run` does, and Ctrl-C leaves a checkpoint there. A failed `expect`
        entry is no exception: see the summary's "expect".
        """
        return cast(dict[str, Any], json.loads(self._core.run("" if out is None else out, resume, overwrite)))

    def set(self, path: str, value: Any) -> None:
        """Changes a port, a motion, the forcing, a temperature, a power or a species from the next step on.

        `path` is a dotted key, such as "bodies.cylinder.spin". Numbers and vectors of numbers take microseconds.
        Text, such as "2 mm/s" or "sin(t)", is read as in a case file. A body goes smoothly to a new
        "motion.displacement" or "motion.angle", within about three times the interval between such calls.
        """
        if hasattr(value, "tolist"):
            value = value.tolist()
        if is_number(value):
            self._core.set_number(path, value)
        elif type(value) in (list, tuple) and len(value) > 1 and all(map(is_number, value)):
            self._core.set_numbers(path, value)
        else:
            self._core.set_yaml(path, as_yaml(value, path))

    def forces(self) -> dict[str, Load]:
        """The load on each body in the last step, by name. The device is not asked."""
        return {name: Load(force, torque, cd, cl) for name, force, torque, cd, cl in self._core.forces()}

    def motions(self) -> dict[str, BodyMotion]:
        """Where each body is now and how it moves, by name. The device is not asked."""
        return {row[0]: BodyMotion(*row[1:]) for row in self._core.motions()}

    def probes(self) -> dict[str, ProbeReading]:
        """The present flow at each probe of the case, by name."""
        axes = len(self._grid.cells)
        return {
            name: ProbeReading(
                np.array(points)[:, :axes],
                np.array(velocity)[:, :axes],
                np.array(pressure),
                np.array(temperature) if temperature else None,
                {key: np.array(values) for key, values in species.items()},
            )
            for name, points, velocity, pressure, temperature, species in self._core.probes()
        }

    def summary(self) -> dict[str, Any]:
        """What summary.json would hold at the present step. It reads the whole grid."""
        return cast(dict[str, Any], json.loads(self._core.summary()))

    def field(self, name: str, grid: Grid | None = None) -> NDArray[Any]:
        """A copy of "velocity", "temperature", a species or any other field of `output.fields`, in SI units.

        The axes are [y, x] or [z, y, x], and then the component if there are several. Solid cells hold zeros,
        except in a temperature: see "has_temperature".
        It lies on `self.grid`, unless `grid` is that of a level or a subgrid. Where the flow has finer cells than
        that grid, it holds their mean, and where the flow has coarser ones, it repeats their values.
        """
        values: NDArray[Any] = (
            self._core.field(name, False)
            if grid is None
            else self._core.field_on(name, (*grid.cells, 1)[:3], (*grid.origin, 0.0)[:3], grid.spacing)
        )
        return values.astype(bool) if name in ("solid", "has_temperature") else values

    def device_field(self, name: str) -> DeviceField:
        """The same copy on `self.grid` through DLPack, in the memory where the flow is computed.

        It is complete on return, so any stream may read it. It lives as long as any array made from it does.
        """
        return cast(DeviceField, self._core.field(name, True))

    def snapshot(self) -> _core.Snapshot:
        """The flow, its statistics and the values given to set(), in the host's memory."""
        return self._core.snapshot()

    def restore(self, snapshot: _core.Snapshot) -> None:
        """Goes back to a snapshot of this simulation, or of another of the same case."""
        self._core.restore(snapshot)

    def save_checkpoint(self, file: FilePath) -> None:
        """Writes what a snapshot holds to one file."""
        self._core.save_checkpoint(file)

    def load_checkpoint(self, path: FilePath) -> None:
        """Goes on from a checkpoint file, or from the output folder of a run of the same case."""
        self._core.load_checkpoint(path)
