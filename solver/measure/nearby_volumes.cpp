#include "solver/measure/nearby_volumes.hpp"

#include <algorithm>
#include <tuple>

namespace ostro {
namespace {

auto cell_key_of(const MeshNode* node) {
  return std::tuple(node->level, node->cell.z, node->cell.y, node->cell.x);
}

}  // namespace

VolumeFinder::VolumeFinder(const Hierarchy& levels, const TransportMesh& mesh)
    : levels_(levels), mesh_(mesh) {
  for (const MeshNode& node : std::span(mesh.nodes).first(mesh.own_nodes)) nodes_.push_back(&node);
  std::ranges::stable_sort(nodes_, {}, cell_key_of);
}

Filling VolumeFinder::filling_of(int level, Int3 cell) const {
  if (!levels_[level].geometry().solid[cell]) return filled_with_fluid;
  const std::vector<BodyRun>& runs = mesh_.body_runs[level];
  const auto run =
      std::ranges::upper_bound(runs, std::tuple(cell.z, cell.y, cell.x), {},
                               [](const BodyRun& one) { return std::tuple(one.z, one.y, one.end); });
  return run != runs.end() ? run->body : filled_with_fluid;
}

void VolumeFinder::for_each_near(Vec3 point, double reach,
                                 const std::function<void(const NearbyVolume&)>& visit) const {
  for (int number = 0; number < levels_.size(); ++number) {
    const Level& level = levels_[number];
    const Domain& domain = level.domain();
    CellBox near{{}, {1, 1, 1}};
    for (int axis = 0; axis < domain.dimensions; ++axis) {
      const double place = (point[axis] - domain.origin[axis]) / domain.spacing - 0.5;
      near.begin[axis] = int(std::ceil(place - reach));
      near.end[axis] = int(std::floor(place + reach)) + 1;
    }
    for_each_cell(near, [&](Int3 image) {
      const std::optional<Int3> cell = domain.wrap(image);
      if (!cell || !level.share().contains(*cell) || !level.plan().is_active(*cell)) return;
      const Vec3 offset = domain.center_of(image) - point;
      const Place place = mesh_.boxes[number].place_of(*cell);
      if (mesh_.roles[place] == PlaceRole::plain_fluid || mesh_.roles[place] == PlaceRole::plain_solid)
        visit({number, place, filling_of(number, *cell), offset});
      for (const MeshNode* node :
           std::ranges::equal_range(nodes_, std::tuple(number, cell->z, cell->y, cell->x), {}, cell_key_of)) {
        visit({number, node->place, node->filling,
               offset + (centroid_of(levels_, mesh_, *node) - domain.center_of(*cell)), node});
      }
    });
  }
}

}  // namespace ostro
