// A bounding-volume hierarchy: which of many boxes touch a given one.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <vector>

#include "geometry/body.hpp"

namespace ostro {

inline constexpr double unbounded = std::numeric_limits<double>::infinity();
inline constexpr Box empty_box{{unbounded, unbounded, unbounded}, {-unbounded, -unbounded, -unbounded}};

inline Box joined(const Box& a, const Box& b) {
  return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y), std::min(a.min.z, b.min.z)},
          {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y), std::max(a.max.z, b.max.z)}};
}

inline Box box_around(std::span<const Vec3> points) {
  Box box = empty_box;
  for (const Vec3& point : points) box = joined(box, {point, point});
  return box;
}

inline Box grown(const Box& box, double margin) {
  const Vec3 step{margin, margin, margin};
  return {box.min - step, box.max + step};
}

inline bool touch(const Box& a, const Box& b) {
  return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
         a.min.z <= b.max.z && b.min.z <= a.max.z;
}

inline double longest_side(const Box& box) {
  return std::max({box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z});
}

class BoxTree {
 public:
  BoxTree() = default;
  explicit BoxTree(std::span<const Box> boxes);

  /// Calls `visit(index)` for every box that touches the window, in an order fixed by the tree.
  template <class Visit>
  void for_each_touching(const Box& window, const Visit& visit) const {
    std::array<int, 64> pending{};
    for (int count = nodes_.empty() ? 0 : 1; count > 0;) {
      const Node& node = nodes_[pending[--count]];
      if (!touch(node.box, window)) continue;
      if (node.children != 0) {
        pending[count++] = node.children + 1;
        pending[count++] = node.children;
        continue;
      }
      for (int item = node.begin; item < node.end; ++item) {
        if (touch(boxes_[item], window)) visit(indices_[item]);
      }
    }
  }

  /// Calls `visit(index)` for every box whose squared distance from the point is below `squared`, which
  /// `visit` may lower. Near boxes tend to come first.
  template <class Visit>
  void for_each_nearer(Vec3 point, const double& squared, const Visit& visit) const {
    struct Pending {
      int node;
      double squared;
    };
    std::array<Pending, 64> pending;
    pending[0] = {0, 0};
    for (int count = nodes_.empty() ? 0 : 1; count > 0;) {
      if (pending[--count].squared >= squared) continue;
      const Node& node = nodes_[pending[count].node];
      if (node.children != 0) {
        for (const int child : {node.children, node.children + 1})
          pending[count++] = {child, squared_distance(nodes_[child].box, point)};
        if (pending[count - 1].squared > pending[count - 2].squared)
          std::swap(pending[count - 1], pending[count - 2]);
        continue;
      }
      for (int item = node.begin; item < node.end; ++item) {
        if (squared_distance(boxes_[item], point) < squared) visit(indices_[item]);
      }
    }
  }

 private:
  static double squared_distance(const Box& box, Vec3 point) {
    const Vec3 gap = point - Vec3{std::min(std::max(point.x, box.min.x), box.max.x),
                                  std::min(std::max(point.y, box.min.y), box.max.y),
                                  std::min(std::max(point.z, box.min.z), box.max.z)};
    return dot(gap, gap);
  }

  struct Node {
    int begin = 0, end = 0;
    int children = 0;  ///< The index of the first of two children, or 0 in a leaf.
    Box box = empty_box;
  };

  std::vector<Node> nodes_;
  std::vector<Box> boxes_;  ///< They are in the order of the leaves.
  std::vector<int> indices_;
};

}  // namespace ostro
