// A byte for each cell of a level's padded box, which tells where the mesh is regular.
#pragma once

#include <vector>

#include "backend/transport/padded_box.hpp"
#include "solver/transport/mesh/level_pieces.hpp"

namespace ostro {

/// The cells of a box and of its halo.
CellBox padded_cells(const PaddedBox& box, int dimensions);

/// A periodic halo shows the images of the cells.
class CellKinds {
 public:
  /// What a cell's centre lies in. An inert body does not conduct.
  enum class Content : std::uint8_t { fluid = 0, conductor = 0x20, inert = 0x40, inactive = 0x60 };

  CellKinds(const MeshLevels& levels, const LevelPieces& pieces, const PaddedBox& box);

  [[nodiscard]] const PaddedBox& box() const { return box_; }
  [[nodiscard]] Content content(Place place) const { return Content(code(place) & content_bits); }
  [[nodiscard]] bool has_volume(Place place) const { return content(place) < Content::inert; }
  /// Whether it lies beyond a face of the level's box that is not periodic. It then counts as inactive.
  [[nodiscard]] bool is_outside(Place place) const { return (code(place) & outside_bit) != 0; }
  [[nodiscard]] bool is_cut(Place place) const { return (code(place) & cut_bit) != 0; }
  /// Whether it is a whole cell of this content that has taken in no piece.
  [[nodiscard]] bool is_whole(Place place, Content content) const {
    return (code(place) & ~side_bits) == unsigned(content);
  }
  /// Whether CutVolumes lists any face between this cell and the next along the axis.
  [[nodiscard]] bool has_cut_side(Place place, int axis) const { return (code(place) >> axis & 1U) != 0; }

  /// A quick test that holds for most plain cells of fluid, and for no other cell.
  [[nodiscard]] bool is_in_open_fluid(Place place) const {
    const std::uint8_t* own = &codes_[place - origin_];
    unsigned any = *own;
    for (const std::ptrdiff_t step : {1, box_.row_step, box_.layer_step})
      any |= own[-2 * step] | own[-step] | own[step] | own[2 * step];
    return any == 0;
  }
  /// The cell may lie in the halo's first layer.
  [[nodiscard]] bool is_plain_solid(Place place) const;
  /// As in MeshNode, for an owned cell.
  [[nodiscard]] std::uint8_t implied_faces(Place place) const;

 private:
  static constexpr unsigned side_bits = 0x07, cut_bit = 0x08, grown_bit = 0x10, content_bits = 0x60,
                            outside_bit = 0x80;

  [[nodiscard]] unsigned code(Place place) const { return codes_[place - origin_]; }
  /// Whether the face between this cell and the next along the axis is plain.
  [[nodiscard]] bool has_plain_face(Place place, int axis) const;
  void fill_row(const MeshLevels& levels, const LevelPieces& pieces, int y, int z);
  /// Sets bits of a cell and of all its periodic images.
  void mark(Int3 cell, unsigned bits);

  const Domain& domain_;
  PaddedBox box_;
  CellBox padded_;
  Place origin_;
  std::vector<std::uint8_t> codes_;
};

}  // namespace ostro
