"""Lattice-Boltzmann flow simulation on CPUs and GPUs, driven step by step.

All that is public is named in `__all__`. The modules are internal.
"""

from pathlib import Path as _Path

try:
    from . import _core
except ImportError as _error:
    from _ostro_launcher import installation_fault as _installation_fault

    raise ImportError(_installation_fault() or str(_error), name=__name__) from None

from ._core import Snapshot
from ._errors import CaseWarning, DivergenceError, Error, InputError, MachineError
from ._results import BodyMotion, DeviceField, Grid, Level, Load, ProbeReading
from ._simulation import Simulation

__version__ = _core.version

CASES = _Path(__file__).parent / "share" / "ostro" / "cases"
"""The folder of the shipped cases."""

__all__ = [
    "CASES",
    "BodyMotion",
    "CaseWarning",
    "DeviceField",
    "DivergenceError",
    "Error",
    "Grid",
    "InputError",
    "Level",
    "Load",
    "MachineError",
    "ProbeReading",
    "Simulation",
    "Snapshot",
]

_ERRORS = (CaseWarning, DivergenceError, Error, InputError, MachineError)
for _type in (*_ERRORS, BodyMotion, Grid, Level, Load, ProbeReading, Simulation):
    _type.__module__ = __name__  # Tracebacks and pickles then use the public name.
