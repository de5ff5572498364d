#include "solver/capabilities.hpp"

#include "collision/operators.hpp"
#include "core/lattice.hpp"
#include "core/precision.hpp"

namespace ostro {
namespace {

template <class List>
std::vector<std::string> names_in() {
  std::vector<std::string> names;
  List::for_each([&]<class Entry>() { names.emplace_back(Entry::name); });
  return names;
}

}  // namespace

std::vector<std::string> lattice_names() { return names_in<Lattices>(); }
std::vector<std::string> collision_names() { return names_in<Collisions>(); }
std::vector<std::string> precision_names() { return names_in<Precisions>(); }

std::vector<Int3> lattice_velocities(const std::string& lattice) {
  std::vector<Int3> velocities;
  Lattices::for_each([&]<class L>() {
    if (lattice == L::name) velocities.assign(L::velocities.begin(), L::velocities.end());
  });
  if (velocities.empty()) throw Error(ExitCode::bad_input, "there is no lattice called " + lattice);
  return velocities;
}

int bytes_per_update(const Numerics& numerics) {
  std::size_t stored = 0;
  Precisions::for_each([&]<class Precision>() {
    if (numerics.precision == Precision::name) stored = sizeof(typename Precision::Stored);
  });
  return int(2 * stored * lattice_velocities(numerics.lattice).size());
}

}  // namespace ostro
