// Parts each graded region into clusters, and gives each cluster its box and its masks.
#include "setup/levels/level_plan.hpp"

#include <algorithm>

#include "geometry/body_checks.hpp"
#include "geometry/box_tree.hpp"
#include "geometry/placement.hpp"
#include "setup/levels/grading.hpp"
#include "setup/levels/refinements.hpp"
#include "setup/levels/spacings.hpp"

namespace ostro {
namespace {

/// Parts of a region that come this near, in its cells, are one level.
constexpr int cluster_gap = 16;
/// Two levels become one if that takes at most this many times their cells, and then so many more.
constexpr double joined_box_growth = 1.25, cells_worth_a_level = 4096;
constexpr std::size_t most_levels_in_a_parent = 8;
/// A surface that comes nearer than this to a region's edge, in cells, counts as crossing it.
constexpr int wall_clearance = 6;

struct Cluster {
  BlockSet region;
  CellBox box;
  int halvings = 0, parent = -1;
};

double cells_in(const CellBox& box) { return double(box.extents().x) * box.extents().y * box.extents().z; }

CellBox box_round_both(const CellBox& one, const CellBox& other) {
  CellBox both;
  for (int axis = 0; axis < 3; ++axis) {
    both.begin[axis] = std::min(one.begin[axis], other.begin[axis]);
    both.end[axis] = std::max(one.end[axis], other.end[axis]);
  }
  return both;
}

/// Joins clusters for as long as that costs little, or there are too many.
void join_clusters(std::vector<Cluster>& clusters) {
  while (clusters.size() > 1) {
    std::tuple<double, std::size_t, std::size_t> best{unbounded, 0, 0};
    for (std::size_t later = 1; later < clusters.size(); ++later) {
      for (std::size_t earlier = 0; earlier < later; ++earlier) {
        const CellBox &one = clusters[earlier].box, &other = clusters[later].box;
        const double waste =
            cells_in(box_round_both(one, other)) - joined_box_growth * (cells_in(one) + cells_in(other));
        best = std::min(best, {waste, earlier, later});
      }
    }
    const auto [waste, earlier, later] = best;
    if (waste > cells_worth_a_level && clusters.size() <= most_levels_in_a_parent) return;
    clusters[earlier].region.add(clusters[later].region);
    clusters[earlier].box = box_round_both(clusters[earlier].box, clusters[later].box);
    clusters.erase(clusters.begin() + std::ptrdiff_t(later));
  }
}

/// Sets or clears the cells of a box within the mask.
void paint_cells(CellMask& mask, const CellBox& box, bool is_set) {
  constexpr int bits = CellMask::word_bits;
  for_each_row(box, [&](int y, int z) {
    const std::span<CellMask::Word> row = mask.row(y, z);
    for (int x = box.begin.x; x < box.end.x;) {
      const int count = std::min(box.end.x - x, bits - x % bits);
      const CellMask::Word ones = (~CellMask::Word{0} >> unsigned(bits - count)) << unsigned(x % bits);
      row[x / bits] = is_set ? row[x / bits] | ones : row[x / bits] & ~ones;
      x += count;
    }
  });
}

class LevelPlanner {
 public:
  explicit LevelPlanner(const Case& flow) : flow_(flow), entries_(flow.refine) {
    for (const Refinement& entry : entries_) check_refinement(entry, flow);
    check_bodies(halved(flow.domain, finest_halvings(flow)), flow.bodies);
    std::optional<FlowEstimate> estimate;
    for (Refinement& entry : entries_) {
      if (!entry.body || entry.within) continue;
      if (!estimate) estimate = estimate_flow(flow);
      entry.within = usual_reach(entry, flow, *estimate).within;
      check_refinement(entry, flow);
    }
    for (const Body& body : flow.bodies) body_bounds_.push_back(bounds_of(body.shape, flow.domain));
  }

  std::vector<LevelPlan> plan() {
    const Location& where = std::ranges::min_element(entries_, {}, &Refinement::spacing)->where;
    clusters_.push_back({BlockSet(flow_.domain, level_block), {{}, flow_.domain.cells}});
    check_level_cells(cells_in(clusters_.front().box), flow_.domain_where);
    for (BlockSet& region : grade_regions(flow_, entries_)) add_clusters(std::move(region));

    double cells = 0;
    for (const Cluster& cluster : clusters_) cells += cells_in(cluster.box);
    check_level_cells(cells, where);
    std::vector<LevelPlan> plans;
    for (const Cluster& cluster : clusters_) add_plan(cluster, plans);
    return plans;
  }

 private:
  /// The region must have half the spacing of the last cluster.
  void add_clusters(BlockSet region) {
    const int halvings = clusters_.back().halvings + 1;
    std::vector<std::vector<Cluster>> of_parent(clusters_.size());
    while (!region.empty()) {
      Cluster cluster{region.take_cluster(cluster_gap), {}, halvings, 0};
      const Box run = box_of(cluster.region.runs().front());
      const auto is_parent = [&](const Cluster& other) {
        return other.halvings == halvings - 1 && other.region.meets({run.min / 2.0, run.max / 2.0});
      };
      if (halvings > 1) cluster.parent = int(std::ranges::find_if(clusters_, is_parent) - clusters_.begin());
      cluster.box = box_with_margins(cluster.region, halvings);
      std::vector<Cluster>& siblings = of_parent.at(cluster.parent);
      siblings.push_back(std::move(cluster));
      join_clusters(siblings);
    }
    for (std::vector<Cluster>& siblings : of_parent)
      std::ranges::move(siblings, std::back_inserter(clusters_));
  }

  [[nodiscard]] bool is_wrapped_by_its_band(std::size_t body, int halvings, double spacing) const {
    return std::ranges::any_of(entries_, [&](const Refinement& entry) {
      if (entry.body != body) return false;
      const int own = halvings_for(flow_.domain.spacing, entry.spacing);
      return own > halvings || (own == halvings && entry.within >= wall_clearance * spacing);
    });
  }

  [[nodiscard]] bool may_wall_cross_edge(const BlockSet& region, int halvings) const {
    const Box own = box_of(region.bounds());
    for (std::size_t body = 0; body < body_bounds_.size(); ++body) {
      if (flow_.bodies[body].moves()) continue;
      const Box near = grown(in_cells(body_bounds_[body], region.grid()), wall_clearance);
      if (!region.meets(near) || is_wrapped_by_its_band(body, halvings, region.grid().spacing)) continue;
      // This first test is quick for a body of any size.
      for (int axis = 0; axis < flow_.domain.dimensions; ++axis) {
        if (std::max(near.min[axis], 0.0) < own.min[axis] ||
            std::min(near.max[axis], double(region.grid().cells[axis])) > own.max[axis])
          return true;
      }
      if (!region.holds(near)) return true;
    }
    return false;
  }

  /// Only a periodic box sees the images of such a body, unless it moves.
  [[nodiscard]] bool does_a_body_stick_out(const Domain& grid, int axis) const {
    for (std::size_t body = 0; body < body_bounds_.size(); ++body) {
      const Box bounds = in_cells(body_bounds_[body], grid);
      if (!flow_.bodies[body].moves() &&
          (bounds.min[axis] < -1e-3 || bounds.max[axis] > grid.cells[axis] + 1e-3))
        return true;
    }
    return false;
  }

  [[nodiscard]] CellBox box_with_margins(const BlockSet& region, int halvings) const {
    const Domain& grid = region.grid();
    const int margin = may_wall_cross_edge(region, halvings) ? level_margin_at_walls : level_margin;
    CellBox box = region.bounds();
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      const int low = box.begin[axis] - margin, high = box.end[axis] + margin, length = grid.cells[axis];
      const bool spans =
          grid.periodic[axis] && (low <= 0 || high >= length || does_a_body_stick_out(grid, axis));
      box.begin[axis] = spans ? 0 : std::max(low, 0);
      box.end[axis] = spans ? length : std::min(high, length);
    }
    return box;
  }

  /// Also takes its region out of its parent's active cells.
  static void add_plan(const Cluster& cluster, std::vector<LevelPlan>& plans) {
    const Domain& grid = cluster.region.grid();
    const Int3 first = cluster.box.begin, extents = cluster.box.extents();
    LevelPlan plan{cluster.halvings, cluster.parent, first, grid, CellMask(extents)};
    plan.domain.cells = extents;
    plan.domain.origin += grid.spacing * to_real(first);
    for (int axis = 0; axis < grid.dimensions; ++axis)
      plan.domain.periodic[axis] = grid.periodic[axis] && extents[axis] == grid.cells[axis];

    if (cluster.parent < 0) paint_cells(plan.region, cluster.box, true);
    for (const CellBox& run : cluster.region.runs()) {
      paint_cells(plan.region, {run.begin - first, run.end - first}, true);
      LevelPlan& parent = plans[cluster.parent];
      // Rounding the end up keeps the one layer of a 2D grid.
      const CellBox covered{run.begin / 2, (run.end + Int3{1, 1, 1}) / 2};
      paint_cells(parent.active, {covered.begin - parent.first, covered.end - parent.first}, false);
    }
    plan.active = plan.region;
    plans.push_back(std::move(plan));
  }

  const Case& flow_;
  std::vector<Refinement> entries_;  ///< Those around bodies all have their `within`.
  std::vector<Box> body_bounds_;
  std::vector<Cluster> clusters_;  ///< The first is the whole domain, and has no blocks.
};

}  // namespace

LevelPlans plan_levels(const Case& flow) {
  if (flow.levels) return flow.levels;
  if (flow.refine.empty())
    return std::make_shared<const std::vector<LevelPlan>>(1, LevelPlan{.domain = flow.domain});
  return std::make_shared<const std::vector<LevelPlan>>(LevelPlanner(flow).plan());
}

}  // namespace ostro
