#!/usr/bin/env python3
"""Write a watertight sphere, pipe, U-bend, elbow or Ahmed's car as a binary STL file."""

import argparse
import math
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path

Point = tuple[float, float, float]
Triangle = tuple[Point, Point, Point]


def scaled(point: Point, factor: float) -> Point:
    return (factor * point[0], factor * point[1], factor * point[2])


def difference(a: Point, b: Point) -> Point:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def cross(a: Point, b: Point) -> Point:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def unit(point: Point) -> Point:
    return scaled(point, 1 / math.hypot(*point))


def sphere(radius: float, fineness: int) -> Iterator[Triangle]:
    """An octahedron with `fineness` pieces to each edge, blown up: 8 fineness^2 triangles."""

    def corner(signs: Point, i: int, j: int) -> Point:
        # Sines space the vertices evenly along the octahedron's edges.
        x, y, z = (math.sin(math.pi / 2 * step / fineness) for step in (i, j, fineness - i - j))
        return scaled(unit((signs[0] * x, signs[1] * y, signs[2] * z)), radius)

    for signs in [(x, y, z) for x in (1, -1) for y in (1, -1) for z in (1, -1)]:
        rows = [[corner(signs, i, j) for j in range(fineness - i + 1)] for i in range(fineness + 1)]
        for row, above in zip(rows, rows[1:], strict=False):
            triangles = [(row[j], above[j], row[j + 1]) for j in range(len(above))]
            triangles += [(above[j], above[j + 1], row[j + 1]) for j in range(len(above) - 1)]
            for a, b, c in triangles:
                yield (a, b, c) if math.prod(signs) > 0 else (a, c, b)


def pipe(radius: float, length: float, fineness: int) -> Iterator[Triangle]:
    """The bore of a pipe from the origin along x, with both ends closed: 16 fineness triangles."""
    angles = [math.pi / 2 * step / fineness for step in range(4 * fineness)]
    rim = [(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles]
    for here, following in zip(rim, rim[1:] + rim[:1], strict=True):
        yield ((0, 0, 0), (0, *following), (0, *here))
        yield ((0, *here), (0, *following), (length, *following))
        yield ((0, *here), (length, *following), (length, *here))
        yield ((length, 0, 0), (length, *here), (length, *following))


def skin(rings: Sequence[Sequence[Point]]) -> Iterator[Triangle]:
    """Joins convex rings that turn right-handed about the way from each to the next, and closes both ends."""
    for near, far in zip(rings, rings[1:], strict=False):
        for i in range(len(near)):
            yield (near[i - 1], far[i], far[i - 1])
            yield (near[i - 1], near[i], far[i])
    for i in range(2, len(rings[0])):
        yield (rings[0][0], rings[0][i], rings[0][i - 1])
        yield (rings[-1][0], rings[-1][i - 1], rings[-1][i])


def bend(
    radius: float, legs: tuple[float, float], bend_radius: float, quarters: int, fineness: int
) -> Iterator[Triangle]:
    """A closed bore: from the origin along x, so many quarter turns about z, and straight on."""
    around = [math.pi / 2 * step / fineness for step in range(4 * fineness)]

    def ring(turn: float, onward: float = 0) -> list[Point]:
        x, y = legs[0] + onward * math.cos(turn), bend_radius + onward * math.sin(turn)
        arms = [(bend_radius - radius * math.cos(angle), radius * math.sin(angle)) for angle in around]
        return [(x + arm * math.sin(turn), y - arm * math.cos(turn), z) for arm, z in arms]

    turns = [math.pi / 2 * step / fineness for step in range(quarters * fineness + 1)]
    return skin([ring(0, -legs[0]), *(ring(turn) for turn in turns), ring(turns[-1], legs[1])])


def ahmed(slant_degrees: float, fineness: int) -> Iterator[Triangle]:
    """The car of Ahmed, Ramm and Faltin (1984) in millimetres, without its stilts, on the ground z = 0."""
    length, half_width, floor, roof, nose, slant = 1044.0, 194.5, 50.0, 338.0, 100.0, 222.0

    def ring(x: float, side: float, low: float, high: float) -> list[Point]:
        return [(x, side, low), (x, side, high), (x, -side, high), (x, -side, low)]

    rings = []
    for step in range(fineness + 1):
        angle = math.pi / 2 * step / fineness
        narrower = nose * (1 - math.sin(angle))
        rings.append(ring(nose * (1 - math.cos(angle)), half_width - narrower, floor + narrower, roof - narrower))
    slope = math.radians(slant_degrees)
    rings.append(ring(length - slant * math.cos(slope), half_width, floor, roof))
    rings.append(ring(length, half_width, floor, roof - slant * math.sin(slope)))
    return skin(rings)


def write_stl(path: Path, title: str, triangles: Sequence[Triangle]) -> None:
    record = struct.Struct("<12fH")
    with path.open("wb") as file:
        file.write(struct.pack("<80sI", title.encode(), len(triangles)))
        for a, b, c in triangles:
            file.write(record.pack(*unit(cross(difference(b, a), difference(c, a))), *a, *b, *c, 0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument(
        "shape", choices=["sphere", "pipe", "bend", "elbow", "ahmed"], help="about the origin, or from it along x"
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("--radius", type=float, default=0.5, help="in the file's own unit")
    parser.add_argument("--length", type=float, default=4.0, help="of a pipe, or of each leg of a bend")
    parser.add_argument("--outlet-length", type=float, help="of a bend's second leg, if that differs")
    parser.add_argument("--slant", type=float, default=25.0, help="of the car's rear window, in degrees")
    parser.add_argument("--bend-radius", type=float, default=2.5, help="of a bend's centre line")
    parser.add_argument(
        "--fineness", type=int, default=24, help="edges in a quarter circle; 354 makes a sphere of a million triangles"
    )
    options = parser.parse_args()
    legs = (options.length, options.length if options.outlet_length is None else options.outlet_length)
    if not all(0 < value < math.inf for value in (options.radius, *legs, options.fineness)):
        parser.error("the radius, the lengths and the fineness must be positive")
    if options.shape == "sphere":
        triangles = list(sphere(options.radius, options.fineness))
    elif options.shape == "ahmed":
        if not 0 <= options.slant < 90:
            parser.error("the slant must be at least 0 and under 90 degrees")
        triangles = list(ahmed(options.slant, options.fineness))
    elif options.shape in ("bend", "elbow"):
        if not options.radius < options.bend_radius < math.inf:
            parser.error("the bend's radius must be larger than the pipe's")
        quarters = 2 if options.shape == "bend" else 1
        triangles = list(bend(options.radius, legs, options.bend_radius, quarters, options.fineness))
    else:
        triangles = list(pipe(options.radius, options.length, options.fineness))
    try:
        write_stl(options.file, f"Ostro {options.shape}", triangles)
    except OSError as error:
        parser.exit(4, f"cannot write {options.file}: {error.strerror}\n")
    print(f"{options.file}: {len(triangles)} triangles")


if __name__ == "__main__":
    main()
