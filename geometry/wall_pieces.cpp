#include "geometry/wall_pieces.hpp"

#include "geometry/impact_groups.hpp"
#include "geometry/parallel_for.hpp"

namespace ostro {
namespace {

/// The normals in one piece lie within 7 degrees of their mean.
constexpr float piece_cosine = 0.9925F;

struct AreaMoments {
  float area = 0;
  Float3 moment;

  friend bool operator==(const AreaMoments&, const AreaMoments&) = default;
  friend AreaMoments operator*(float weight, const AreaMoments& a) {
    return {weight * a.area, weight * a.moment};
  }
  void operator+=(const AreaMoments& other) {
    area += other.area;
    moment += other.moment;
  }
};

/// Adds the piece to one of those from `first` on that it resembles, or else appends it.
void absorb_piece(std::vector<WallPiece>& pieces, std::size_t first, const WallPiece& piece) {
  const auto like = std::ranges::find_if(
      pieces.begin() + std::ptrdiff_t(first), pieces.end(),
      [&](const WallPiece& other) { return continue_each_other(other, piece, piece_cosine); });
  if (like == pieces.end()) return pieces.push_back(piece);
  if (piece.area > like->area) like->image = piece.image;
  like->add(piece);
}

class TileSurveyor {
 public:
  TileSurveyor(const PointCover& cover, const CellBox& tile)
      : scene_(cover.scene()), domain_(scene_.domain()), around_(grown(tile, 2)), tracer_(cover, tile) {}

  void look_along(const PointLines& lines) {
    for (const BlockedLinks& links : tracer_.trace(lines)) {
      sites_.resize(volume(around_.extents()));
      // A plane blocks a cell's links along an axis in one direction only.
      Site& site = site_of(links.cell);
      site.is_divided =
          site.is_divided || links.walled.any() || links.is_layered || site.blocked == -links.step;
      site.blocked = links.step;
      add_pieces(links);
    }
  }

  WallSurvey finish() {
    WallSurvey found;
    if (sites_.empty()) return found;
    for_each_cell(around_, [&](Int3 place) {
      const Site& site = site_of(place);
      const std::optional<Int3> cell = domain_.wrap(place);
      if (!cell) return;
      if (site.is_touched || site.is_divided) found.touched.push_back(*cell);
      if (site.is_divided) found.divided.push_back(*cell);
      for (WallPiece piece : site.pieces) {
        piece.vertex = *cell;
        for (int axis = 0; axis < 3; ++axis) {
          const int image = piece.image[axis] - (place[axis] - piece.vertex[axis]) / domain_.cells[axis];
          piece.image[axis] = std::int8_t(scene_.shape(piece.body).traits().repeats[axis] ? image : 0);
        }
        found.pieces.push_back(piece);
      }
    });
    return found;
  }

 private:
  struct Site {
    std::vector<WallPiece> pieces;
    Int3 blocked;  ///< This is the last step along which its links were blocked.
    bool is_touched = false, is_divided = false;
  };

  Site& site_of(Int3 cell) {
    const Int3 place = cell - around_.begin, size = around_.extents();
    return sites_[(place.z * size.y + place.y) * size.x + place.x];
  }

  // Along an axis |n_a| lines meet a unit of area for each point of a cell, and the squares of n_a add up
  // to 1.
  void add_pieces(const BlockedLinks& links) {
    const Float3 step = to_floats(to_real(links.step));
    groups_.start(links.step);
    std::array<bool, 2> is_hit{};  // The link's own cell comes first, and then the next one.
    tracer_.for_each_impact(links, links.blocked, [&](int /*point*/, const Impact& impact) {
      const float area = -dot(impact.normal, step) / points_per_cell;
      groups_.add(impact, {area, area * impact.at});
      is_hit[dot(impact.at, step) < 0.5F ? 0 : 1] = true;
    });
    if (is_hit[0]) site_of(links.cell).is_touched = true;
    if (is_hit[1]) site_of(links.cell + links.step).is_touched = true;
    groups_.for_each_sum([&](const Impact& mean, Int3 to_vertex, const AreaMoments& sum) {
      constexpr float least_area = 1e-9F;
      if (sum.area < least_area) return;
      const Int3 vertex = folded_vertex(domain_, links.cell + to_vertex);
      const Float3 moment = sum.moment - sum.area * to_floats(to_real(vertex - links.cell));
      absorb_piece(site_of(vertex).pieces, 0,
                   {vertex, mean.body, mean.image, sum.area, sum.area * mean.normal, moment});
    });
  }

  const Scene& scene_;
  const Domain& domain_;
  CellBox around_;
  PointTracer tracer_;
  ImpactGroups<AreaMoments> groups_{piece_cosine};
  std::vector<Site> sites_;
};

}  // namespace

void WallPiece::add(const WallPiece& other, Int3 step) {
  area += other.area;
  normal_sum += other.normal_sum;
  moment += other.moment + other.area * to_floats(to_real(step));
}

bool continue_each_other(const WallPiece& a, const WallPiece& b, float cosine, Int3 step) {
  constexpr float highest_step = 0.35F;
  const Float3 first = a.normal(), second = b.normal();
  return a.body == b.body && dot(first, second) > cosine &&
         std::abs(dot(first + second, b.center() + to_floats(to_real(step)) - a.center())) < 2 * highest_step;
}

WallSurvey survey_walls(const PointCover& cover) {
  const int dimensions = cover.scene().domain().dimensions;
  std::vector<PointLines> axes{{{1, 0, 0}, dimensions}, {{0, 1, 0}, dimensions}};
  if (dimensions == 3) axes.emplace_back(Int3{0, 0, 1}, dimensions);
  const std::vector<CellBox> tiles = tracer_tiles(cover);
  std::vector<WallSurvey> found(tiles.size());
  parallel_for(int(tiles.size()), [&](int tile) {
    TileSurveyor surveyor(cover, tiles[tile]);
    for (const PointLines& lines : axes) surveyor.look_along(lines);
    found[tile] = surveyor.finish();
  });

  WallSurvey all;
  std::vector<WallPiece> pieces;
  for (const WallSurvey& part : found) {
    all.touched.insert(all.touched.end(), part.touched.begin(), part.touched.end());
    all.divided.insert(all.divided.end(), part.divided.begin(), part.divided.end());
    pieces.insert(pieces.end(), part.pieces.begin(), part.pieces.end());
  }
  for (const PointCover::MixedCell& mixed : cover.mixed_cells()) all.touched.push_back(mixed.cell);
  std::ranges::sort(all.divided, comes_before);
  std::ranges::stable_sort(pieces, comes_before, &WallPiece::vertex);
  std::size_t first = 0;
  for (const WallPiece& piece : pieces) {
    if (first < all.pieces.size() && all.pieces[first].vertex != piece.vertex) first = all.pieces.size();
    absorb_piece(all.pieces, first, piece);
  }
  return all;
}

}  // namespace ostro
