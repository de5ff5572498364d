#include "solver/refine/known_walls.hpp"

#include <algorithm>

namespace ostro {
namespace {

int number_of(Int3 step) { return step.x + 3 * step.y + 9 * step.z + 13; }

}  // namespace

KnownWalls::KnownWalls(const Level& level, const CellMask& near)
    : domain_(level.domain()),
      solid_(whole_mask(level.geometry().solid, level.geometry().share)),
      cut_(domain_.cells) {
  const Voxelization& geometry = level.geometry();
  for (auto first = geometry.links.begin(); first != geometry.links.end();) {
    const Int3 cell = first->cell;
    const auto end =
        std::find_if(first, geometry.links.end(), [&](const CutLink& link) { return link.cell != cell; });
    if (near[cell] && level.share().contains(cell)) {
      walls_.push_back(walls_of({first, end}, geometry.velocities, domain_.dimensions));
      walls_.back().is_dragged = std::any_of(first, end, [&](const CutLink& link) {
        const Body& body = level.flow().bodies[link.body];
        return body.slides() && !has_wall_model(level.flow(), body);
      });
    }
    first = end;
  }
  walls_ = level.ranks().gather_on_all<Walls>(walls_);
  std::ranges::sort(walls_, comes_before, &Walls::cell);
  for (const Walls& walls : walls_) cut_.set(walls.cell);
  numbers_ = CellNumbers(cut_);
}

// An eighth's centre lies a quarter of the way along the link through a corner. D3Q19 has no such link, but
// for a flat wall the inverse of the cut's fraction is linear in the direction.
KnownWalls::Walls KnownWalls::walls_of(std::span<const CutLink> links, std::span<const Int3> velocities,
                                       int dimensions) {
  Walls walls{links.front().cell};
  std::array<double, 27> nearness{};
  for (const CutLink& link : links) {
    const int number = number_of(velocities[link.direction]);
    walls.closed |= 1U << number;
    nearness.at(number) = 1 / std::max(double{link.fraction}, 1e-6);
  }
  for (int child = 0; child < 1 << dimensions; ++child) {
    const Int3 c = 2 * child_step(child) - Int3{1, 1, dimensions - 2};
    const auto along = [&](Int3 step) { return nearness.at(number_of(step)); };
    const double toward = velocities.size() != D3Q19::directions
                              ? along(c)
                              : 0.5 * (along({0, c.y, c.z}) + along({c.x, 0, c.z}) + along({c.x, c.y, 0}));
    if (toward > 4) walls.hidden |= 1U << child;
  }
  return walls;
}

std::optional<Int3> KnownWalls::neighbour(Int3 cell, Int3 step) const {
  if (cut_[cell] && (walls_[numbers_[cell]].closed >> number_of(step) & 1U) != 0) return std::nullopt;
  const std::optional<Int3> next = domain_.wrap(cell + step);
  return next && is_fluid(*next) ? next : std::nullopt;
}

}  // namespace ostro
