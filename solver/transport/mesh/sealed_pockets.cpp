#include "solver/transport/mesh/sealed_pockets.hpp"

namespace ostro {
namespace {

/// A pocket is tiny if none of its pieces has more of a cell's volume than this.
constexpr double tiny_pocket_piece = 0.01;

bool fits_in_pocket(Int3 way) {
  return std::max({std::abs(way.x), std::abs(way.y), std::abs(way.z)}) <= widest_pocket;
}

}  // namespace

std::optional<Filling> body_for_pocket(const MeshLevels& levels, const LevelPieces& pieces,
                                       const CutPiece& piece) {
  const LevelPlan& plan = levels[pieces.level()].plan();
  if (piece.filling != filled_with_fluid || piece.id.piece == 0 || !plan.is_active(piece.id.cell))
    return std::nullopt;

  using Member = std::pair<const CutPiece*, Int3>;  // The second is the way to it from the first piece.
  std::vector<Member> pocket{{&piece, {}}};
  std::pair<double, Filling> largest_wall{0, filled_with_fluid};
  bool is_tiny = true, touches_conductor = false;
  for (std::size_t next = 0; next < pocket.size(); ++next) {
    const auto [own, way] = pocket[next];
    is_tiny = is_tiny && own->volume <= tiny_pocket_piece;
    for (const LevelPieces::Contact contact : pieces.contacts_of(*own)) {
      const CutFace face = pieces.face_of(contact);
      const std::optional<Int3> cell = plan.domain.wrap(face.second.cell);
      if (!cell) continue;
      const PieceId other{*cell, face.second.piece};
      const Filling wall = face.thin_wall != filled_with_fluid ? face.thin_wall : pieces.filling_of(other);
      if (wall != filled_with_fluid) {
        largest_wall = std::max(largest_wall, {face.wetted, wall});
        touches_conductor = touches_conductor || levels.holds_volumes(wall);
        continue;
      }
      if (other.piece == 0 || !plan.is_active(*cell)) return std::nullopt;
      const Member member{pieces.find(other), way + face.second.cell - face.first.cell};
      const auto is_near = [&](const Member& known) { return fits_in_pocket(member.second - known.second); };
      if (member.first == nullptr || !std::ranges::all_of(pocket, is_near)) return std::nullopt;
      if (std::ranges::find(pocket, member) == pocket.end()) pocket.push_back(member);
    }
  }
  if (largest_wall.second == filled_with_fluid || (touches_conductor && !is_tiny)) return std::nullopt;
  return largest_wall.second;
}

}  // namespace ostro
