// Which bodies hold the centre of each cell.
#pragma once

#include <span>
#include <vector>

#include "geometry/cut_volumes.hpp"
#include "geometry/scene.hpp"

namespace ostro {

/// Returns each body's solid cells in the rows, which may reach past periodic faces. The runs of different
/// bodies may overlap. They are sorted by z, y, body and x.
std::vector<BodyRun> runs_of_bodies(const Scene& scene, const CellBox& rows);

std::span<const BodyRun> runs_in_row(std::span<const BodyRun> runs, int y, int z);

/// Returns what is left of one row's runs when later bodies cover earlier ones, in the order of x.
std::vector<BodyRun> uppermost_runs(std::span<const BodyRun> row);

/// The runs must be those that uppermost_runs() gives.
Filling filling_in_row(std::span<const BodyRun> row, int x);

/// Appends each x at which two such rows differ.
void add_unlike_cells(std::span<const BodyRun> first, std::span<const BodyRun> second, std::vector<int>& xs);

}  // namespace ostro
