// The levels as the mesh measures them, and names for volumes that mean the same on all ranks.
#pragma once

#include <algorithm>
#include <vector>

#include "geometry/cut_volumes.hpp"
#include "solver/refine/hierarchy.hpp"

namespace ostro {

/// Names a volume by its first piece. Keys rise with the level, z, y, x and the piece.
using VolumeKey = std::uint64_t;
inline constexpr VolumeKey no_volume = ~VolumeKey{0};

class MeshLevels {
 public:
  explicit MeshLevels(const Hierarchy& levels) : levels_(levels) {}

  [[nodiscard]] int count() const { return levels_.size(); }
  [[nodiscard]] const Level& operator[](int level) const { return levels_[level]; }
  [[nodiscard]] const Case& flow() const { return levels_.flow(); }
  [[nodiscard]] int dimensions() const { return flow().domain.dimensions; }
  [[nodiscard]] Ranks& ranks() const { return levels_.coarsest().ranks(); }

  /// These measure a level's cell in cells of the finest level.
  [[nodiscard]] int cell_size(int level) const {
    return finest().plan().substeps() / levels_[level].plan().substeps();
  }
  [[nodiscard]] double side_area(int level) const {
    const double size = cell_size(level);
    return dimensions() == 2 ? size : size * size;
  }
  [[nodiscard]] double cell_volume(int level) const { return side_area(level) * cell_size(level); }

  [[nodiscard]] bool holds_volumes(Filling filling) const {
    return filling == filled_with_fluid || (flow().heat && flow().bodies[filling].material);
  }
  /// The number of a face of the domain among all boundaries. The openings count on from 6.
  [[nodiscard]] int boundary_of_face(int face) const { return int(flow().bodies.size()) + face; }

  /// The cell must lie in the level's box.
  [[nodiscard]] VolumeKey key_of(int level, PieceId id) const {
    const auto cell = VolumeKey(levels_[level].domain().number_of(id.cell));
    return (VolumeKey(level) << cell_bits | cell) << piece_bits | VolumeKey(id.piece);
  }
  [[nodiscard]] static int level_of(VolumeKey key) { return int(key >> (cell_bits + piece_bits)); }
  [[nodiscard]] static bool holds_center(VolumeKey key) { return key % (VolumeKey{1} << piece_bits) == 0; }
  [[nodiscard]] Int3 cell_of(VolumeKey key) const {
    const Int3 cells = levels_[level_of(key)].domain().cells;
    const auto number = std::int64_t((key >> piece_bits) % (VolumeKey{1} << cell_bits));
    const std::int64_t row = number / cells.x;
    return {int(number % cells.x), int(row % cells.y), int(row / cells.y)};
  }
  /// The position in metres of a point that lies `offset` from the centre of the volume's cell.
  [[nodiscard]] Vec3 position_of(VolumeKey key, Vec3 offset) const {
    return levels_[level_of(key)].domain().center_of(cell_of(key)) + finest().domain().spacing * offset;
  }

  [[nodiscard]] int owner_of(VolumeKey key) const {
    const std::vector<CellBox>& shares = levels_[level_of(key)].shares();
    if (shares.size() == 1) return 0;
    const Int3 cell = cell_of(key);
    return int(std::ranges::find_if(shares, [&](const CellBox& share) { return share.contains(cell); }) -
               shares.begin());
  }
  [[nodiscard]] bool is_own(VolumeKey key) const { return owner_of(key) == ranks().rank(); }

  /// Collective. Hands each item to the rank that owns its volume, and gives this rank's in no fixed order.
  template <class Item>
  [[nodiscard]] std::vector<Item> sent_to_owners(std::vector<Item> items, VolumeKey Item::*volume) const {
    std::vector<std::vector<Item>> lists(ranks().count());
    std::erase_if(items, [&](const Item& item) {
      const int owner = owner_of(item.*volume);
      if (owner != ranks().rank()) lists[owner].push_back(item);
      return owner != ranks().rank();
    });
    for (const std::vector<Item>& list : ranks().trade(lists))
      items.insert(items.end(), list.begin(), list.end());
    return items;
  }

 private:
  static constexpr unsigned cell_bits = 40, piece_bits = 13;

  [[nodiscard]] const Level& finest() const { return levels_[count() - 1]; }

  const Hierarchy& levels_;
};

}  // namespace ostro
