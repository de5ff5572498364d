// What Ostro, this build and this machine can run, asked without allocating a grid.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "solver/case.hpp"

namespace ostro {

/// Every choice that Ostro has, whether or not this build holds its kernels.
std::vector<std::string> lattice_names();
std::vector<std::string> collision_names();
std::vector<std::string> precision_names();

/// Rest first, then in opposite pairs. Its z components are all 0 for a 2D lattice.
std::vector<Int3> lattice_velocities(const std::string& lattice);

/// Bytes that one step moves for one cell: each population is read and written once.
int bytes_per_update(const Numerics& numerics);

}  // namespace ostro
