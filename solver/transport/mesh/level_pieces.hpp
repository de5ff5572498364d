// The pieces of one level's cut cells near this rank's share, and the volumes that they join.
#pragma once

#include <span>
#include <vector>

#include "solver/transport/mesh/face_parts.hpp"

namespace ostro {

/// A volume of this rank that is not just a whole cell. It is measured in cells of the finest level.
struct JoinedVolume {
  VolumeKey key = no_volume;
  Filling filling = filled_with_fluid;
  double volume = 0;
  Vec3 offset;  ///< From its cell's centre to its centroid.
};

/// The same face with its second piece first. That piece must lie in the domain, or have an image there.
CutFace reversed(const CutFace& face, const Domain& domain);

/// Cells are named within the level's box, and pieces by their numbers in CutVolumes::pieces.
class LevelPieces {
 public:
  /// One of a piece's faces.
  struct Contact {
    std::uint32_t face = 0;
    bool is_first = true;
  };

  LevelPieces(const MeshLevels& levels, int level);

  [[nodiscard]] int level() const { return level_; }
  [[nodiscard]] const CutVolumes& cut() const { return cut_; }
  /// It is empty for a whole cell.
  [[nodiscard]] std::span<const CutPiece> pieces_of(Int3 cell) const;
  /// It is null for a whole cell.
  [[nodiscard]] const CutPiece* find(PieceId id) const;
  [[nodiscard]] Filling filling_of(PieceId id) const;
  /// The piece must be one of cut().pieces, and not a copy.
  [[nodiscard]] std::span<const Contact> contacts_of(const CutPiece& piece) const;
  /// The face, with the piece that it belongs to first.
  [[nodiscard]] CutFace face_of(Contact contact) const;
  /// Adds to the area that points out of the contact's piece.
  void add_area(Contact contact, Vec3 outward);

  /// An active piece as the side of a face, whose reference point is the centre of the cell `step` before the
  /// piece's own.
  [[nodiscard]] PartSide side_of(PieceId id, Int3 step = {}) const;
  /// The cells whose volumes have taken in other pieces. A cell may be named several times.
  [[nodiscard]] std::vector<Int3> grown_cells() const;
  /// They rise by key.
  [[nodiscard]] std::vector<JoinedVolume> own_volumes() const;

 private:
  /// The volume that a piece has joined is that of piece 0 in the cell `step` from its own.
  struct Host {
    Int3 step;
    int round = 0;  ///< It is 1 if the two touch, 2 if a piece lies between them, and 0 if there is no host.
  };

  [[nodiscard]] std::size_t row_of(int y, int z) const { return std::size_t(z) * domain_.cells.y + y; }
  [[nodiscard]] std::size_t number_of(const CutPiece& piece) const { return &piece - cut_.pieces.data(); }
  [[nodiscard]] bool is_in_mesh(const CutPiece& piece) const;
  [[nodiscard]] PieceId volume_of(const CutPiece& piece) const;
  void index_rows();
  void index_contacts();
  void fill_sealed_pockets();
  [[nodiscard]] Host best_host(const CutPiece& piece, int round) const;

  const MeshLevels& levels_;
  int level_;
  const Domain& domain_;
  const LevelPlan& plan_;
  CutVolumes cut_;
  std::vector<std::uint32_t> first_piece_;    ///< By row, with one more entry.
  std::vector<std::uint32_t> first_contact_;  ///< By piece, with one more entry.
  std::vector<Contact> contacts_;
  std::vector<Host> hosts_;
};

}  // namespace ostro
