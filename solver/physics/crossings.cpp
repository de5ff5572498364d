#include "solver/physics/crossings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <numeric>

#include "core/lattice.hpp"

namespace ostro {
namespace {

using Kind = Crossing::Kind;

constexpr int resting_wall_precedence = 1;

int precedence_of(const Case& flow, const Face& face) {
  if (reflects(flow, face)) return 4;
  if (face.kind().is_wall()) return face.is_resting_wall() ? resting_wall_precedence : 2;
  return face.kind().is_inlet() ? 0 : 3;
}

/// A link with no more than this along an opening's normal runs in its plane.
constexpr double grazing = 1e-6;

/// The median of no values is zero.
double median_of(std::vector<double>& values) {
  const auto middle = values.begin() + std::ptrdiff_t(values.size() / 2);
  std::ranges::nth_element(values, middle);
  return values.empty() ? 0 : *middle;
}

class CrossingFinder {
 public:
  CrossingFinder(const Case& flow, const Voxelization& geometry, std::span<const Int3> velocities)
      : flow_(flow),
        domain_(flow.domain),
        geometry_(geometry),
        velocities_(velocities),
        ranks_(*geometry.share.ranks),
        near_share_(rows_around(domain_, geometry.share.owned, geometry.share.margin - 1)) {
    for (std::size_t face = 0; face < flow.faces.size(); ++face)
      precedence_[face] = precedence_of(flow, flow.faces[face]);
  }

  Crossings find(bool stepped_walls) {
    std::vector<Crossing>& links = found_.links;
    links.reserve(geometry_.links.size());
    for (const CutLink& cut : geometry_.links) {
      links.push_back({cut.cell, cut.fraction, cut.body, Kind::body, std::uint8_t(opposite(cut.direction)), 7,
                       cut.image});
    }
    for (int face = 0; face < 2 * domain_.dimensions; ++face) {
      if (domain_.periodic[face / 2] || (rests(face) && !may_hold_opening(face))) continue;
      const auto sorted = std::ptrdiff_t(links.size());
      add_face(face);
      std::ranges::inplace_merge(links, links.begin() + sorted, comes_before, &Crossing::cell);
    }
    for (std::size_t opening = 0; opening < flow_.openings.size(); ++opening) claim_for_opening(opening);
    std::erase_if(links, [&](const Crossing& link) { return link.kind == Kind::face && rests(link.owner); });
    if (!flow_.openings.empty()) bounce_beside_openings();
    for (Crossing& link : links) link.fraction = stepped_walls ? 0.5F : link.fraction;
    fall_back_where_narrow();
    found_.fallbacks = ranks_.total(found_.fallbacks);
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool is_own(const Crossing& link) const { return geometry_.share.owned.contains(link.cell); }

  [[nodiscard]] bool rests(int face) const { return precedence_[face] == resting_wall_precedence; }

  /// Whether all the cell's neighbours are known.
  [[nodiscard]] bool is_near_share(Int3 cell) const {
    for (int axis = 1; axis < 3; ++axis) {
      const int offset = cell[axis] - near_share_.begin[axis];
      if (modulo(offset, domain_.cells[axis]) >= near_share_.extents()[axis]) return false;
    }
    return true;
  }

  [[nodiscard]] bool may_hold_opening(int face) const {
    const int axis = face / 2;
    const double plane = domain_.origin[axis] + (face % 2) * domain_.cells[axis] * domain_.spacing;
    return std::ranges::any_of(flow_.openings, [&](const Opening& opening) {
      return std::abs(opening.center[axis] - plane) <= opening_reach * domain_.spacing &&
             dot(opening.normal, inward_normal(face)) > 0.9;
    });
  }

  /// The body's link from `cell` along `step`, if it is cut.
  [[nodiscard]] const CutLink* cut_along(Int3 cell, Int3 step) const {
    for (auto cut = std::ranges::lower_bound(geometry_.links, cell, comes_before, &CutLink::cell);
         cut != geometry_.links.end() && cut->cell == cell; ++cut) {
      if (velocities_[cut->direction] == step) return &*cut;
    }
    return nullptr;
  }

  void add_face(int face) {
    CellBox layer{{}, domain_.cells};
    layer.begin[face / 2] = face % 2 == 0 ? 0 : domain_.cells[face / 2] - 1;
    layer.end[face / 2] = layer.begin[face / 2] + 1;
    for_each_cell(layer, [&](Int3 cell) {
      if (!is_near_share(cell) || geometry_.solid[cell]) return;
      for (std::size_t i = 1; i < velocities_.size(); ++i) {
        if (velocities_[i][face / 2] == (face % 2 == 0 ? 1 : -1)) add_face_link(face, cell, std::uint8_t(i));
      }
    });
  }

  void add_face_link(int face, Int3 cell, std::uint8_t direction) {
    const Int3 c = velocities_[direction];
    Crossing link{cell, 0.5F, std::uint16_t(face), Kind::face, direction, 0};
    Int3 mirrored = c, along_face = -c;
    for (int axis = 0; axis < domain_.dimensions; ++axis) {
      const int upstream = cell[axis] - c[axis];
      if (domain_.periodic[axis] || (upstream >= 0 && upstream < domain_.cells[axis])) continue;
      const int met = 2 * axis + (upstream < 0 ? 0 : 1);
      if (std::pair(precedence_[met], met) < std::pair(precedence_[face], face)) return;
      link.mirrored_axes |= 1U << axis;
      mirrored[axis] = -c[axis];
      along_face[axis] = 0;
    }
    if (cut_along(cell, -c) != nullptr) return;

    // A reflection needs a clear path from the cell beside this one.
    const Int3 donor = domain_.wrap(cell + along_face).value_or(cell);
    const CutLink* in_the_way =
        geometry_.solid[donor] ? cut_along(cell, along_face) : cut_along(donor, mirrored);
    if (in_the_way != nullptr) {
      link.mirrored_axes = 0;
      // Where a body cuts the path of a reflected link, the link bounces back.
      if (flow_.faces[face].kind().is_impermeable())
        link = {cell, 0.5F, in_the_way->body, Kind::body, direction, 7, in_the_way->image};
      // A wall that reaches the edge of a pressure face takes the link, as a face that is a wall does.
      if (flow_.faces[face].kind().is_open() && geometry_.solid[donor] && in_the_way->fraction == 0.5F)
        link = {cell, 0.5F, in_the_way->body, Kind::body, direction, 7, in_the_way->image};
    }
    found_.links.push_back(link);
  }

  void claim_for_opening(std::size_t number) {
    const Opening& opening = flow_.openings[number];
    std::vector<std::pair<double, Crossing*>> near;  // The links near the disc, with their heights in cells.
    std::vector<double> facing;                      // The heights of those that come in along the normal.
    const auto along_normal = [&](const Crossing& link) {
      return dot(to_real(velocities_[link.direction]), opening.normal);
    };
    for (Crossing& link : found_.links) {
      if (link.kind == Kind::opening ||
          (link.kind == Kind::face && !rests(link.owner) && !has_wall_model(flow_, flow_.faces[link.owner])))
        continue;
      const Vec3 offset = offset_from(opening, domain_, position_of(link, domain_, velocities_));
      const double height = dot(offset, opening.normal) / domain_.spacing;
      if (std::abs(height) > opening_reach || relative_radius(opening, offset) > 1) continue;
      near.emplace_back(height, &link);
      if (along_normal(link) > grazing && is_own(link)) facing.push_back(height);
    }
    facing = ranks_.gather_on_all<double>(facing);

    // On a flat cap the heights agree, and the wall round it stays out. On a rough one they scatter.
    const double cap_height = median_of(facing);
    for (double& height : facing) height = std::abs(height - cap_height);
    const double tolerance = std::max(0.01, 5 * median_of(facing));
    found_.caps.emplace_back(cap_height, tolerance);
    // The area is in cells, as seen along the normal, so that the two sides of a pipe's wall cancel.
    double area = 0;
    for (const auto& [height, link] : near) {
      if (std::abs(height - cap_height) > tolerance) continue;
      const Int3 c = velocities_[link->direction];
      if (dot(c, c) == 1 && is_own(*link)) area += along_normal(*link);
      if (along_normal(*link) <= grazing) continue;
      *link = {link->cell, 0.5F, std::uint16_t(number), Kind::opening, link->direction};
    }

    const std::vector<double> areas = ranks_.each(area);
    area = std::accumulate(areas.begin(), areas.end(), 0.0);
    const double radius = opening.radius / domain_.spacing;
    if (area >= 0.1 * (domain_.dimensions == 2 ? 2 * radius : std::numbers::pi * radius * radius)) return;
    throw Error(
        ExitCode::bad_input,
        fmt::format(
            "less than a tenth of the opening lies on a surface that faces the fluid along its normal; "
            "put its center within {:g} m of a wall or a vessel's end cap, give it about the cap's "
            "radius, and point its normal into the fluid",
            opening_reach * domain_.spacing),
        opening.where);
  }

  /// A reflection pairs two links of neighbouring cells. If an opening in a modelled face has taken one, the
  /// other bounces back, or mass would be lost.
  void bounce_beside_openings() {
    for (Crossing& link : found_.links) {
      if (link.kind != Kind::face || !has_wall_model(flow_, flow_.faces[link.owner])) continue;
      const Int3 c = velocities_[link.direction];
      Int3 along = c;
      for (int axis = 0; axis < 3; ++axis) along[axis] = (link.mirrored_axes >> axis & 1U) != 0 ? 0 : c[axis];
      const Int3 donor = domain_.wrap(link.cell - along).value_or(link.cell);
      for (const Crossing& other : found_.in_row(donor, donor.x + 1)) {
        if (other.kind == Kind::opening && velocities_[other.direction] == c - 2 * along)
          link.mirrored_axes = 7;
      }
    }
  }

  /// Interpolation reads the population that comes from the next cell away from the wall, or from a port or a
  /// slip face there. Where there is none, the wall moves to half-way.
  void fall_back_where_narrow() {
    for (std::span<Crossing> rest = found_.links; !rest.empty();) {
      const std::span<Crossing> own = rest.first(links_of_first_cell(rest));
      rest = rest.subspan(own.size());
      std::uint32_t walled = 0, open = 0;
      for (const Crossing& link : own) {
        const bool is_wall =
            link.kind == Kind::body || (link.kind == Kind::face && flow_.faces[link.owner].kind().is_wall() &&
                                        !reflects(flow_, flow_.faces[link.owner]));
        (is_wall ? walled : open) |= 1U << link.direction;
      }
      for (Crossing& link : own) {
        const std::uint32_t behind = 1U << opposite(link.direction);
        if (link.fraction == 0.5F || (open & behind) != 0 ||
            ((walled & behind) == 0 && domain_.wrap(link.cell + velocities_[link.direction])))
          continue;
        link.fraction = 0.5F;
        if (is_own(link)) ++found_.fallbacks;
      }
    }
  }

  const Case& flow_;
  const Domain& domain_;
  const Voxelization& geometry_;
  std::span<const Int3> velocities_;
  Ranks& ranks_;
  CellBox near_share_;
  std::array<int, 6> precedence_{};
  Crossings found_;
};

}  // namespace

std::span<const Crossing> Crossings::in_row(Int3 first, int x_end) const {
  const auto begin = std::ranges::lower_bound(links, first, comes_before, &Crossing::cell);
  auto end = begin;
  while (end != links.end() && comes_before(end->cell, {x_end, first.y, first.z})) ++end;
  return {begin, end};
}

Crossings find_crossings(const Case& flow, const Voxelization& geometry, std::span<const Int3> velocities,
                         bool stepped_walls) {
  return CrossingFinder(flow, geometry, velocities).find(stepped_walls);
}

}  // namespace ostro
