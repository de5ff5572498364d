#include "geometry/cell_pieces.hpp"

#include <numeric>

namespace ostro {
namespace {

/// Parts that share less area only touch in a line.
constexpr double least_contact = 1e-12;

/// Disjoint sets of a cell's parts. The part that names a set holds the sums over it.
class PartGroups {
 public:
  explicit PartGroups(std::vector<ConvexPart>& parts) : parts_(parts), parent_(parts.size()) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  int group_of(int part) {
    while (parent_[part] != part) part = parent_[part] = parent_[parent_[part]];
    return part;
  }

  /// The contacts must be sorted from large to small. The two sides of a thin wall stay apart, even if the
  /// fluid reaches round its edge within the cell.
  void join_alike(std::span<const PartContact> contacts, bool has_thin_walls) {
    for (const PartContact& contact : contacts) {
      const int back = group_of(contact.back), front = group_of(contact.front);
      if (back == front || parts_[back].filling != parts_[front].filling) continue;
      const auto separates = [&](const PartContact& wall) {
        return wall.thin_wall != filled_with_fluid &&
               std::minmax({group_of(wall.back), group_of(wall.front)}) == std::minmax({back, front});
      };
      if (!has_thin_walls || std::ranges::none_of(contacts, separates)) join(back, front);
    }
  }

  /// A group that is much thinner than on_surface joins the one across its largest contact, unless that would
  /// open a thin wall to the next cell. What is left of a film of solid in the fluid is a thin wall.
  void absorb_slivers(std::span<PartContact> contacts) {
    for (const bool across_walls : {false, true}) {
      for (PartContact& contact : contacts) {
        const Filling body =
            std::max({parts_[contact.back].filling, parts_[contact.front].filling, contact.thin_wall});
        int small = group_of(contact.back), large = group_of(contact.front);
        if (small == large || across_walls != (body != filled_with_fluid)) continue;
        if (parts_[small].volume > parts_[large].volume) std::swap(small, large);
        const ConvexPart& sum = parts_[small];
        if (across_walls && std::max(sum.filling, parts_[large].filling) == filled_with_fluid) {
          contact.thin_wall = body;
          if (sum.side_area > largest_crack / 10) continue;
        }
        if (sum.volume <= on_surface / 10 * sum.surface.area) join(small, large);
      }
    }
  }

 private:
  void join(int group, int into) {
    parent_[group] = into;
    parts_[into].volume += parts_[group].volume;
    parts_[into].moment += parts_[group].moment;
    parts_[into].surface.add(parts_[group].surface);
    parts_[into].side_area += parts_[group].side_area;
  }

  std::vector<ConvexPart>& parts_;
  std::vector<int> parent_;
};

/// Returns the groups in the order of their pieces. The first is -1 if none has the centre's filling.
std::vector<int> groups_in_order(const CellPartition& partition, PartGroups& groups, Filling center) {
  const std::vector<ConvexPart>& parts = partition.parts;
  std::vector<int> order;
  for (const PartContact& contact : partition.contacts)
    order.insert(order.end(), {groups.group_of(contact.back), groups.group_of(contact.front)});
  if (order.empty())
    order.push_back(int(std::ranges::max_element(parts, {}, &ConvexPart::volume) - parts.begin()));
  std::ranges::sort(order, {}, [&](int group) { return std::pair(-parts[group].volume, group); });
  order.erase(std::unique(order.begin(), order.end()), order.end());

  // A centre on or very near a wall may lie in another part than the lattice has it.
  const int around_center = groups.group_of(partition.tree.leaf_at({}));
  const auto remoteness = [&](int group) {
    if (parts[group].filling != center) return unbounded;
    return group == around_center ? 0 : norm(parts[group].moment) / parts[group].volume;
  };
  const auto nearest = std::ranges::min_element(order, {}, remoteness);
  if (parts[*nearest].filling == center) {
    std::rotate(order.begin(), nearest, nearest + 1);
  } else {
    order.insert(order.begin(), -1);
  }
  return order;
}

/// Adds a contact to the face that it continues, or as a new one.
void add_to_faces(std::vector<InnerFace>& faces, const InnerFace& contact) {
  constexpr double least_cosine = 0.87, most_step = 0.1;
  const Vec3 normal = contact.area / contact.wetted.area;
  for (InnerFace& face : faces) {
    if (face.first != contact.first || face.second != contact.second || face.thin_wall != contact.thin_wall)
      continue;
    const Vec3 own = face.area / norm(face.area), apart = contact.wetted.centroid() - face.wetted.centroid();
    if (dot(normal, own) < least_cosine || std::abs(dot(normal + own, apart)) > 2 * most_step) continue;
    face.area += contact.area;
    face.wetted.add(contact.wetted);
    return;
  }
  faces.push_back(contact);
}

/// Seams, and the cracks that tolerances leave in a thin wall, make no faces of their own where the two
/// pieces have another. Closing the pieces gives their area to that.
std::vector<InnerFace> inner_faces(std::span<const PartContact> contacts, std::span<const CellPiece> pieces,
                                   std::span<const int> piece_of_part) {
  const auto is_minor = [&](const PartContact& contact) {
    if (pieces[piece_of_part[contact.back]].filling != pieces[piece_of_part[contact.front]].filling)
      return contact.is_seam;
    return contact.thin_wall == filled_with_fluid && contact.size.area < largest_crack;
  };
  std::vector<InnerFace> faces;
  for (const bool minor : {false, true}) {
    for (const PartContact& contact : contacts) {
      const int back = piece_of_part[contact.back], front = piece_of_part[contact.front];
      if (back == front || is_minor(contact) != minor) continue;
      const bool is_in_fluid = std::max(pieces[back].filling, pieces[front].filling) == filled_with_fluid;
      const InnerFace face{std::min(back, front), std::max(back, front),
                           (back < front ? contact.size.area : -contact.size.area) * contact.normal,
                           contact.size, is_in_fluid ? contact.thin_wall : filled_with_fluid};
      const auto joins_same = [&](const InnerFace& other) {
        return other.first == face.first && other.second == face.second;
      };
      if (!minor || std::ranges::none_of(faces, joins_same)) add_to_faces(faces, face);
    }
  }
  return faces;
}

/// Passes what each piece lacks to be closed along a tree of the largest faces. The cell as a whole is
/// closed, so nothing is left at the root.
void close_along_tree(CellPieces& cell) {
  std::vector<Vec3> gaps;
  gaps.reserve(cell.pieces.size());
  for (const CellPiece& piece : cell.pieces) gaps.push_back(piece.side_area);
  for (const InnerFace& face : cell.faces) {
    gaps[face.first] += face.area;
    gaps[face.second] += -face.area;
  }
  std::vector<bool> is_reached(gaps.size());
  std::vector<std::pair<InnerFace*, int>> branches;  // Each is a face, and the piece that it reaches.
  is_reached[cell.faces.front().first] = true;
  for (;;) {
    InnerFace* largest = nullptr;
    for (InnerFace& face : cell.faces) {
      if (is_reached[face.first] != is_reached[face.second] &&
          (largest == nullptr || face.wetted.area > largest->wetted.area))
        largest = &face;
    }
    if (largest == nullptr) break;
    const int piece = is_reached[largest->first] ? largest->second : largest->first;
    is_reached[piece] = true;
    branches.emplace_back(largest, piece);
  }
  for (; !branches.empty(); branches.pop_back()) {
    const auto [face, piece] = branches.back();
    const double before = norm(face->area);
    face->area += piece == face->first ? -gaps[piece] : gaps[piece];
    gaps[face->first + face->second - piece] += gaps[piece];
    const double growth = std::max(norm(face->area), least_contact) / before;
    face->wetted = {growth * face->wetted.area, growth * face->wetted.moment};
  }
}

}  // namespace

CellPieces join_parts(Int3 cell, CellPartition partition, Filling center, bool may_be_empty) {
  std::vector<PartContact>& contacts = partition.contacts;
  std::erase_if(contacts, [](const PartContact& contact) { return contact.size.area < least_contact; });
  if (contacts.size() > 1)
    std::ranges::stable_sort(contacts, {}, [](const PartContact& contact) { return -contact.size.area; });
  PartGroups groups(partition.parts);
  groups.join_alike(contacts, !partition.thin.empty());
  groups.absorb_slivers(contacts);
  const std::vector<int> order = groups_in_order(partition, groups, center);

  CellPieces result{.cell = cell, .aligned = partition.aligned, .thin = std::move(partition.thin)};
  if (order.size() == 1 || (order.front() < 0 && !may_be_empty)) {
    result.pieces.push_back({center, 1});
    return result;
  }
  result.pieces.reserve(order.size());
  for (const int group : order) {
    const ConvexPart sum = group < 0 ? ConvexPart{center} : partition.parts[group];
    const bool is_lost_in_rounding = group >= 0 && sum.volume < least_contact;
    result.pieces.push_back(
        is_lost_in_rounding ? CellPiece{sum.filling, least_contact, least_contact * sum.surface.centroid()}
                            : CellPiece{sum.filling, sum.volume, sum.moment});
  }
  std::vector<int> piece_of_part(partition.parts.size());
  for (int part = 0; part < int(piece_of_part.size()); ++part) {
    const auto place = std::ranges::find(order, groups.group_of(part));
    // A part that touches no other has no volume either.
    piece_of_part[part] = place == order.end() ? 1 : int(place - order.begin());
  }
  result.faces = inner_faces(contacts, result.pieces, piece_of_part);
  result.tree = std::move(partition.tree);
  const auto relink = [&](int& link) {
    if (link < 0) link = PlaneTree::link_to_leaf(piece_of_part[-1 - link]);
  };
  relink(result.tree.root);
  for (PlaneTree::Fork& fork : result.tree.forks) {
    relink(fork.back);
    relink(fork.front);
  }
  return result;
}

void close_pieces(CellPieces& cell, CutVolumes& result) {
  if (cell.is_whole()) return;
  if (!cell.faces.empty()) close_along_tree(cell);
  std::erase_if(cell.faces, [](const InnerFace& face) { return norm(face.area) < least_contact / 10; });
  // A corner that none of the neighbours sees is left with no face at all.
  for (int last = int(cell.pieces.size()) - 1; last > 0 && !cell.pieces[last].reaches_side; --last) {
    if (std::ranges::any_of(cell.faces, [&](const InnerFace& face) { return face.second == last; })) break;
    CellPiece& largest =
        *std::ranges::max_element(cell.pieces.begin(), cell.pieces.end() - 1, {}, &CellPiece::volume);
    largest.volume += cell.pieces.back().volume;
    largest.moment += cell.pieces.back().moment;
    cell.pieces.pop_back();
  }
  for (int number = 0; number < int(cell.pieces.size()); ++number) {
    const CellPiece& piece = cell.pieces[number];
    result.pieces.push_back({{cell.cell, number},
                             piece.filling,
                             piece.volume,
                             piece.volume > 0 ? piece.moment / piece.volume : Vec3{}});
  }
  for (const InnerFace& face : cell.faces) {
    result.faces.push_back({{cell.cell, face.first},
                            {cell.cell, face.second},
                            face.area,
                            face.wetted.centroid(),
                            std::max(face.wetted.area, norm(face.area)),
                            face.thin_wall});
  }
}

}  // namespace ostro
