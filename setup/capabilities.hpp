// What Ostro, this build and this machine can run, asked without allocating a grid.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "collision/site.hpp"
#include "setup/case.hpp"

namespace ostro {

/// Every choice that Ostro has, whether or not this build holds its kernels.
std::vector<std::string> lattice_names();
std::vector<std::string> collision_names();
std::vector<std::string> precision_names();

Traits collision_traits(const std::string& collision);

/// The smallest lattice that suits the collision.
std::string default_lattice(const std::string& collision, int dimensions);

/// Why the collision cannot run on the lattice, and what to use. Empty if it can.
std::string why_unsuited(const Numerics& numerics);

/// Whether the collision has a rate for its odd moments, which numerics.magic sets.
bool has_odd_rate(const std::string& collision);

/// Peak speed times spacing over viscosity, up to which the collision is stable without an eddy viscosity.
/// Infinite for the robust ones.
double highest_cell_reynolds(const std::string& collision);

/// Whether the collision is stable at any cell Reynolds number.
bool is_robust(const std::string& collision);

/// (tau - 1/2)(tau_odd - 1/2) as the collision has it, whether or not it reads the magic number.
double effective_magic(const std::string& collision, double tau, double magic);

/// Whether a sponge lies in a duct, and must leave its shear alone.
bool has_sponge_between_walls(const Case& flow);

/// A force on the lattice, an eddy viscosity and a viscosity field need the general kernels, and so does a
/// sponge between walls or on the axis that windows march along, and any sponge under a collision with equal
/// rates.
bool needs_general_kernels(const Case& flow);

/// Rest first, then in opposite pairs. Its z components are all 0 for a 2D lattice.
std::vector<Int3> lattice_velocities(const std::string& lattice);

/// Whether cells keep their moments in place of populations.
bool stores_moments(const Numerics& numerics);

/// The values that a cell keeps: its populations, or else its density, velocity and stress.
int stored_values(const Numerics& numerics);

/// Bytes that one step moves for one cell: each stored value is read and written once.
int bytes_per_update(const Numerics& numerics);

}  // namespace ostro
