// Spreads the impacts of one cell's links along one step over the trilinear hat functions of the grid.
// Impacts on the same nearly flat piece of wall are summed first, so that few sums need a place in a patch.
#pragma once

#include <vector>

#include "geometry/point_tracer.hpp"

namespace ostro {

template <class Sum>
class ImpactGroups {
 public:
  struct Group {
    Impact first;
    int count = 0;
    Float3 at, normal;  ///< These are sums.
    std::array<Sum, 64> by_vertex{};

    [[nodiscard]] Impact mean() const {
      return {at / float(count), normal / std::sqrt(dot(normal, normal)), first.body, first.image};
    }
  };

  /// The normals in a group lie within the angle of this cosine of its first one.
  explicit ImpactGroups(float cosine) : cosine_(cosine) {}

  /// Forgets all impacts, and gets ready for those of links along the step.
  void start(Int3 step) {
    groups_.clear();
    for (int axis = 0; axis < 3; ++axis) origin_[axis] = step[axis] < 0 ? -2 : -1;
  }

  void add(const Impact& impact, const Sum& value) {
    Group& group = group_of(impact);
    ++group.count;
    group.at += impact.at;
    group.normal += impact.normal;
    const Float3 place = impact.at - to_floats(to_real(origin_));
    const Int3 low{int(place.x), int(place.y), int(place.z)};
    const Float3 upper = place - to_floats(to_real(low)), lower = Float3{1, 1, 1} - upper;
    const auto add_row = [&](int y, int z, float weight) {
      Sum* row = &group.by_vertex[16 * z + 4 * y + low.x];
      row[0] += (weight * lower.x) * value;
      row[1] += (weight * upper.x) * value;
    };
    add_row(low.y, low.z, lower.y * lower.z);
    add_row(low.y + 1, low.z, upper.y * lower.z);
    add_row(low.y, low.z + 1, lower.y * upper.z);
    add_row(low.y + 1, low.z + 1, upper.y * upper.z);
  }

  /// Calls visit(mean impact, vertex, sum) for each sum that is not zero. The vertex is a step from the cell.
  template <class Visit>
  void for_each_sum(const Visit& visit) const {
    for (const Group& group : groups_) {
      const Impact mean = group.mean();
      for (int vertex = 0; vertex < int(group.by_vertex.size()); ++vertex) {
        if (group.by_vertex[vertex] != Sum{})
          visit(mean, origin_ + Int3{vertex % 4, vertex / 4 % 4, vertex / 16}, group.by_vertex[vertex]);
      }
    }
  }

 private:
  Group& group_of(const Impact& impact) {
    constexpr float farthest_apart = 0.2F;
    for (Group& group : groups_) {
      const Impact& first = group.first;
      if (first.body == impact.body && dot(first.normal, impact.normal) > cosine_ &&
          std::abs(dot(first.normal, impact.at - first.at)) < farthest_apart)
        return group;
    }
    return groups_.emplace_back(Group{impact});
  }

  float cosine_;
  Int3 origin_;
  std::vector<Group> groups_;
};

/// The hats past a closed face are folded onto the outermost cells.
inline Int3 folded_vertex(const Domain& domain, Int3 vertex) {
  for (int axis = 0; axis < 3; ++axis) {
    if (axis >= domain.dimensions || !domain.periodic[axis])
      vertex[axis] = std::clamp(vertex[axis], 0, domain.cells[axis] - 1);
  }
  return vertex;
}

}  // namespace ostro
