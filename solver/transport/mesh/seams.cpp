#include "solver/transport/mesh/seams.hpp"

#include <limits>
#include <tuple>

namespace ostro {
namespace {

auto seam_order(const SeamFace& face) {
  const Vec3& at = face.shape.centroid;
  return std::tie(face.coarse_cell, at.x, at.y, at.z, face.shape.wetted, face.fine.volume, face.fine.filling,
                  face.behind);
}

bool is_within_cell(const CutFace& face) { return face.first.cell == face.second.cell; }

/// How far a point lies outside the walls that a piece has within its cell. It is negative inside them.
double distance_outside(const LevelPieces& coarse, const CutPiece& piece, Vec3 point) {
  double distance = -std::numeric_limits<double>::infinity();
  for (const LevelPieces::Contact contact : coarse.contacts_of(piece)) {
    const CutFace wall = coarse.face_of(contact);
    if (is_within_cell(wall) && wall.second != wall.first && wall.area != Vec3{})
      distance = std::max(distance, dot(point - wall.centroid, wall.area) / norm(wall.area));
  }
  return distance;
}

/// The piece that holds the point best, among those of this filling if there are any.
int piece_behind(const LevelPieces& coarse, std::span<const CutPiece> pieces, Filling filling, Vec3 point) {
  if (pieces.empty()) return 0;
  const auto misfit = [&](const CutPiece& piece) {
    return std::pair(piece.filling != filling, distance_outside(coarse, piece, point));
  };
  return std::ranges::min_element(pieces, {}, misfit)->id.piece;
}

/// The outward area of a piece's faces toward cells that a finer level covers.
Vec3 covered_area(const Level& level, const LevelPieces& coarse, const CutPiece& piece) {
  Vec3 area;
  for (const LevelPieces::Contact contact : coarse.contacts_of(piece)) {
    const CutFace face = coarse.face_of(contact);
    const std::optional<Int3> next = level.domain().wrap(face.second.cell);
    if (next && level.plan().region[*next] && !level.plan().active[*next]) area += face.area;
  }
  return area;
}

/// Each piece of a cell lacks some outward area, and together they lack none. A tree of the largest walls
/// joins them to piece 0, and each piece passes what it lacks to the one before it.
void close_through_walls(LevelPieces& coarse, std::span<const CutPiece> pieces, std::vector<Vec3> lacking) {
  std::vector<bool> is_reached(pieces.size());
  is_reached[0] = true;
  std::vector<LevelPieces::Contact> tree;
  while (tree.size() + 1 < pieces.size()) {
    std::optional<LevelPieces::Contact> largest;
    for (const CutPiece& piece : pieces) {
      if (is_reached[piece.id.piece]) continue;
      for (const LevelPieces::Contact contact : coarse.contacts_of(piece)) {
        const CutFace wall = coarse.face_of(contact);
        if (is_within_cell(wall) && is_reached[wall.second.piece] &&
            (!largest || wall.wetted > coarse.face_of(*largest).wetted))
          largest = contact;
      }
    }
    if (!largest) break;
    tree.push_back(*largest);
    is_reached[coarse.face_of(*largest).first.piece] = true;
  }
  for (; !tree.empty(); tree.pop_back()) {
    const CutFace wall = coarse.face_of(tree.back());
    coarse.add_area(tree.back(), lacking[wall.first.piece]);
    lacking[wall.second.piece] += lacking[wall.first.piece];
  }
}

void add_seams_of_cell(const MeshLevels& levels, LevelPieces& coarse, std::span<const SeamFace> faces,
                       FaceParts& parts) {
  const int level = coarse.level();
  const Int3 cell = levels.cell_of(faces.front().coarse_cell);
  const std::span<const CutPiece> pieces = coarse.pieces_of(cell);
  std::vector<Vec3> lacking;
  for (const CutPiece& piece : pieces) lacking.push_back(covered_area(levels[level], coarse, piece));

  for (const SeamFace& face : faces) {
    const int piece =
        piece_behind(coarse, pieces, face.behind, face.shape.centroid / double(levels.cell_size(level)));
    const PartSide side = coarse.side_of({cell, piece});
    // A body that only the fine level sees still keeps the fluid on its two sides apart.
    const bool hides_body = face.behind != filled_with_fluid && side.filling == filled_with_fluid &&
                            face.fine.filling == filled_with_fluid;
    parts.add_between(face.fine, side, face.shape, hides_body ? face.behind : face.thin_wall);
    if (!pieces.empty()) lacking[piece] += face.shape.area / levels.side_area(level);
  }
  if (!pieces.empty()) close_through_walls(coarse, pieces, std::move(lacking));
}

}  // namespace

PartShape part_shape(const CutFace& face, const MeshLevels& levels, int level) {
  const double area = levels.side_area(level);
  return {area * face.area, double(levels.cell_size(level)) * face.centroid, area * face.wetted};
}

SeamFace seam_face(const MeshLevels& levels, const LevelPieces& fine, const CutFace& face) {
  const LevelPlan& plan = levels[fine.level()].plan();
  const Int3 next = plan.domain.wrap(face.second.cell).value_or(face.second.cell);
  const Int3 in_whole = plan.first + next;
  Int3 doubled_center = 2 * (face.second.cell - face.first.cell);
  for (int axis = 0; axis < levels.dimensions(); ++axis)
    doubled_center[axis] += in_whole[axis] % 2 == 0 ? 1 : -1;
  doubled_center = levels.cell_size(fine.level()) * doubled_center;

  SeamFace seam{levels.key_of(plan.parent, {in_whole / 2 - levels[plan.parent].plan().first}),
                fine.side_of(face.first), part_shape(face, levels, fine.level()),
                fine.filling_of({next, face.second.piece}), face.thin_wall};
  seam.fine.doubled_center += -doubled_center;
  seam.shape.centroid += -0.5 * to_real(doubled_center);
  return seam;
}

void add_seams(const MeshLevels& levels, LevelPieces& coarse, std::vector<SeamFace> faces, FaceParts& parts) {
  faces = levels.sent_to_owners(std::move(faces), &SeamFace::coarse_cell);
  std::ranges::sort(faces, {}, seam_order);
  for (auto begin = faces.begin(); begin != faces.end();) {
    const auto end = std::find_if(
        begin, faces.end(), [&](const SeamFace& face) { return face.coarse_cell != begin->coarse_cell; });
    add_seams_of_cell(levels, coarse, {begin, end}, parts);
    begin = end;
  }
}

}  // namespace ostro
