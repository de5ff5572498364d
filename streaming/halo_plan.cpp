#include "streaming/halo_plan.hpp"

#include <algorithm>
#include <array>

namespace ostro {
namespace {

/// Stored cells of one block, along one axis, that lie together in one owner.
struct Run {
  int owner = 0, from = 0, to = 0, length = 0;
  bool is_halo = false;
};

struct AxisSplit {
  int cells = 1, parts = 1, halo = 0;
  bool periodic = false;

  [[nodiscard]] int begin(int part) const { return int(std::int64_t{cells} * part / parts); }
  [[nodiscard]] int stored_begin(int part) const {
    return periodic ? begin(part) - halo : std::max(0, begin(part) - halo);
  }
  [[nodiscard]] int stored_end(int part) const {
    return periodic ? begin(part + 1) + halo : std::min(cells, begin(part + 1) + halo);
  }

  [[nodiscard]] std::vector<Run> runs(int part) const {
    std::vector<Run> found;
    for (int index = stored_begin(part); index < stored_end(part);) {
      const int image = modulo(index, cells);
      int owner = 0;
      while (begin(owner + 1) <= image) ++owner;
      const int length = std::min(begin(owner + 1) - image, stored_end(part) - index);
      found.push_back(
          {owner, image - stored_begin(owner), index - stored_begin(part), length, index != begin(part)});
      index += length;
    }
    return found;
  }
};

void add_transfers(const std::array<AxisSplit, 3>& axes, Int3 part, HaloPlan& plan) {
  const auto number = [&](Int3 p) { return (p.z * axes[1].parts + p.y) * axes[0].parts + p.x; };
  for (const Run& z : axes[2].runs(part.z)) {
    for (const Run& y : axes[1].runs(part.y)) {
      for (const Run& x : axes[0].runs(part.x)) {
        if (!x.is_halo && !y.is_halo && !z.is_halo) continue;
        plan.transfers.push_back({number({x.owner, y.owner, z.owner}),
                                  number(part),
                                  {x.from, y.from, z.from},
                                  {x.to, y.to, z.to},
                                  {x.length, y.length, z.length}});
      }
    }
  }
}

}  // namespace

HaloPlan plan_halos(const Domain& domain, Int3 counts, int halo_width) {
  std::array<AxisSplit, 3> axes;
  for (int axis = 0; axis < 3; ++axis) {
    const bool ragged = axis == 0 && domain.periodic.x && domain.cells.x % row_alignment != 0;
    axes[axis] = {domain.cells[axis], counts[axis], counts[axis] > 1 || ragged ? halo_width : 0,
                  domain.periodic[axis]};
  }

  HaloPlan plan;
  for_each_cell(CellBox{{}, counts}, [&](Int3 part) {
    BlockExtent block;
    for (int axis = 0; axis < 3; ++axis) {
      const AxisSplit& split = axes[axis];
      block.owned.begin[axis] = split.begin(part[axis]);
      block.owned.end[axis] = split.begin(part[axis] + 1);
      block.stored.begin[axis] = split.stored_begin(part[axis]);
      block.stored.end[axis] = split.stored_end(part[axis]);
      block.layout.periodic[axis] = split.periodic && split.halo == 0;
    }
    block.layout.cells = block.stored.extents();
    plan.blocks.push_back(block);
    add_transfers(axes, part, plan);
  });
  return plan;
}

}  // namespace ostro
