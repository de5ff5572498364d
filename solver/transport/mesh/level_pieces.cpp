#include "solver/transport/mesh/level_pieces.hpp"

#include <numeric>

#include "geometry/body_runs.hpp"
#include "solver/transport/mesh/sealed_pockets.hpp"
#include "streaming/cell_sets.hpp"

namespace ostro {
namespace {

/// A volume takes in pieces up to two cells away, and their choice depends on pieces two cells farther.
/// Those may belong to a pocket, whose neighbours must be known too.
constexpr int joining_margin = 4 + widest_pocket + 1;
static_assert(joining_margin < geometry_margin);

CutVolumes cut_near_active_cells(const Level& level) {
  const std::vector<Body>& bodies = level.flow().bodies;
  if (bodies.empty()) return {};
  if (level.plan().is_alone()) return cut_volumes(level.domain(), bodies, level.geometry(), joining_margin);
  const CellMask wanted = dilated(level.plan().active, level.domain().periodic, 1);
  return cut_volumes(level.domain(), bodies, level.geometry(), joining_margin, &wanted);
}

}  // namespace

CutFace reversed(const CutFace& face, const Domain& domain) {
  const Int3 step = face.second.cell - face.first.cell;
  const Int3 cell = domain.wrap(face.second.cell).value_or(face.second.cell);
  return {{cell, face.second.piece},
          {cell - step, face.first.piece},
          -face.area,
          face.centroid - to_real(step),
          face.wetted,
          face.thin_wall};
}

LevelPieces::LevelPieces(const MeshLevels& levels, int level)
    : levels_(levels),
      level_(level),
      domain_(levels[level].domain()),
      plan_(levels[level].plan()),
      cut_(cut_near_active_cells(levels[level])),
      hosts_(cut_.pieces.size()) {
  index_rows();
  index_contacts();
  fill_sealed_pockets();
  for (const int round : {1, 2}) {
    for (const CutPiece& piece : cut_.pieces) {
      Host& host = hosts_[number_of(piece)];
      if (piece.id.piece != 0 && host.round == 0 && is_in_mesh(piece)) host = best_host(piece, round);
    }
  }
}

void LevelPieces::index_rows() {
  first_piece_.assign(row_of(0, domain_.cells.z) + 1, 0);
  for (const CutPiece& piece : cut_.pieces) ++first_piece_[row_of(piece.id.cell.y, piece.id.cell.z) + 1];
  std::partial_sum(first_piece_.begin(), first_piece_.end(), first_piece_.begin());
}

void LevelPieces::index_contacts() {
  const auto for_each_contact = [&](const auto& visit) {
    for (std::uint32_t number = 0; number < cut_.faces.size(); ++number) {
      const CutFace& face = cut_.faces[number];
      if (const CutPiece* first = find(face.first)) visit(number_of(*first), Contact{number, true});
      const std::optional<Int3> cell = domain_.wrap(face.second.cell);
      if (const CutPiece* second = cell ? find({*cell, face.second.piece}) : nullptr)
        visit(number_of(*second), Contact{number, false});
    }
  };
  first_contact_.assign(cut_.pieces.size() + 1, 0);
  for_each_contact([&](std::size_t piece, Contact) { ++first_contact_[piece + 1]; });
  std::partial_sum(first_contact_.begin(), first_contact_.end(), first_contact_.begin());
  contacts_.resize(first_contact_.back());
  std::vector<std::uint32_t> next = first_contact_;
  for_each_contact([&](std::size_t piece, Contact contact) { contacts_[next[piece]++] = contact; });
}

void LevelPieces::fill_sealed_pockets() {
  std::vector<std::pair<CutPiece*, Filling>> filled;
  for (CutPiece& piece : cut_.pieces) {
    if (const std::optional<Filling> body = body_for_pocket(levels_, *this, piece))
      filled.emplace_back(&piece, *body);
  }
  for (const auto& [piece, body] : filled) piece->filling = body;
}

LevelPieces::Host LevelPieces::best_host(const CutPiece& piece, int round) const {
  std::vector<std::pair<Int3, double>> shared;  // The step to each host within reach, and the area.
  for (const Contact contact : contacts_of(piece)) {
    const CutFace face = face_of(contact);
    const std::optional<Int3> cell = domain_.wrap(face.second.cell);
    if (!cell || face.thin_wall != filled_with_fluid || !plan_.is_active(*cell)) continue;
    const PieceId other{*cell, face.second.piece};
    if (filling_of(other) != piece.filling) continue;
    Int3 step = face.second.cell - face.first.cell;
    if (other.piece != 0) {
      const CutPiece* between = find(other);
      if (round == 1 || between == nullptr || hosts_[number_of(*between)].round != 1) continue;
      step += hosts_[number_of(*between)].step;
    }
    const auto known = std::ranges::find(shared, step, &std::pair<Int3, double>::first);
    (known != shared.end() ? *known : shared.emplace_back(step, 0)).second += face.wetted;
  }
  if (shared.empty()) return {};
  return {std::ranges::max_element(shared, {}, &std::pair<Int3, double>::second)->first, round};
}

std::span<const CutPiece> LevelPieces::pieces_of(Int3 cell) const {
  const std::size_t row = row_of(cell.y, cell.z);
  const auto row_end = cut_.pieces.begin() + first_piece_[row + 1];
  const auto begin = std::partition_point(cut_.pieces.begin() + first_piece_[row], row_end,
                                          [&](const CutPiece& piece) { return piece.id.cell.x < cell.x; });
  return {begin, std::find_if(begin, row_end, [&](const CutPiece& piece) { return piece.id.cell != cell; })};
}

const CutPiece* LevelPieces::find(PieceId id) const {
  const std::span<const CutPiece> pieces = pieces_of(id.cell);
  return id.piece < std::ssize(pieces) ? &pieces[id.piece] : nullptr;
}

Filling LevelPieces::filling_of(PieceId id) const {
  if (const CutPiece* piece = find(id)) return piece->filling;
  return filling_in_row(runs_in_row(cut_.runs, id.cell.y, id.cell.z), id.cell.x);
}

std::span<const LevelPieces::Contact> LevelPieces::contacts_of(const CutPiece& piece) const {
  const std::size_t number = number_of(piece);
  return std::span(contacts_).subspan(first_contact_[number],
                                      first_contact_[number + 1] - first_contact_[number]);
}

CutFace LevelPieces::face_of(Contact contact) const {
  const CutFace& face = cut_.faces[contact.face];
  return contact.is_first ? face : reversed(face, domain_);
}

void LevelPieces::add_area(Contact contact, Vec3 outward) {
  CutFace& face = cut_.faces[contact.face];
  const double bulge = std::max(face.wetted - norm(face.area), 0.0);
  face.area += contact.is_first ? outward : -outward;
  face.wetted = norm(face.area) + bulge;
}

bool LevelPieces::is_in_mesh(const CutPiece& piece) const {
  return plan_.is_active(piece.id.cell) && levels_.holds_volumes(piece.filling);
}

PieceId LevelPieces::volume_of(const CutPiece& piece) const {
  const Host& host = hosts_[number_of(piece)];
  if (host.round == 0) return piece.id;
  return {domain_.wrap(piece.id.cell + host.step).value_or(piece.id.cell), 0};
}

PartSide LevelPieces::side_of(PieceId id, Int3 step) const {
  const CutPiece* piece = find(id);
  const Filling filling = piece != nullptr ? piece->filling : filling_of(id);
  if (!levels_.holds_volumes(filling)) return {.filling = filling};
  if (piece != nullptr) {
    step += hosts_[number_of(*piece)].step;
    id = volume_of(*piece);
  }
  return {levels_.key_of(level_, id), filling, 2 * levels_.cell_size(level_) * step};
}

std::vector<Int3> LevelPieces::grown_cells() const {
  std::vector<Int3> cells;
  for (const CutPiece& piece : cut_.pieces) {
    if (hosts_[number_of(piece)].round == 1) cells.push_back(volume_of(piece).cell);
  }
  return cells;
}

std::vector<JoinedVolume> LevelPieces::own_volumes() const {
  std::vector<std::pair<VolumeKey, std::size_t>> members;
  for (const CutPiece& piece : cut_.pieces) {
    const PieceId host = volume_of(piece);
    if (is_in_mesh(piece) && levels_[level_].share().contains(host.cell))
      members.emplace_back(levels_.key_of(level_, host), number_of(piece));
  }
  std::ranges::sort(members);

  std::vector<JoinedVolume> volumes;
  for (auto member = members.begin(); member != members.end();) {
    const VolumeKey key = member->first;
    const CutPiece& first = cut_.pieces[member->second];
    double volume = find(volume_of(first)) == nullptr ? 1 : 0;
    Vec3 moment;
    for (; member != members.end() && member->first == key; ++member) {
      const CutPiece& piece = cut_.pieces[member->second];
      volume += piece.volume;
      moment += piece.volume * (piece.centroid - to_real(hosts_[member->second].step));
    }
    volumes.push_back({key, first.filling, volume * levels_.cell_volume(level_),
                       double(levels_.cell_size(level_)) * (volume > 0 ? moment / volume : first.centroid)});
  }
  return volumes;
}

}  // namespace ostro
