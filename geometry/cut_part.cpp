// First every crossing near the part is filed under the row of the fluid cell from which its link starts.
// Then each row is swept: a link is listed if it is blocked or ends in a solid cell.
#include <tuple>
#include <utility>

#include "geometry/part.hpp"

namespace ostro {
namespace {

using ImageOffset = Triple<std::int8_t>;

ImageOffset narrow_image(Int3 image) {
  return {std::int8_t(image.x), std::int8_t(image.y), std::int8_t(image.z)};
}

/// A crossing of a surface, measured from one end of its link.
struct LinkHit {
  int x = 0;
  float fraction = 0;
  std::uint16_t body = 0;
  std::uint8_t direction = 0;  ///< It is 0 where there is no hit.
  std::uint8_t tries = 0;
  ImageOffset image;
};

/// Keeps the first surface met. A surface that the link only grazes is kept only if it meets no other.
void merge_hit(LinkHit& best, const LinkHit& hit) {
  const auto precedence = [](const LinkHit& h) {
    return std::tuple(h.direction == 0, h.tries == 0, h.fraction, h.body, h.image.x, h.image.y, h.image.z);
  };
  const std::uint8_t tries = best.tries | hit.tries;
  if (precedence(hit) < precedence(best)) best = hit;
  best.tries = tries;
}

class PartCutter {
 public:
  PartCutter(const Scene& scene, const CellBox& part, const CellMask& solid, std::span<const Int3> velocities)
      : scene_(scene),
        domain_(scene.domain()),
        part_(part),
        solid_(solid),
        velocities_(velocities),
        hits_(std::size_t(part.extents().y) * part.extents().z),
        best_(velocities.size() * domain_.cells.x),
        near_solid_(solid.row_words()),
        candidates_(solid.row_words()) {
    for (std::size_t index = 1; index < velocities.size(); index += 2)
      directions_.push_back(velocities[index]);
  }

  /// Collects the crossings of the domain's periodic image that lies `wrap` box lengths away.
  void gather(Int3 wrap, std::span<BodyTally> tallies) {
    Int3 offset;
    for (int axis = 0; axis < 3; ++axis) {
      if (wrap[axis] != 0 && (axis >= domain_.dimensions || !domain_.periodic[axis])) return;
      offset[axis] = wrap[axis] * domain_.cells[axis];
    }
    const CellBox cells =
        cells_within(grown(faces_of(domain_), 1), {part_.begin - offset, part_.end - offset});
    if (volume(cells.extents()) == 0) return;
    for (const Instance& instance : scene_.instances_near(grown(centers_of(cells), 1 + 2 * on_surface))) {
      LinkHit hit{.body = std::uint16_t(instance.body), .image = narrow_image(instance.image + wrap)};
      bool crossed = false;
      scene_.cross(instance, cells, directions_, [&](const SurfaceHit& crossing) {
        crossed = crossed || crossing.tries != 0;
        hit.tries = crossing.fraction >= 0 && crossing.fraction <= 1 ? crossing.tries : 0;
        hit.direction = std::uint8_t(2 * crossing.direction + 1);
        file(crossing.from + offset, crossing.fraction, hit);
        ++hit.direction;
        file(crossing.from + offset + directions_[crossing.direction], 1 - crossing.fraction, hit);
      });
      if (crossed) tallies[instance.body].crossed = true;
    }
  }

  std::vector<CutLink> sweep() {
    std::size_t count = 0;
    for (const auto& row : hits_) count += row.size();
    links_.reserve(count);
    for (int z = part_.begin.z; z < part_.end.z; ++z) {
      for (int y = part_.begin.y; y < part_.end.y; ++y) sweep_row(y, z);
    }
    return std::move(links_);
  }

 private:
  static constexpr int bits = CellMask::word_bits;

  static bool bit_at(const CellMask::Word* row, int x) {
    return ((row[x / bits] >> unsigned(x % bits)) & 1U) != 0;
  }
  void add_candidate(int x) { candidates_[x / bits] |= CellMask::Word{1} << unsigned(x % bits); }

  std::vector<LinkHit>& hits_of(int y, int z) {
    return hits_[std::size_t(z - part_.begin.z) * part_.extents().y + (y - part_.begin.y)];
  }

  void file(Int3 cell, double fraction, LinkHit hit) {
    if (fraction < 0 || !part_.contains(cell) || solid_[cell]) return;
    hit.x = cell.x;
    hit.fraction = float(std::min(fraction, 1.0));
    hits_of(cell.y, cell.z).push_back(hit);
  }

  /// Marks the cells of a row that have a solid cell among their 26 neighbours.
  void find_candidates(int y, int z) {
    std::fill(near_solid_.begin(), near_solid_.end(), 0);
    for (int around = 0; around < 9; ++around) {
      const auto other = domain_.wrap({0, y + around % 3 - 1, z + around / 3 - 1});
      rows_[around] = other ? solid_.row(other->y, other->z).data() : nullptr;
      if (!other) continue;
      for (std::size_t word = 0; word < near_solid_.size(); ++word) near_solid_[word] |= rows_[around][word];
    }
    for (std::size_t word = 0; word < near_solid_.size(); ++word) {
      const CellMask::Word here = near_solid_[word];
      candidates_[word] = here | (here << 1U) | (here >> 1U);
      if (word > 0) candidates_[word] |= near_solid_[word - 1] >> unsigned(bits - 1);
      if (word + 1 < near_solid_.size()) candidates_[word] |= near_solid_[word + 1] << unsigned(bits - 1);
    }
    if (bit_at(near_solid_.data(), 0)) add_candidate(domain_.cells.x - 1);
    if (bit_at(near_solid_.data(), domain_.cells.x - 1)) add_candidate(0);
  }

  void sweep_row(int y, int z) {
    find_candidates(y, z);
    for (const LinkHit& hit : hits_of(y, z)) {
      merge_hit(best_[hit.x * velocities_.size() + hit.direction], hit);
      add_candidate(hit.x);
    }
    const auto own = solid_.row(y, z);
    for (int word = 0; word < int(own.size()); ++word) {
      for (CellMask::Word fluid = candidates_[word] & ~own[word]; fluid != 0; fluid &= fluid - 1) {
        const Int3 cell{word * bits + std::countr_zero(fluid), y, z};
        if (part_.contains(cell)) list_links(cell);
      }
    }
  }

  [[nodiscard]] bool ends_in_solid(int x, Int3 velocity) const {
    const CellMask::Word* row = rows_[3 * velocity.z + velocity.y + 4];
    x += velocity.x;
    if (x < 0 || x == domain_.cells.x) {
      if (!domain_.periodic.x) return false;
      x = x < 0 ? domain_.cells.x - 1 : 0;
    }
    return row != nullptr && bit_at(row, x);
  }

  void list_links(Int3 cell) {
    for (int direction = 1; direction < int(velocities_.size()); ++direction) {
      const LinkHit hit = std::exchange(best_[cell.x * velocities_.size() + direction], {});
      if (hit.tries != all_tries && !ends_in_solid(cell.x, velocities_[direction])) continue;
      links_.push_back(hit.direction != 0 ? CutLink{cell, hit.fraction, hit.body, hit.direction, hit.image}
                                          : halfway_link(cell, direction));
    }
  }

  /// Puts the wall half-way along a link that reaches a solid without meeting a surface. That happens where a
  /// body differs across a periodic face.
  [[nodiscard]] CutLink halfway_link(Int3 cell, int direction) const {
    const Int3 end = cell + velocities_[direction];
    const Int3 wrapped = domain_.wrap(end).value_or(cell);
    Instance owner = scene_.owner_of(wrapped);
    for (int axis = 0; axis < 3; ++axis)
      owner.image[axis] += (end[axis] - wrapped[axis]) / domain_.cells[axis];
    return {cell, 0.5F, std::uint16_t(owner.body), std::uint8_t(direction), narrow_image(owner.image)};
  }

  const Scene& scene_;
  Domain domain_;
  CellBox part_;
  const CellMask& solid_;
  std::span<const Int3> velocities_;
  std::vector<Int3> directions_;            ///< It holds one of each opposite pair.
  std::vector<std::vector<LinkHit>> hits_;  ///< Each row has a list.
  std::vector<LinkHit> best_;               ///< The first hit of each link of the current row.
  std::vector<CellMask::Word> near_solid_, candidates_;
  /// The rows around the current one. They are null beyond a closed face.
  std::array<const CellMask::Word*, 9> rows_{};
  std::vector<CutLink> links_;
};

}  // namespace

std::vector<CutLink> cut_part(const Scene& scene, const CellBox& part, const CellMask& solid,
                              std::span<const Int3> velocities, std::span<BodyTally> tallies) {
  PartCutter cutter(scene, part, solid, velocities);
  for (int wrap = 0; wrap < 27; ++wrap)
    cutter.gather({wrap % 3 - 1, wrap / 3 % 3 - 1, wrap / 9 - 1}, tallies);
  return cutter.sweep();
}

}  // namespace ostro
