#include "solver/physics/eddy_fade.hpp"

#include <algorithm>
#include <map>

namespace ostro {
namespace {

/// The points at which bodies meet an inlet, in bins as wide as the reach.
class RimPoints {
 public:
  RimPoints(std::span<const Vec3> points, double reach) : reach_(reach) {
    for (const Vec3 point : points) {
      const Int3 middle = bin_of(point);
      for_each_cell({middle - Int3{1, 1, 1}, middle + Int3{2, 2, 2}}, [&](Int3 bin) {
        near_[{bin.x, bin.y, bin.z}].push_back(point);
      });
    }
  }

  /// It is at most the reach.
  [[nodiscard]] double distance_from(Vec3 position) const {
    const Int3 bin = bin_of(position);
    const auto found = near_.find({bin.x, bin.y, bin.z});
    if (found == near_.end()) return reach_;
    double least = reach_ * reach_;
    for (const Vec3 point : found->second) least = std::min(least, dot(point - position, point - position));
    return std::sqrt(least);
  }

 private:
  [[nodiscard]] Int3 bin_of(Vec3 point) const {
    return {int(std::floor(point.x / reach_)), int(std::floor(point.y / reach_)),
            int(std::floor(point.z / reach_))};
  }

  double reach_;
  std::map<std::array<int, 3>, std::vector<Vec3>> near_;
};

/// The nearest wall of each of the inlet's cells that has one, in cells and from all ranks.
std::vector<Vec3> find_rim(std::span<const Crossing> links, const Crossings& crossings, const Share& share,
                           std::span<const Int3> velocities) {
  std::vector<Vec3> points;
  for (; !links.empty(); links = links.subspan(links_of_first_cell(links))) {
    const Int3 cell = links.front().cell;
    if (!share.owned.contains(cell)) continue;
    std::optional<Vec3> nearest;
    for (const Crossing& other : crossings.in_row(cell, cell.x + 1)) {
      const Vec3 offset = -double{other.fraction} * to_real(velocities[other.direction]);
      if (other.kind == Crossing::Kind::body && (!nearest || norm(offset) < norm(*nearest))) nearest = offset;
    }
    if (nearest) points.push_back(to_real(cell) + *nearest);
  }
  return share.ranks->gather_on_all<Vec3>(points);
}

}  // namespace

std::vector<Vec3> fade_at_rim(const Case& flow, const BoundaryView& inlet, std::span<const Crossing> links,
                              const Crossings& crossings, const Share& share,
                              std::span<const Int3> velocities, double reach) {
  const Domain& domain = flow.domain;
  const RimPoints rim(find_rim(links, crossings, share, velocities), reach);
  const auto share_at = [&](double distance) {
    const double way = std::clamp(distance / reach, 0.0, 1.0);
    return way * (2 - way);
  };
  std::vector<Vec3> fades;
  fades.reserve(links.size());
  for (; !links.empty(); links = links.subspan(links_of_first_cell(links))) {
    const Int3 cell = links.front().cell;
    double distance = rim.distance_from(to_real(cell));
    if (const Opening* opening = inlet.opening; opening != nullptr) {
      const double radius = relative_radius(*opening, offset_from(*opening, domain, domain.center_of(cell)));
      distance = std::min(distance, (1 - radius) * opening->radius / domain.spacing);
    }
    Vec3 fade{1, 1, 1};
    for (int face = 0; face < 2 * domain.dimensions; ++face) {
      const int axis = face / 2;
      if (std::abs(inlet.normal[axis]) > 0.5) continue;
      const double gap = face % 2 == 0 ? cell[axis] + 0.5 : domain.cells[axis] - 0.5 - cell[axis];
      if (flow.faces[face].kind().is_wall()) distance = std::min(distance, gap);
      if (flow.faces[face].kind().is_slip()) fade[axis] *= share_at(gap);
    }
    fades.insert(fades.end(), links_of_first_cell(links), share_at(distance) * fade);
  }
  return fades;
}

}  // namespace ostro
