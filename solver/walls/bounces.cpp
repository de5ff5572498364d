#include "solver/walls/bounces.hpp"

#include "core/lattice.hpp"
#include "geometry/impact_groups.hpp"
#include "geometry/parallel_for.hpp"

namespace ostro {
namespace {

/// The claims of some patches on the links of one part along one direction.
class Stakes {
 public:
  explicit Stakes(Int3 cell) : cell_(cell) {}

  [[nodiscard]] bool empty() const { return count_ == 0; }

  void add(const std::optional<WallHats::Found>& found, float weight) {
    if (!found) return;
    const Int3 step = found->anchor - cell_;
    if (std::max({std::abs(step.x), std::abs(step.y), std::abs(step.z)}) > farthest_member) return;
    int number = 0;
    while (number < count_ &&
           (stakes_[number].patch != found->patch || stakes_[number].step != to_step(step)))
      ++number;
    if (number == int(stakes_.size())) return;
    if (number == count_) stakes_[count_++] = {found->patch, to_step(step), 0};
    stakes_[number].weight += weight;
  }

  /// Appends bounces whose shares add up to exactly that of `whole`. The largest takes in those too small to
  /// be worth their place in the tables.
  void share_out(const Bounce& whole, std::vector<Bounce>& bounces) const {
    constexpr int least_share = 16;
    const std::span<const Stake> stakes = std::span(stakes_).first(count_);
    if (stakes.empty()) return;
    float total = 0;
    for (const Stake& stake : stakes) total += stake.weight;
    int rest = whole.share;
    const auto append = [&](const Stake& stake, int share) {
      Bounce& bounce = bounces.emplace_back(whole);
      bounce.patch = stake.patch;
      bounce.step = stake.step;
      bounce.share = std::uint16_t(share);
      rest -= share;
    };
    const Stake& largest = *std::ranges::max_element(stakes, {}, &Stake::weight);
    for (const Stake& stake : stakes) {
      const int share = std::min(rest - 1, int(std::lround(stake.weight / total * float(whole.share))));
      if (&stake != &largest && share >= least_share) append(stake, share);
    }
    append(largest, rest);
  }

 private:
  struct Stake {
    std::uint32_t patch;
    CellStep step;
    float weight;
  };

  Int3 cell_;
  int count_ = 0;
  std::array<Stake, 64> stakes_;
};

class BounceTracer {
 public:
  BounceTracer(const PointCover& cover, const WallHats& hats, Band& band, const CellBox& tile)
      : hats_(hats), band_(band), tracer_(cover, tile) {}

  void trace(const PointLines& lines) {
    for (const BlockedLinks& links : tracer_.trace(lines)) {
      BandCell* own = band_.find(links.cell);
      if (own == nullptr || own->is_whole()) continue;
      const int direction = band_.direction_of(links.step);
      if (links.walled.any()) own->walled.emplace_back(direction, links.walled);
      const Route route = band_.route(*own, direction);
      const PointSet blocked = links.blocked - opened_by_centers(*own, direction, route);
      add_bounces(*own, links, blocked - add_fluxes(*own, links, blocked, route), direction, direction);
      if (route.kind == Route::Kind::streams) add_reflected_bounces(*own, links);
    }
  }

 private:
  static PointSet opened_by_centers(const BandCell& own, int direction, const Route& route) {
    return Band::is_decided_by_centers(own, route) ? Band::open_points(own, direction, route) : PointSet{};
  }

  /// Returns those of the points that leave by a port.
  PointSet add_fluxes(BandCell& own, const BlockedLinks& links, const PointSet& points, const Route& route) {
    const PortLinks& ports = band_.ports();
    const bool has_face = route.kind == Route::Kind::port;
    PointSet all_leaving;
    if (!has_face && !ports.is_near_opening(own.cell)) return all_leaving;
    for (int part = 0; part < int(own.parts.size()); ++part) {
      PointSet leaving;
      Impact wall;
      tracer_.for_each_impact(links, points & own.parts[part], [&](int point, const Impact& impact) {
        if (!(has_face && ports.reaches_face(own.cell, links.step, impact)) &&
            !ports.reaches_opening(own.cell, point, links.step, impact))
          return;
        leaving.set(point);
        wall.at += impact.at;
        wall.normal += impact.normal;
      });
      if (!leaving.any()) continue;
      wall.at = wall.at / float(leaving.count());
      if (add_flux(band_, own, part, band_.direction_of(links.step), leaving, &wall))
        all_leaving = all_leaving | leaving;
    }
    return all_leaving;
  }

  /// A link that reaches a reflecting face bounces if its shadow on the face is blocked. It then meets the
  /// wall on its way back from the face.
  void add_reflected_bounces(BandCell& own, const BlockedLinks& shadows) {
    if (GridLayout{band_.domain().cells}.is_inner(own.cell, band_.domain().dimensions)) return;
    for (int direction = 1; direction < int(band_.velocities().size()); ++direction) {
      const Route route = band_.route(own, direction);
      if (route.kind != Route::Kind::reflects || route.step != shadows.step) continue;
      const PointSet points =
          shadows.blocked - own.walled_along(direction) - opened_by_centers(own, direction, route);
      add_bounces(own, shadows, points, direction,
                  band_.direction_of(2 * route.step - band_.velocities()[direction]));
    }
  }

  void add_bounces(BandCell& own, const BlockedLinks& links, const PointSet& points, int direction,
                   int at_wall) {
    for (int part = 0; part < int(own.parts.size()); ++part) {
      const PointSet bounced = points & own.parts[part];
      if (!bounced.any()) continue;
      groups_.start(links.step);
      tracer_.for_each_impact(links, bounced, [&](int point, Impact impact) {
        if (at_wall != direction) reflect(impact, point, links.step, band_.velocities()[direction]);
        groups_.add(impact, 1);
      });
      Stakes stakes(own.cell);
      groups_.for_each_sum([&](const Impact& mean, Int3 to_vertex, float weight) {
        stakes.add(hats_.patch_of(own.cell, to_vertex, mean), weight);
      });
      stakes.share_out({.share = std::uint16_t(bounced.count() * point_share),
                        .fragment = std::uint8_t(part),
                        .direction = std::uint8_t(direction),
                        .at_wall = std::uint8_t(at_wall)},
                       own.bounces);
    }
  }

  /// Moves the impact of a link's shadow to the height above the face at which the link itself arrives.
  void reflect(Impact& impact, int point, Int3 shadow, Int3 c) const {
    const Float3 along = to_floats(to_real(shadow));
    const Float3 start = to_floats(cell_points(band_.domain().dimensions)[point]);
    const float fraction = dot(impact.at - start, along) / dot(along, along);
    for (int axis = 0; axis < 3; ++axis) {
      if (c[axis] == shadow[axis]) continue;
      const float toward_face = float(c[axis]) * start[axis] + fraction;
      impact.at[axis] = float(c[axis]) * std::min(toward_face, 1 - toward_face);
    }
  }

  const WallHats& hats_;
  Band& band_;
  PointTracer tracer_;
  ImpactGroups<float> groups_{0.985F};  // This is the cosine of 10 degrees.
};

}  // namespace

void trace_bounces(const PointCover& cover, const WallHats& hats, Band& band) {
  // The longest links come first, since a reflected link must be known when its shadow is traced.
  std::vector<PointLines> all_lines;
  for (int direction = int(band.velocities().size()) - 2; direction > 0; direction -= 2)
    all_lines.emplace_back(band.velocities()[direction], band.domain().dimensions);
  const std::vector<CellBox> tiles = tracer_tiles(cover);
  parallel_for(int(tiles.size()), [&](int tile) {
    if (!band.has_cell_in(tiles[tile])) return;
    BounceTracer tracer(cover, hats, band, tiles[tile]);
    for (const PointLines& lines : all_lines) tracer.trace(lines);
  });
}

bool add_flux(const Band& band, BandCell& own, int part, int direction, const PointSet& points,
              const Impact* wall) {
  const std::optional<CellStep> step = band.ports().nearest(own.cell, direction, points, wall);
  const auto incoming = std::uint8_t(opposite(direction));
  if (step)
    own.fluxes.push_back(
        {*step, std::uint8_t(part), incoming, incoming, std::uint16_t(points.count() * point_share)});
  return step.has_value();
}

void add_stray_bounces(const Band& band, const WallHats& hats, BandCell& own, int part, int direction,
                       int share, std::uint32_t spare) {
  const CellPoints& points = cell_points(band.domain().dimensions);
  Vec3 sum;
  own.parts[part].for_each([&](int point) { sum += points[point]; });
  const Float3 from = own.is_whole() ? Float3{} : to_floats(sum / double(own.parts[part].count()));
  const Int3 c = band.velocities()[direction];

  // The impact is taken to lie half-way along the link of the centre.
  Stakes stakes(own.cell);
  CellBox vertices;
  for (int axis = 0; axis < 3; ++axis) {
    vertices.begin[axis] = std::min(c[axis], 0);
    vertices.end[axis] = std::max(c[axis], 0) + 1;
  }
  for (const CellBox& box : {vertices, grown(vertices, 1)}) {
    if (!stakes.empty()) break;
    for_each_cell(box,
                  [&](Int3 to_vertex) { stakes.add(hats.patch_facing(own.cell, to_vertex, from, c), 1); });
  }
  if (stakes.empty()) stakes.add(WallHats::Found{spare, own.cell}, 1);
  stakes.share_out({.share = std::uint16_t(share),
                    .fragment = std::uint8_t(part),
                    .direction = std::uint8_t(direction),
                    .at_wall = std::uint8_t(direction)},
                   own.bounces);
}

void blend_narrow_faces(const WallHats& hats, std::span<Bounce> bounces) {
  const auto is_wide_on = [&](const Bounce& bounce, int body) {
    return bounce.patch < hats.patches().size() && !hats.is_narrow(bounce.patch) &&
           hats.patches()[bounce.patch].body == body;
  };
  const Bounce* largest = nullptr;
  for (Bounce& bounce : bounces) {
    if (!hats.is_narrow(bounce.patch)) continue;
    const int body = hats.patches()[bounce.patch].body;
    if (largest == nullptr || !is_wide_on(*largest, body)) {
      largest = nullptr;
      int most = 0;
      for (const Bounce& wide : bounces) {
        if (!is_wide_on(wide, body)) continue;
        int total = 0;
        for (const Bounce& other : bounces)
          total += other.patch == wide.patch && other.step == wide.step ? other.share : 0;
        if (total > most) largest = &wide;
        most = std::max(most, total);
      }
    }
    if (largest == nullptr) continue;
    bounce.patch = largest->patch;
    bounce.step = largest->step;
  }
}

}  // namespace ostro
