#include "geometry/box_tree.hpp"

namespace ostro {

BoxTree::BoxTree(std::span<const Box> boxes) {
  if (boxes.empty()) return;
  struct Item {
    std::array<float, 3> center;
    int index;
  };
  std::vector<Item> items;
  items.reserve(boxes.size());
  for (const Box& box : boxes) {
    const Vec3 center = 0.5 * (box.min + box.max);
    items.push_back({{float(center.x), float(center.y), float(center.z)}, int(items.size())});
  }

  // Halve each node at the median of the axis along which its boxes' centres spread most.
  constexpr int leaf_size = 8;
  nodes_.push_back({0, int(items.size())});
  for (std::size_t next = 0; next < nodes_.size(); ++next) {
    const int begin = nodes_[next].begin;
    const int end = nodes_[next].end;
    if (end - begin <= leaf_size) continue;
    Box spread = empty_box;
    for (int item = begin; item < end; ++item) {
      const Vec3 center{items[item].center[0], items[item].center[1], items[item].center[2]};
      spread = joined(spread, {center, center});
    }
    const Vec3 size = spread.max - spread.min;
    int axis = size.y > size.x ? 1 : 0;
    if (size.z > size[axis]) axis = 2;
    const int middle = begin + (end - begin) / 2;
    std::nth_element(items.begin() + begin, items.begin() + middle, items.begin() + end,
                     [axis](const Item& a, const Item& b) { return a.center[axis] < b.center[axis]; });
    nodes_[next].children = int(nodes_.size());
    nodes_.push_back({begin, middle});
    nodes_.push_back({middle, end});
  }

  boxes_.reserve(items.size());
  indices_.reserve(items.size());
  for (const Item& item : items) {
    boxes_.push_back(boxes[item.index]);
    indices_.push_back(item.index);
  }
  for (std::size_t index = nodes_.size(); index-- > 0;) {
    Node& node = nodes_[index];
    if (node.children != 0) {
      node.box = joined(nodes_[node.children].box, nodes_[node.children + 1].box);
    } else {
      for (int item = node.begin; item < node.end; ++item) node.box = joined(node.box, boxes_[item]);
    }
  }
}

}  // namespace ostro
