#include "geometry/wall_hats.hpp"

#include <tuple>

#include "geometry/impact_groups.hpp"

namespace ostro {
namespace {

/// An edge is sharp if the normal turns by more than 20 degrees.
constexpr float smooth_cosine = 0.9397F;

/// Returns whether two sets of pieces would be flat enough for one hat. A cylinder three cells across just
/// is, and two faces with a narrow fillet between them are not.
bool is_flat_enough(const WallPiece& a, const WallPiece& b) {
  constexpr float least_cosine = 0.64F, shortest_mean_normal = 0.96F;
  const Float3 mean = (a.normal_sum + b.normal_sum) / (a.area + b.area);
  return dot(a.normal(), b.normal()) > least_cosine && std::sqrt(dot(mean, mean)) > shortest_mean_normal;
}

/// Near ties go to the later axis, so that all hats of a wall at 45 degrees choose alike.
int steepest_axis(Float3 normal) {
  const float x = std::abs(normal.x), y = 1.02F * std::abs(normal.y), z = 1.04F * std::abs(normal.z);
  return z >= x && z >= y ? 2 : y >= x ? 1 : 0;
}

}  // namespace

/// The hats that continue a hat at the vertices around its own.
class WallHats::Neighbourhood {
 public:
  Neighbourhood(const Domain& domain, const std::vector<WallPiece>& hats)
      : domain_(domain), hats_(hats), index_(domain.cells, hats, &WallPiece::vertex) {}

  /// Returns the hat itself if it joins no other.
  [[nodiscard]] Target stronger_than(std::uint32_t hat) const {
    constexpr float least_area = 0.12F;
    Target best{hat};
    const auto consider = [&](std::uint32_t other, Int3 step) {
      if (std::pair(hats_[other].area, other) > std::pair(hats_[best.hat].area, best.hat))
        best = {other, step};
    };
    for_each_like(hat, column_of(hat), consider);
    if (best.hat == hat && hats_[hat].area < least_area) for_each_like(hat, all_around, consider);
    return best;
  }

  /// The hats in a column have an area of at least 1 on a wide wall.
  [[nodiscard]] bool is_narrow(std::uint32_t hat) const {
    constexpr float least_area = 0.3F;
    if (hats_[hat].area >= least_area) return false;
    float most = 0;
    for_each_like(hat, all_around, [&](std::uint32_t near, Int3 /*step*/) {
      float area = 0;
      for_each_like(near, column_of(near),
                    [&](std::uint32_t other, Int3 /*step*/) { area += hats_[other].area; });
      most = std::max(most, area);
    });
    return most < least_area;
  }

 private:
  static constexpr CellBox all_around{{-1, -1, -1}, {2, 2, 2}};

  [[nodiscard]] CellBox column_of(std::uint32_t hat) const {
    Int3 up;
    up[steepest_axis(hats_[hat].normal())] = 1;
    return {-up, up + Int3{1, 1, 1}};
  }

  /// Calls visit(other, step), for the hat itself too.
  template <class Visit>
  void for_each_like(std::uint32_t hat, const CellBox& steps, const Visit& visit) const {
    constexpr float like_cosine = 0.92F;
    for_each_cell(steps, [&](Int3 step) {
      const Int3 place = hats_[hat].vertex + step;
      if (folded_vertex(domain_, place) != place) return;
      const CellIndex::Range range = index_.find(domain_.wrap(place).value_or(place));
      for (std::uint32_t other = range.begin; other < range.end; ++other) {
        if (continue_each_other(hats_[hat], hats_[other], like_cosine, step)) visit(other, step);
      }
    });
  }

  const Domain& domain_;
  const std::vector<WallPiece>& hats_;
  CellIndex index_;
};

WallHats::WallHats(const Domain& domain, const std::vector<WallPiece>& pieces) : domain_(domain) {
  std::vector<WallPiece> hats;
  pieces_.reserve(pieces.size());
  for (std::size_t begin = 0, end = 0; begin < pieces.size(); begin = end) {
    while (end < pieces.size() && pieces[end].vertex == pieces[begin].vertex) ++end;
    add_hats(std::span(pieces).subspan(begin, end - begin), hats);
  }
  index_ = CellIndex(domain.cells, pieces_, &Piece::vertex);

  const Neighbourhood around(domain, hats);
  std::vector<Target> next(hats.size());
  for (std::uint32_t hat = 0; hat < hats.size(); ++hat) {
    next[hat] = around.stronger_than(hat);
    patches_.push_back({hats[hat].vertex, hats[hat].body, hats[hat].image});
  }
  constexpr int longest_chain = 3;
  for (std::uint32_t hat = 0; hat < hats.size(); ++hat) {
    Target target{hat};
    for (int link = 0; link < longest_chain; ++link)
      target = {next[target.hat].hat, target.step + next[target.hat].step};
    targets_.push_back(target);
    patches_[target.hat].add(hats[hat], -target.step);
  }
  for (std::uint32_t hat = 0; hat < hats.size(); ++hat)
    are_narrow_.push_back(patches_[hat].area > 0 && around.is_narrow(hat));
}

// This is single-linkage clustering, in which the closest pairs of normals are joined first.
void WallHats::add_hats(std::span<const WallPiece> pieces, std::vector<WallPiece>& hats) {
  std::vector<std::tuple<float, int, int>> pairs;
  std::vector<int> leaders;
  for (int a = 0; a < int(pieces.size()); ++a) {
    leaders.push_back(a);
    for (int b = 0; b < a; ++b) {
      if (continue_each_other(pieces[a], pieces[b], smooth_cosine))
        pairs.emplace_back(-dot(pieces[a].normal(), pieces[b].normal()), a, b);
    }
  }
  std::ranges::sort(pairs);
  std::vector<WallPiece> sums(pieces.begin(), pieces.end());
  for (const auto& [distance, a, b] : pairs) {
    int kept = leaders[a], joining = leaders[b];
    if (kept == joining || !is_flat_enough(sums[kept], sums[joining])) continue;
    if (sums[joining].area > sums[kept].area) std::swap(kept, joining);
    sums[kept].add(sums[joining]);
    std::ranges::replace(leaders, joining, kept);
  }

  std::vector<std::uint32_t> numbers(pieces.size());
  for (int piece = 0; piece < int(pieces.size()); ++piece) {
    numbers[piece] = std::uint32_t(hats.size());
    if (leaders[piece] == piece) hats.push_back(sums[piece]);
  }
  for (std::size_t number = 0; number < pieces.size(); ++number) {
    const WallPiece& piece = pieces[number];
    pieces_.push_back({piece.vertex, piece.normal(), piece.center(), numbers[leaders[number]], piece.body});
  }
}

template <class Fit>
std::optional<WallHats::Found> WallHats::best_at(Int3 cell, Int3 to_vertex, const Fit& fit_of) const {
  const Int3 vertex = folded_vertex(domain_, cell + to_vertex);
  const CellIndex::Range range = index_.find(domain_.wrap(vertex).value_or(vertex));
  std::optional<Found> best;
  for (std::uint32_t number = range.begin; number < range.end; ++number) {
    const Piece& piece = pieces_[number];
    const float fit = fit_of(piece, piece.center + to_floats(to_real(vertex - cell)));
    const Target& target = targets_[piece.hat];
    if (fit > (best ? best->fit : 0)) best = {target.hat, vertex + target.step, fit};
  }
  return best;
}

std::optional<WallHats::Found> WallHats::patch_of(Int3 cell, Int3 to_vertex, const Impact& impact) const {
  return best_at(cell, to_vertex, [&](const Piece& piece, Float3 center) {
    constexpr float least_cosine = 0.7F, cost_of_step = 0.05F;
    const float step = std::abs(dot(piece.normal + impact.normal, center - impact.at)) / 2;
    return piece.body == impact.body ? dot(piece.normal, impact.normal) - least_cosine - cost_of_step * step
                                     : 0;
  });
}

// A wall that faces the link's start beats any that does not, and then one that faces the link wins.
std::optional<WallHats::Found> WallHats::patch_facing(Int3 cell, Int3 to_vertex, Float3 from,
                                                      Int3 step) const {
  const Float3 along = to_floats(to_real(step) / norm(to_real(step)));
  return best_at(cell, to_vertex, [&](const Piece& piece, Float3 center) {
    return dot(piece.normal, from - center) > 0 ? 2 - dot(piece.normal, along) : 0;
  });
}

}  // namespace ostro
