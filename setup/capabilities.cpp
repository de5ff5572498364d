#include "setup/capabilities.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "collision/operators.hpp"
#include "core/lattice.hpp"
#include "core/precision.hpp"
#include "setup/estimate/hydrostatics.hpp"
#include "setup/estimate/prescribed.hpp"

namespace ostro {
namespace {

template <class List>
std::vector<std::string> names_in() {
  std::vector<std::string> names;
  List::for_each([&]<class Entry>() { names.emplace_back(Entry::name); });
  return names;
}

bool can_combine(const std::string& lattice, const std::string& collision) {
  bool found = false;
  Lattices::for_each([&]<class L>() {
    Collisions::for_each([&]<class Collision>() {
      if (lattice == L::name && collision == Collision::name) found = suits<Collision, L>;
    });
  });
  return found;
}

int dimensions_of_lattice(const std::string& lattice) {
  return std::ranges::any_of(lattice_velocities(lattice), &Int3::z) ? 3 : 2;
}

}  // namespace

Traits collision_traits(const std::string& collision) {
  std::optional<Traits> traits;
  Collisions::for_each([&]<class Collision>() {
    if (collision == Collision::name) traits = Collision::traits;
  });
  if (!traits) throw Error(ExitCode::bad_input, "there is no collision called " + collision);
  return *traits;
}

std::vector<std::string> lattice_names() { return names_in<Lattices>(); }
std::vector<std::string> collision_names() { return names_in<Collisions>(); }
std::vector<std::string> precision_names() { return names_in<Precisions>(); }

std::string default_lattice(const std::string& collision, int dimensions) {
  for (const std::string& lattice : lattice_names()) {
    if (dimensions_of_lattice(lattice) == dimensions && can_combine(lattice, collision)) return lattice;
  }
  throw Error(ExitCode::bad_input,
              fmt::format("there is no collision called {} in {}D", collision, dimensions));
}

std::string why_unsuited(const Numerics& numerics) {
  if (can_combine(numerics.lattice, numerics.collision)) return {};
  return fmt::format(
      "the {} collision needs moments that {} lacks; set numerics.lattice to {}, or keep {} and set "
      "numerics.collision to {}",
      numerics.collision, numerics.lattice,
      default_lattice(numerics.collision, dimensions_of_lattice(numerics.lattice)), numerics.lattice,
      Regularized::name);
}

bool has_odd_rate(const std::string& collision) { return collision_traits(collision).has_odd_rate; }

double highest_cell_reynolds(const std::string& collision) {
  return collision_traits(collision).highest_cell_reynolds;
}

bool is_robust(const std::string& collision) { return std::isinf(highest_cell_reynolds(collision)); }

double effective_magic(const std::string& collision, double tau, double magic) {
  if (has_odd_rate(collision)) return magic;
  return (tau - 0.5) * (is_robust(collision) ? 0.5 : tau - 0.5);
}

bool has_sponge_between_walls(const Case& flow) {
  return std::ranges::any_of(flow.faces, [](const Face& face) { return face.sponge > 0; }) &&
         is_duct(flow.whole != nullptr ? *flow.whole : flow);
}

bool needs_general_kernels(const Case& flow) {
  const int last_face = 2 * flow.domain.dimensions - 1;
  const Hydrostatics still = balance_gravity(flow);
  return flow.numerics.smagorinsky || flow.viscosity_field || flow.bulk_velocity ||
         (flow.heat && flow.heat->is_buoyant()) ||
         !std::ranges::all_of(unbalanced_acceleration(flow.acceleration, still), &Expression::is_zero) ||
         flow.faces[last_face - 1].sponge > 0 || flow.faces[last_face].sponge > 0 ||
         has_sponge_between_walls(flow) ||
         (collision_traits(flow.numerics.collision).has_equal_rates &&
          std::ranges::any_of(flow.faces, [](const Face& face) { return face.sponge > 0; }));
}

std::vector<Int3> lattice_velocities(const std::string& lattice) {
  std::vector<Int3> velocities;
  Lattices::for_each([&]<class L>() {
    if (lattice == L::name) velocities = std::vector<Int3>(L::velocities.begin(), L::velocities.end());
  });
  if (velocities.empty()) throw Error(ExitCode::bad_input, "there is no lattice called " + lattice);
  return velocities;
}

bool stores_moments(const Numerics& numerics) { return collision_traits(numerics.collision).stores_moments; }

int stored_values(const Numerics& numerics) {
  if (!stores_moments(numerics)) return int(lattice_velocities(numerics.lattice).size());
  const int dimensions = dimensions_of_lattice(numerics.lattice);
  return 1 + dimensions + dimensions * (dimensions + 1) / 2;
}

int bytes_per_update(const Numerics& numerics) {
  std::size_t stored = 0;
  Precisions::for_each([&]<class Precision>() {
    if (numerics.precision == Precision::name) stored = sizeof(typename Precision::Stored);
  });
  return 2 * int(stored) * stored_values(numerics);
}

}  // namespace ostro
