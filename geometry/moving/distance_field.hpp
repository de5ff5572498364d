// Tabulates the distance from a body, for kernels that follow it as it moves.
#pragma once

#include <cstddef>
#include <vector>

#include "core/distance_table.hpp"
#include "core/domain.hpp"
#include "geometry/body.hpp"

namespace ostro {

struct DistanceField {
  std::vector<std::byte> data;
  DistanceTable layout;  ///< Its pointer is null.

  /// The table that reads a copy of `data`, as on a device.
  [[nodiscard]] DistanceTable table(const void* copy) const {
    DistanceTable found = layout;
    found.data = copy;
    return found;
  }
  [[nodiscard]] DistanceTable table() const { return table(data.data()); }
};

/// The frame is the body's own, about Body::center. `domain` is that of the whole case, and `spacing` the
/// cell in which lengths are counted. See own_frame() for the faces of the domain at which a shape has no
/// end. The result does not depend on the number of threads.
DistanceField distance_field(const Body& body, const Domain& domain, double spacing);

}  // namespace ostro
