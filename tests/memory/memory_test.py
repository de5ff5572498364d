"""The memory that `ostro check` and `ostro run` announce, against the peak that the system measures.

OSTRO_MEMORY_CASES names the cases, or is `all`. OSTRO_MEMORY_CELLS sets their cells along a side.
"""

import ctypes
import json
import os
import re
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any

import memory_cases
from memory_cases import Case, Maker

TOLERANCE = 0.2
ENVIRONMENT = {
    **os.environ,
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",  # Shared memory alone.
}


def chosen_cases() -> list[Maker]:
    names = os.environ.get("OSTRO_MEMORY_CASES", "").split()
    if names == ["all"]:
        return memory_cases.QUICK + memory_cases.OTHERS
    return [getattr(memory_cases, name) for name in names] or memory_cases.QUICK


def chosen_cells(default: int) -> int:
    return int(os.environ.get("OSTRO_MEMORY_CELLS", default))


def announced_bytes(log: str) -> list[float]:
    """The needs in the row `memory` of a run's table: the GPU's, if there is one, and then the host's."""
    row = next(line for line in log.splitlines() if line.startswith("  memory "))
    return [float(amount) * 1024 ** " KMGT".index(unit) for amount, unit in re.findall(r"about (\S+) (.)iB", row)]


class Measured(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def start(self, verb: str, name: str, case: Case, backend: str, ranks: int = 1) -> "subprocess.Popen[str]":
        execution = {**case.get("execution", {}), "backend": backend}
        (self.folder / "case.json").write_text(json.dumps({**case, "execution": execution}))
        launcher = [os.environ["MPIEXEC"], "-n", str(ranks)] if ranks > 1 else []
        options = ["--json"] if verb == "check" else ["--overwrite"]
        return subprocess.Popen(
            [*launcher, os.environ["OSTRO"], verb, "case.json", "--out", name, *options],
            cwd=self.folder,
            env=ENVIRONMENT,
            text=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def finish(self, process: "subprocess.Popen[str]") -> tuple[str, int]:
        """What it printed, and the largest resident size of it or of any of its ranks."""
        assert process.stdout and process.stderr
        with process:
            log = process.stderr.read() + process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        self.assertEqual(status, 0, log)
        return log, usage.ru_maxrss * 1024

    def check(self, case: Case, code: int = 0) -> Any:
        process = self.start("check", "checked", case, "cpu")
        out, err = process.communicate()
        self.assertEqual(process.returncode, code, err)
        return json.loads(out)

    def assert_close(self, name: str, estimate: float, peak: float) -> None:
        print(f"{name:28} {estimate / 2**20:8.0f} MiB for {peak / 2**20:8.0f}: {estimate / peak - 1:+.0%}", flush=True)
        with self.subTest(name):
            self.assertAlmostEqual(estimate / peak, 1, delta=TOLERANCE)


class Host(Measured):
    def test_a_run_announces_its_peak(self) -> None:
        for make in chosen_cases():
            log, peak = self.finish(self.start("run", make.__name__, make(self.folder, chosen_cells(80)), "cpu"))
            self.assert_close(make.__name__, announced_bytes(log)[0], peak)

    def test_a_check_announces_the_peak_of_the_run(self) -> None:
        case = memory_cases.averages(self.folder, 64)
        _, peak = self.finish(self.start("run", "out", case, "cpu"))
        self.assert_close("check", self.check(case)["memory"]["needed"], peak)

    @unittest.skipUnless(os.environ.get("MPIEXEC"), "this build has no MPI")
    def test_a_rank_announces_its_peak(self) -> None:
        for make in chosen_cases() if "OSTRO_MEMORY_CASES" in os.environ else [memory_cases.averages]:
            log, peak = self.finish(self.start("run", make.__name__, make(self.folder, chosen_cells(80)), "cpu", 2))
            self.assert_close(f"{make.__name__} on 2 ranks", announced_bytes(log)[0], peak)


class Gpu(Measured):
    """Watches the first GPU through NVML, so nothing else may use it meanwhile."""

    def setUp(self) -> None:
        super().setUp()
        trial = self.start("check", "trial", memory_cases.cavity(self.folder, 8), "cuda")
        trial.communicate()
        if trial.returncode == 4:
            print("there is no GPU")
            self.skipTest("there is no GPU")
        self.nvml = ctypes.CDLL("libnvidia-ml.so.1")
        self.card = ctypes.c_void_p()
        self.assertEqual(self.nvml.nvmlInit_v2(), 0)
        self.assertEqual(self.nvml.nvmlDeviceGetHandleByIndex_v2(0, ctypes.byref(self.card)), 0)

    def watch(self, name: str, case: Case) -> tuple[str, int, int]:
        """What the run printed, and its peaks on the GPU and on the host."""
        process = self.start("run", name, case, "cuda")
        total_free_used = (ctypes.c_ulonglong * 3)()
        most = 0
        while os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
            self.nvml.nvmlDeviceGetMemoryInfo(self.card, total_free_used)
            most = max(most, total_free_used[2])
            time.sleep(0.001)
        log, host_peak = self.finish(process)
        return log, most, host_peak

    def test_a_run_announces_its_peaks(self) -> None:
        _, of_cuda_itself, _ = self.watch("tiny", memory_cases.cavity(self.folder, 8))
        for make in chosen_cases():
            log, device_peak, host_peak = self.watch(make.__name__, make(self.folder, chosen_cells(256)))
            on_device, on_host = announced_bytes(log)
            self.assert_close(f"{make.__name__}, GPU", on_device, device_peak - of_cuda_itself)
            self.assert_close(f"{make.__name__}, host", on_host, host_peak)


class HugeGrids(Measured):
    def refusal(self, make: Maker, cells: int) -> tuple[float, float, int]:
        """The bytes needed and free, and the cells along a side of the grid that is offered."""
        message = self.check(make(self.folder, cells), 4)["errors"][0]
        needed, free = (
            float(amount) * 1000 ** " KMGT".index(unit) for amount, unit in re.findall(r"([\d.]+) ([MGT])B", message)
        )
        return needed, free, int(re.findall(r"about \[(\d+),", message)[0])

    def test_the_need_is_that_of_the_cells_and_the_offer_fits(self) -> None:
        # A cell has two sets of 19 floats, 10 doubles of averages, and 17 floats and a byte in the snapshot.
        cell_bytes = 2 * 19 * 4 + 10 * 8 + 17 * 4 + 1
        for cells in (3000, 5000):
            needed, free, offered = self.refusal(memory_cases.averages, cells)
            self.assertAlmostEqual(needed / (cells**3 * cell_bytes), 1, delta=TOLERANCE)
            self.assertLess(offered**3 * cell_bytes, free)
            self.assertGreater(offered**3 * cell_bytes, 0.6 * free)

    def test_a_mostly_solid_grid_needs_its_fluid_cells(self) -> None:
        needed, _, _ = self.refusal(memory_cases.pipe, 4000)
        # A fluid cell has two sets of 19 floats and a place of 20 bytes in the list. The snapshot has all cells.
        self.assertAlmostEqual(needed / 6000**3 / (3.14 * 0.2**2 * (2 * 19 * 4 + 20) + 17), 1, delta=TOLERANCE)


if __name__ == "__main__":
    unittest.main()
