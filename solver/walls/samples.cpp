#include "solver/walls/samples.hpp"

namespace ostro {
namespace {

Int3 nearest_cell(Vec3 point) {
  return {int(std::lround(point.x)), int(std::lround(point.y)), int(std::lround(point.z))};
}

double longest_part(Vec3 a) { return std::max({std::abs(a.x), std::abs(a.y), std::abs(a.z)}); }

/// All its positions are measured from the patch's anchor.
class SampleFinder {
 public:
  /// A cell that lies lower than this tells nothing of the flow over the wall.
  static constexpr double least_height = 0.1;

  SampleFinder(const Voxelization& geometry, const CutWalls& walls, const CutPatch& patch)
      : geometry_(geometry),
        walls_(walls),
        anchor_(patch.anchor),
        center_(patch.terms.center - to_real(patch.anchor)),
        normal_(patch.normal) {}

  [[nodiscard]] double height_of(Vec3 point) const { return dot(point - center_, normal_); }
  [[nodiscard]] Vec3 point_at(double height) const { return center_ + height * normal_; }

  /// Returns the height at which a walk from the cell along the normal meets a boundary, if that is lower
  /// than `enough`.
  [[nodiscard]] double free_height(Int3 start, double enough) const {
    const Vec3 stride = normal_ / longest_part(normal_);
    Int3 cell = start;
    for (int steps = 1; height_of(to_real(cell)) < enough; ++steps) {
      const Int3 step = start + nearest_cell(double(steps) * stride) - cell;
      if (const std::optional<double> cut = cut_along(cell, step))
        return height_of(to_real(cell) + *cut * to_real(step));
      cell += step;
    }
    return enough;
  }

  /// Returns whether open links lead straight from one cell to the other, and that has any fluid.
  [[nodiscard]] bool reaches(Int3 start, Int3 goal) const {
    const Vec3 way = to_real(goal - start);
    Int3 cell = start;
    for (int steps = 1; cell != goal; ++steps) {
      const Int3 step = start + nearest_cell(steps / longest_part(way) * way) - cell;
      if (cut_along(cell, step)) return false;
      cell += step;
    }
    const WallNode* node = walls_.grid_node(in_domain(goal));
    return node == nullptr || node->volume > 2;
  }

 private:
  [[nodiscard]] Int3 in_domain(Int3 cell) const {
    return walls_.domain.wrap(anchor_ + cell).value_or(anchor_);
  }

  /// Returns the share of the link at which a body or a face of the domain cuts it.
  [[nodiscard]] std::optional<double> cut_along(Int3 from, Int3 step) const {
    const Int3 cell = in_domain(from);
    for (auto cut = std::ranges::lower_bound(geometry_.links, cell, comes_before, &CutLink::cell);
         cut != geometry_.links.end() && cut->cell == cell; ++cut) {
      if (geometry_.velocities[cut->direction] == step) return cut->fraction;
    }
    return walls_.domain.wrap(cell + step) ? std::nullopt : std::optional(0.5);
  }

  const Voxelization& geometry_;
  const CutWalls& walls_;
  Int3 anchor_;
  Vec3 center_, normal_;
};

}  // namespace

void place_sample(const Voxelization& geometry, const CutWalls& walls, std::span<const Int3> grid_cells,
                  const StepBox& members, double height, CutPatch& patch) {
  const SampleFinder finder(geometry, walls, patch);
  const auto is_usable = [&](Int3 cell) {
    return finder.height_of(to_real(cell)) > SampleFinder::least_height &&
           members.farthest_from({cell, cell}) <= wall_model_reach;
  };
  const auto distance = [&](Int3 cell) { return norm(to_real(cell) - finder.point_at(0.7)); };
  std::optional<Int3> start;
  for (const Int3 cell : grid_cells) {
    if (is_usable(cell) && (!start || distance(cell) < distance(*start))) start = cell;
  }
  if (!start) return;

  const Vec3 point = finder.point_at(std::min(height, finder.free_height(*start, 2 * height) / 2));
  const Int3 low{int(std::floor(point.x)), int(std::floor(point.y)), int(std::floor(point.z))};
  std::vector<std::pair<Int3, double>> cells;
  double total = 0;
  for_each_cell({low, low + Int3{2, 2, walls.domain.dimensions - 1}}, [&](Int3 cell) {
    constexpr double least_weight = 1e-3;
    const Vec3 apart = point - to_real(cell);
    const double weight = (1 - std::abs(apart.x)) * (1 - std::abs(apart.y)) * (1 - std::abs(apart.z));
    if (weight < least_weight || !is_usable(cell) || !finder.reaches(*start, cell)) return;
    cells.emplace_back(cell, weight);
    total += weight;
  });
  if (cells.empty()) cells.emplace_back(*start, total = 1);

  WallSample& sample = patch.terms.sample;
  double mean_height = 0;
  for (std::size_t number = 0; number < cells.size(); ++number) {
    const auto [cell, weight] = cells[number];
    patch.samples[number] = to_step(cell);
    sample.weights[number] = float(weight / total);
    mean_height += weight / total * finder.height_of(to_real(cell));
  }
  sample.height = float(mean_height);
}

}  // namespace ostro
