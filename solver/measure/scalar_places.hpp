// Between the places of the scalars' mesh, the cells of the levels and positions in metres.
#pragma once

#include <optional>

#include "solver/refine/hierarchy.hpp"
#include "solver/transport/mesh/mesh.hpp"

namespace ostro {

/// The side of a cell of the finest level, in m.
double finest_spacing(const Hierarchy& levels, const TransportMesh& mesh);
Vec3 centroid_of(const Hierarchy& levels, const TransportMesh& mesh, const MeshNode& node);
/// The owned cell of a box that has this place, if any has.
std::optional<Int3> cell_at_place(const PaddedBox& box, Place place);
/// The centroid of one of this rank's volumes.
Vec3 centroid_at_place(const Hierarchy& levels, const TransportMesh& mesh, Place place);

/// The temperature at which a body is held. There is none where its formula fails, as one for the surface may
/// further in.
std::optional<double> held_temperature(const Body& body, Vec3 position, double time);

/// Downloads the values at some places.
class PlacePicker {
 public:
  PlacePicker() = default;
  /// The value at places[k] goes to entry slots[k] of `size`. The other entries are zero.
  PlacePicker(const Level& level, std::span<const Place> places, std::span<const Place> slots,
              std::size_t size);

  [[nodiscard]] std::vector<double> read(const double* values) const;

 private:
  const Level* level_ = nullptr;
  DeviceArray<Place> places_, slots_;
  DeviceArray<double> picked_;
};

}  // namespace ostro
