"""What a simulation hands back. All is in SI units, and vectors have the case's dimension."""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray


class Grid(NamedTuple):
    """The box of cubic cells. Tuples are in the order x, y, z."""

    cells: tuple[int, ...]
    origin: tuple[float, ...]
    spacing: float
    time_step: float

    def centers(self) -> tuple[NDArray[np.float64], ...]:
        """The positions of the cells' centres along each axis."""
        axes = zip(self.origin, self.cells, strict=True)
        return tuple(low + self.spacing * (np.arange(count, dtype=np.float64) + 0.5) for low, count in axes)


class Level(NamedTuple):
    """The cells of one spacing: a box around them and all finer ones, and how many of them are fluid."""

    grid: Grid
    cells: int


class Load(NamedTuple):
    """What the fluid did to a body in the last step. In 2D it is per metre of span, and the torque is a number."""

    force: tuple[float, ...]
    torque: float | tuple[float, ...]
    cd: float
    cl: float


class BodyMotion(NamedTuple):
    """Where a body's pivot is, how the body moves, and the power that it put into the fluid in the last step.

    The angle is in radians, and counts whole turns. In 2D it is a number, and so is the spin.
    """

    position: tuple[float, ...]
    velocity: tuple[float, ...]
    angle: float | tuple[float, ...]
    spin: float | tuple[float, ...]
    power: float


class ProbeReading(NamedTuple):
    """The flow at a probe, with one row for each of its points. A case without heat has no temperature."""

    points: NDArray[np.float64]
    velocity: NDArray[np.float64]
    pressure: NDArray[np.float64]
    temperature: NDArray[np.float64] | None
    species: dict[str, NDArray[np.float64]]


class DeviceField(Protocol):
    """A field for `torch.from_dlpack`, `cupy.from_dlpack` and their like."""

    def __dlpack__(self, **options: Any) -> Any: ...

    def __dlpack_device__(self) -> tuple[int, int]: ...
