// How far under a surface its markers must lie.
#pragma once

namespace ostro {

/// Markers spread their force over several cells, so a shear flow past them comes to rest in front of them.
/// This gives that distance in cells, for a plane wall, from the steady equations of the lattice. `magic` is
/// (tau - 1/2) (tau_odd - 1/2). A thin plate has no core.
double marker_depth(double viscosity, double magic, bool has_core, bool is_firm = false);

}  // namespace ostro
