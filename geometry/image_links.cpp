// Every wall lies half-way. A link is cut if it ends in a solid cell, or if no way along the axes leads
// through fluid to its end. The links are counted first, so that each is written once, in its final place.
#include "geometry/image_links.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "geometry/parallel_for.hpp"

namespace ostro {
namespace {

class ImageRowCutter {
 public:
  using Word = CellMask::Word;
  static constexpr int bits = CellMask::word_bits;

  ImageRowCutter(const Domain& domain, const CellMask& solid, std::span<const Int3> velocities)
      : domain_(domain), solid_(solid), velocities_(velocities), no_solid_(solid.row_words()) {
    for (std::size_t direction = 1; direction < velocities.size(); ++direction) {
      const Int3 velocity = velocities[direction];
      // A diagonal link is split into a step along its first axis and a step along the rest. For a link along
      // an axis, one of the two steps is zero.
      const Int3 first = velocity.x != 0 ? Int3{velocity.x, 0, 0} : Int3{0, velocity.y, 0};
      paths_[direction] = {place_of(velocity), place_of(first), place_of(velocity - first)};
    }
  }

  std::size_t count(const CellBox& slab) {
    std::size_t total = 0;
    for_each_word(slab, [&](Int3 /*first*/) {
      for (std::size_t direction = 1; direction < velocities_.size(); ++direction)
        total += std::popcount(cut_[direction]);
    });
    return total;
  }

  void write(const CellBox& slab, CutLink* link) {
    for_each_word(slab, [&](Int3 first) {
      std::array<Word, bits> directions{};
      for (unsigned direction = 1; direction < velocities_.size(); ++direction) {
        for (Word cells = cut_[direction]; cells != 0; cells &= cells - 1) {
          directions[std::countr_zero(cells)] |= Word{1} << direction;
        }
      }
      for (int bit = 0; bit < bits; ++bit) {
        for (Word left = directions[bit]; left != 0; left &= left - 1) {
          *link++ = link_of({first.x + bit, first.y, first.z}, std::countr_zero(left));
        }
      }
    });
  }

 private:
  /// A path's members are indices among the 27 cells around a link's start.
  struct Path {
    int end = 0, one_side = 0, other_side = 0;
  };
  static int place_of(Int3 step) { return 9 * step.z + 3 * step.y + step.x + 13; }

  /// A wall in a periodic face counts as that of the high face.
  [[nodiscard]] CutLink link_of(Int3 cell, int direction) const {
    const Int3 end = cell + velocities_[direction];
    const auto image = [](int coordinate) { return std::int8_t(coordinate < 0 ? -1 : 0); };
    return {cell, 0.5F, 0, std::uint8_t(direction), {image(end.x), image(end.y), image(end.z)}};
  }

  /// Sets cut_ for each word that has fluid, and visits it with its first cell.
  template <class Visit>
  void for_each_word(const CellBox& slab, const Visit& visit) {
    for (int z = slab.begin.z; z < slab.end.z; ++z) {
      for (int y = slab.begin.y; y < slab.end.y; ++y) {
        for (int around = 0; around < 9; ++around) {
          const auto other = domain_.wrap({0, y + around % 3 - 1, z + around / 3 - 1});
          rows_[around] = other ? solid_.row(other->y, other->z).data() : no_solid_.data();
        }
        for (int word = 0; word < solid_.row_words(); ++word) {
          if (cut_word(word)) visit(Int3{word * bits, y, z});
        }
      }
    }
  }

  bool cut_word(int word) {
    const int last_word = solid_.row_words() - 1;
    const auto last_bit = unsigned((domain_.cells.x - 1) % bits);
    const unsigned top = word == last_word ? last_bit : bits - 1;
    const Word fluid = ~rows_[4][word] & (~Word{0} >> (bits - 1 - top));
    if (fluid == 0) return false;
    const Word wraps = domain_.periodic.x ? 1 : 0;
    std::array<Word, 27> solid{};
    for (std::size_t around = 0; around < 9; ++around) {
      const Word* row = rows_[around];
      const Word before =
          word > 0 ? row[word - 1] >> unsigned(bits - 1) : (row[last_word] >> last_bit) & wraps;
      const Word after = word < last_word ? row[word + 1] & 1U : row[0] & wraps;
      solid[3 * around] = (row[word] << 1U) | before;
      solid[3 * around + 1] = row[word];
      solid[3 * around + 2] = (row[word] >> 1U) | (after << top);
    }
    for (std::size_t direction = 1; direction < velocities_.size(); ++direction) {
      const Path& path = paths_[direction];
      const Int3 c = velocities_[direction];
      Word shut = solid[path.one_side] & solid[path.other_side];
      if (c.x * c.y * c.z != 0) {
        const Word xy = solid[place_of({c.x, c.y, 0})];
        const Word xz = solid[place_of({c.x, 0, c.z})];
        const Word yz = solid[place_of({0, c.y, c.z})];
        shut = (solid[place_of({c.x, 0, 0})] | (xy & xz)) & (solid[place_of({0, c.y, 0})] | (xy & yz)) &
               (solid[place_of({0, 0, c.z})] | (xz & yz));
      }
      cut_[direction] = fluid & (solid[path.end] | shut);
    }
    return true;
  }

  const Domain& domain_;
  const CellMask& solid_;
  std::span<const Int3> velocities_;
  std::vector<Word> no_solid_;  ///< The row beyond a closed face.
  std::array<Path, 27> paths_{};
  std::array<const Word*, 9> rows_{};  ///< The rows around the current one.
  std::array<Word, 27> cut_{};  ///< For each direction, the cells of the current word whose link is cut.
};

}  // namespace

bool is_cellwise_image(const Domain& domain, std::span<const Body> bodies) {
  const auto* image = bodies.size() == 1 ? std::get_if<Voxels>(&bodies[0].shape) : nullptr;
  if (image == nullptr) return false;
  const Int3 voxels = image->solid->extents();  // A finer image is sampled at the cells.
  return voxels.x >= domain.cells.x && voxels.y >= domain.cells.y && voxels.z >= domain.cells.z;
}

std::vector<CutLink> image_links(const Domain& domain, const CellMask& solid,
                                 std::span<const Int3> velocities, std::span<const CellBox> slabs,
                                 const std::function<void(double)>& report) {
  std::vector<std::size_t> starts(slabs.size() + 1);
  parallel_for(int(slabs.size()), [&](int slab) {
    starts[slab + 1] = ImageRowCutter(domain, solid, velocities).count(slabs[slab]);
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<CutLink> links(starts.back());
  parallel_for(
      int(slabs.size()),
      [&](int slab) {
        ImageRowCutter(domain, solid, velocities).write(slabs[slab], links.data() + starts[slab]);
      },
      report);
  return links;
}

}  // namespace ostro
