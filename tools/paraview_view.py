"""Opens an Ostro output folder in ParaView: a slice, the bodies and, in 3D, a surface of the Q-criterion.

pvbatch tools/paraview_view.py out/sphere [--png sphere.png]       a picture
OSTRO_FOLDER=out/sphere paraview --script=tools/paraview_view.py   the same view, to explore
"""

import argparse
import json
import os
import sys
from pathlib import Path
from typing import Any

import numpy as np
from paraview import servermanager, simple
from paraview.vtk.util.numpy_support import vtk_to_numpy

Proxy = Any  # ParaView makes the classes of its sources and views while it runs.
UNITS = {"velocity": "m/s", "pressure": "Pa", "vorticity": "1/s", "q_criterion": "1/s^2"}
INK = [0.1, 0.1, 0.1]
BODY_GREY = [0.72, 0.73, 0.75]


def parse_options(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="the output folder of a run, or one of its .pvd files")
    parser.add_argument("--png", type=Path, help="the picture to write; by default <name>.png in the working folder")
    parser.add_argument("--field", help="the array to colour by; by default velocity")
    parser.add_argument("--normal", choices=["x", "y", "z"], help="the axis across the slice; by default z")
    parser.add_argument("--at", type=float, help="the slice's place on that axis, m; by default the middle")
    parser.add_argument("--time", type=float, help="shows the nearest snapshot, s; by default the last")
    parser.add_argument("--q", type=float, help="the level of the Q-criterion, 1/s^2; 0 for no surface")
    parser.add_argument("--whole", action="store_true", help="shows all of a refined case, not just its bodies")
    parser.add_argument("--size", type=int, nargs=2, default=[1400, 800], metavar=("WIDTH", "HEIGHT"))
    return parser.parse_args(arguments)


def point_values(source: Proxy, name: str, time: float) -> Any:
    """Magnitudes, for a vector."""
    source.UpdatePipeline(time)
    merged = simple.MergeBlocks(Input=source)
    merged.UpdatePipeline(time)
    array = servermanager.Fetch(merged).GetPointData().GetArray(name)
    simple.Delete(merged)
    values = np.zeros(0) if array is None else vtk_to_numpy(array)
    return np.linalg.norm(values, axis=1) if values.ndim > 1 else values


def cells_by_solid(source: Proxy, name: str, solid: int) -> Proxy:
    """A refined snapshot marks whole cells as solid."""
    return simple.Threshold(
        registrationName=name, Input=source, Scalars=["CELLS", "solid"], LowerThreshold=solid, UpperThreshold=solid
    )


def without_solid(source: Proxy, name: str) -> Proxy:
    if "solid" in source.CellData.keys():  # noqa: SIM118 (it is no dictionary)
        return cells_by_solid(source, name, 0)
    if "solid" not in source.PointData.keys():  # noqa: SIM118 (it is no dictionary)
        return source
    # A clip drops the active scalars, such as the pressure, so a copy of `solid` takes that part.
    marked = simple.Calculator(registrationName="solid mark", Input=source, Function="solid", ResultArrayName="mark")
    return simple.Clip(registrationName=name, Input=marked, ClipType="Scalar", Scalars=["POINTS", "mark"], Value=0.5)


def show_plain(source: Proxy, view: Proxy, color: list[float]) -> Proxy:
    display = simple.Show(source, view)
    display.ColorArrayName = ["POINTS", ""]
    display.DiffuseColor = display.AmbientColor = color
    return display


def show_colored(source: Proxy, view: Proxy, field: str) -> Proxy:
    display = simple.Show(source, view)
    display.ColorArrayName = ["POINTS", field]
    display.LookupTable = simple.GetColorTransferFunction(field)
    return display


def show_slice(plane: Proxy, view: Proxy, field: str, time: float) -> Proxy:
    """Colours the fluid in `plane`, over a range that a few extreme cells do not widen."""
    fluid = without_solid(plane, "fluid in the slice")
    display = show_colored(fluid, view, field)
    display.Ambient, display.Diffuse = 1.0, 0.0  # Unlit, so that the colours are those of the bar.
    values = point_values(fluid, field, time)
    values = values[np.isfinite(values)]
    low, high = (float(end) for end in np.percentile(values, [0.2, 99.8])) if values.size else (0.0, 1.0)
    colors = display.LookupTable
    if min(-low, high) > 0.2 * max(-low, high):
        colors.ApplyPreset("Cool to Warm", True)
        low, high = -max(-low, high), max(-low, high)
    else:
        presets = servermanager.vtkSMTransferFunctionPresets.GetInstance()
        colors.ApplyPreset("Viridis" if presets.HasPreset("Viridis") else "Viridis (matplotlib)", True)
    colors.RescaleTransferFunction(low, high if high > low else low + 1)
    colors.AutomaticRescaleRangeMode = "Never"
    display.SetScalarBarVisibility(view, True)
    bar = simple.GetScalarBar(colors, view)
    bar.Title, bar.ComponentTitle = field + (f" ({UNITS[field]})" if field in UNITS else ""), ""
    bar.Orientation, bar.WindowLocation = "Horizontal", "Lower Center"
    bar.TitleColor = bar.LabelColor = INK
    bar.AddRangeLabels = 0
    return display


def show_vortices(fields: Proxy, view: Proxy, field: str, level: float | None, time: float) -> None:
    """Shows a surface of the Q-criterion (Hunt, Wray and Moin 1988), computed if the files lack it."""
    source = fields
    arrays = fields.PointData.keys()
    if "q_criterion" not in arrays:
        if "velocity" not in arrays:
            return
        source = simple.Gradient(registrationName="Q-criterion", Input=fields, ScalarArray=["POINTS", "velocity"])
        if "solid" in fields.CellData.keys():  # noqa: SIM118 (it is no dictionary)
            source.Input, source.FasterApproximation = cells_by_solid(fields, "fluid", 0), 1
        source.ComputeGradient, source.ComputeQCriterion, source.QCriterionArrayName = 0, 1, "q_criterion"
    if level is None:
        source.UpdatePipeline(time)
        # From a sample of the cells, so that no large grid is copied.
        stride = max(1, source.GetDataInformation().GetNumberOfPoints() // 200_000)
        sample = simple.MaskPoints(Input=source, OnRatio=stride, MaximumNumberofPoints=400_000, RandomSampling=1)
        values = point_values(sample, "q_criterion", time)
        simple.Delete(sample)
        values = values[np.isfinite(values)]
        # The strongest 2 % of the volume, unless that is mere rounding beside the peak.
        level = max(float(np.percentile(values, 98)), 0.002 * float(values.max())) if values.size else 0.0
    if level <= 0:
        return
    surface = simple.Contour(Input=source, ContourBy=["POINTS", "q_criterion"], Isosurfaces=[level], ComputeScalars=1)
    simple.RenameSource("vortices", surface)
    surface.UpdatePipeline(time)
    display = show_colored(without_solid(surface, "vortices in the fluid"), view, field)
    display.Specular = 0.3
    solid = fields.PointData["solid"] if "solid" in arrays else fields.CellData["solid"]
    if solid is not None and solid.GetRange()[1] > 0:  # The surface would hide the bodies that it wraps.
        display.Opacity = 0.55
    print(f"Q-criterion surface at {level:.4g} 1/s^2")


def near_bodies(bounds: Any, bodies: list[Proxy]) -> tuple[Any, int]:
    """The part of a refined result around its bodies and a wake along x, and the axis across a side view."""
    boxes = np.array([np.reshape(body.GetDataInformation().GetBounds(), (3, 2)) for body in bodies])
    low, high = boxes[:, :, 0].min(axis=0), boxes[:, :, 1].max(axis=0)
    size = high - low
    margin = max(size[0] / 2, size[1:].max())
    near = np.column_stack([low - margin, high + margin])
    near[0, 1] = high[0] + max(1.5 * size[0], (10 if size[2] == 0 else 5) * size[1:].max())
    stands_on_z_min = low[2] - bounds[2, 0] < min(size[2], low[1] - bounds[1, 0])
    return np.clip(near, bounds[:, :1], bounds[:, 1:]), 1 if stands_on_z_min else 2


def cut_to(fields: Proxy, bounds: Any) -> Proxy:
    part = simple.Clip(registrationName="near the bodies", Input=fields, ClipType="Box", Invert=1)
    size = bounds[:, 1] - bounds[:, 0]
    depth = np.where(size == 0, size.max(), 0)  # A box without thickness would hold no cell.
    part.ClipType.Position, part.ClipType.Length = (bounds[:, 0] - depth).tolist(), (size + 2 * depth).tolist()
    part.Crinkleclip = int(depth.max() == 0)  # Whole cells keep their gradients.
    part.Exact = 1 - part.Crinkleclip
    return part


def open_bodies(folder: Path) -> tuple[list[Proxy], Proxy | None]:
    """The surfaces of the resting bodies, and the series of the moving ones if there is any."""
    index = folder / "moving_bodies.pvd"
    moving = simple.PVDReader(registrationName="moving bodies", FileName=str(index)) if index.is_file() else None
    resting = []
    for file in sorted((folder / "bodies").glob("*.vtp")):
        body = simple.XMLPolyDataReader(registrationName=file.stem, FileName=[str(file)])
        # Only the file of a moving body has a velocity, and it shows the last step alone.
        if moving is not None and "velocity" in body.PointArrayStatus:
            simple.Delete(body)
        else:
            resting.append(body)
    return resting, moving


def show_bodies(bodies: list[Proxy], plane: Proxy, view: Proxy, is_flat: bool, is_enclosed: bool) -> None:
    for body in bodies:
        display = show_plain(body, view, INK if is_flat else BODY_GREY)
        display.LineWidth = 2
        if not is_flat and is_enclosed:  # A vessel or a rock would hide its flow.
            display.Opacity = 0.12
    cut = None
    if "solid" in plane.CellData.keys():  # noqa: SIM118 (it is no dictionary)
        cut = cells_by_solid(plane, "solid in the slice", 1)
    elif "solid" in plane.PointData.keys():  # noqa: SIM118 (it is no dictionary)
        cut = simple.Clip(Input=plane, ClipType="Scalar", Scalars=["POINTS", "solid"], Value=0.5, Invert=0)
        simple.RenameSource("solid in the slice", cut)
    if cut is not None and (is_flat or not is_enclosed):
        display = show_plain(cut, view, BODY_GREY)
        display.Ambient, display.Diffuse = 1.0, 0.0


def aim_camera(view: Proxy, bounds: Any, normal: int, is_flat: bool) -> None:
    """Looks at the slice, squarely if it is all there is, and fills the picture above the colour bar."""
    axes = np.eye(3)
    right, up = axes[1 if normal == 0 else 0], axes[1 if normal == 2 else 2]
    toward = np.cross(right, up) + (0 if is_flat else 0.45 * up - 0.5 * right)
    toward /= np.linalg.norm(toward)
    right = np.cross(up, toward) / np.linalg.norm(np.cross(up, toward))
    up = np.cross(toward, right)
    size = bounds[:, 1] - bounds[:, 0]
    width, height = view.ViewSize
    scale = 0.5 * max(np.abs(up) @ size / 0.78, np.abs(right) @ size / 0.92 * height / width)
    center = bounds.mean(axis=1) - 0.08 * scale * up
    view.CameraParallelProjection, view.CameraParallelScale = 1, float(scale)
    view.CameraFocalPoint, view.CameraViewUp = center.tolist(), up.tolist()
    view.CameraPosition = (center + 3 * np.linalg.norm(size) * toward).tolist()
    view.CenterOfRotation = bounds.mean(axis=1).tolist()
    view.InteractionMode = "2D" if is_flat else "3D"


def open_view(options: argparse.Namespace, pixels: list[int] | None) -> Proxy:
    index = options.folder if options.folder.suffix == ".pvd" else options.folder / "fields.pvd"
    if not index.is_file():
        sys.exit(f"{index} does not exist. Name the output folder of a run whose output.fields is not empty")
    folder = index.parent.parent if index.parent.name == "views" else index.parent
    summary_file = folder / "summary.json"
    summary = json.loads(summary_file.read_text(encoding="utf-8")) if summary_file.is_file() else {}

    fields = simple.PVDReader(registrationName=index.stem, FileName=str(index))
    times = np.atleast_1d(np.array(fields.TimestepValues or 0.0, dtype=float))
    time = float(times[-1] if options.time is None else times[np.abs(times - options.time).argmin()])
    fields.UpdatePipeline(time)
    arrays = fields.PointData.keys()
    field = options.field or ("velocity" if "velocity" in arrays else next(iter(arrays), "velocity"))
    if field not in arrays:
        sys.exit(f"{index} has no field {field}. It has: {', '.join(arrays)}")

    simple._DisableFirstRenderCameraReset()
    view = simple.GetActiveViewOrCreate("RenderView")
    if pixels:
        view.ViewSize = pixels
    view.UseColorPaletteForBackground, view.Background, view.OrientationAxesLabelColor = 0, [1, 1, 1], INK
    scene = simple.GetAnimationScene()

    bounds = np.reshape(fields.GetDataInformation().GetBounds(), (3, 2))
    size = bounds[:, 1] - bounds[:, 0]
    is_flat = bool(size.min() == 0)
    bodies, moving = open_bodies(folder)
    scene.UpdateAnimationUsingDataTimeSteps()
    scene.AnimationTime = view.ViewTime = time
    is_stirred = moving is not None and not summary.get("boundaries")  # There is then no wake to close in on.
    normal = 1 if is_stirred else 2
    # The whole box of a refined case would show its bodies as specks.
    shown = bodies + ([] if moving is None else [moving])
    is_refined = len(summary.get("levels", [])) > 1
    is_cut = bool(shown) and is_refined and index.parent == folder and not options.whole and not is_stirred
    if is_cut:
        for body in shown:
            body.UpdatePipeline(time)
        bounds, normal = near_bodies(bounds, shown)
        fields = cut_to(fields, bounds)
        fields.UpdatePipeline(time)
    if is_flat or options.normal:
        normal = int(size.argmin()) if is_flat else "xyz".index(options.normal)
    plane = fields
    if not is_flat:
        origin = bounds.mean(axis=1)
        if options.at is not None:
            if not bounds[normal, 0] <= options.at <= bounds[normal, 1]:
                sys.exit(f"--at must lie from {bounds[normal, 0]:g} to {bounds[normal, 1]:g}")
            origin[normal] = options.at
        plane = simple.Slice(registrationName="slice", Input=fields)
        plane.SliceType.Origin, plane.SliceType.Normal = origin.tolist(), np.eye(3)[normal].tolist()
        if "solid" in fields.CellData.keys():  # noqa: SIM118 (it is no dictionary)
            # A plane that lies in the faces of cells would cut those on both sides.
            plane.SliceType.Offset = 1e-6 * float(size[normal])
        if is_cut:
            flat = bounds.copy()
            flat[normal] = origin[normal]
            plane = cut_to(plane, flat)
        plane.UpdatePipeline(time)
        edges = simple.Box(registrationName="edges", Center=bounds.mean(axis=1).tolist())
        edges.XLength, edges.YLength, edges.ZLength = (bounds[:, 1] - bounds[:, 0]).tolist()
        show_plain(edges, view, INK).Representation = "Outline"
    show_slice(plane, view, field, time)
    is_creeping = (summary.get("units", {}).get("reynolds") or 1) < 1  # Such a flow has no vortices to show.
    if not is_flat and (options.q or (options.q is None and not is_creeping)):
        show_vortices(fields, view, field, options.q, time)
    porosity = summary.get("flow", {}).get("porosity") or 1.0
    show_bodies(bodies, plane, view, is_flat, is_enclosed=porosity < 0.7 or (is_stirred and bool(bodies)))
    if moving is not None:
        show_plain(moving, view, INK if is_flat else BODY_GREY).LineWidth = 2
    clock = simple.AnnotateTimeFilter(registrationName="time", Input=fields, Format="t = {time:g} s")
    simple.Show(clock, view).Color = INK
    aim_camera(view, bounds, normal, is_flat)
    simple.SetActiveSource(plane)
    simple.Render(view)
    return view


def main() -> None:
    program = Path(servermanager.vtkProcessModule.GetProcessModule().GetProgramPath())
    if program.name.lower().startswith("paraview"):  # Its window passes no arguments on, and must outlive a mistake.
        try:
            open_view(parse_options([os.environ.get("OSTRO_FOLDER", ".")]), None)
        except SystemExit as refusal:
            print(f"{refusal}. The variable OSTRO_FOLDER names the folder", file=sys.stderr)
        return
    options = parse_options(sys.argv[1:])
    view = open_view(options, options.size)
    picture = options.png or Path(options.folder.resolve().name.removesuffix(".pvd") + ".png")
    if not simple.SaveScreenshot(str(picture), view, ImageResolution=options.size):
        sys.exit(f"cannot write {picture}")
    print(picture)


if __name__ in ("__main__", "__vtkconsole__"):
    main()
