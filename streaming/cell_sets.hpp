// Sets of cells: how far a boundary reaches in some steps, and the tables that address a compact buffer.
#pragma once

#include <vector>

#include "core/cell_mask.hpp"
#include "core/layout.hpp"

namespace ostro {

/// Adds every cell within `distance` cells, along each axis, of a member.
void dilate(CellMask& set, Bool3 periodic, int distance);

/// Adds the rest of each aligned group of `size` cells along x that has a member. The size is 1, 2, 4, 8
/// or 16.
void widen_to_groups(CellMask& set, int size);

void add_cells(CellMask& set, const CellMask& other);
void remove_cells(CellMask& set, const CellMask& other);
CellMask complement(const CellMask& set);

/// The members in rising order.
std::vector<CellKey> keys_of(const CellMask& set);
std::vector<IndexWord> index_of(const CellMask& set);

}  // namespace ostro
