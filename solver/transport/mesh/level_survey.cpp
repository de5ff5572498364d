#include "solver/transport/mesh/level_survey.hpp"

#include "geometry/parallel_for.hpp"
#include "solver/transport/mesh/port_faces.hpp"

namespace ostro {
namespace {

class LevelSurveyor {
 public:
  LevelSurveyor(const MeshLevels& levels, const LevelPieces& pieces, const CellKinds& kinds,
                std::span<PlaceRole> roles)
      : levels_(levels),
        pieces_(pieces),
        kinds_(kinds),
        roles_(roles),
        level_(pieces.level()),
        plan_(levels[level_].plan()),
        all_faces_((1U << 2 * levels.dimensions()) - 1) {}

  /// Takes the cells that no surface cuts. Threads may take different slabs at once.
  void add_slab(const CellBox& slab, LevelSurvey& found) const {
    for_each_row(slab, [&](int y, int z) {
      Place place = kinds_.box().place_of({0, y, z});
      for (int x = 0; x < slab.end.x; ++x, ++place) {
        if (kinds_.is_in_open_fluid(place)) {
          roles_[place] = PlaceRole::plain_fluid;
        } else if (!kinds_.is_cut(place) && (kinds_.has_volume(place) || may_face_seam(place))) {
          add_cell({x, y, z}, place, found);
        }
      }
    });
  }

  /// Of the ranks that know a face, the one that owns its first active piece takes it.
  void add_cut_faces(LevelSurvey& found) const {
    for (const CutFace& listed : pieces_.cut().faces) {
      const CutFace face = plan_.is_active(listed.first.cell) ? listed : reversed(listed, plan_.domain);
      if (kinds_.box().owned.contains(face.first.cell) && plan_.is_active(face.first.cell))
        add_face(face, found);
    }
  }

  /// A port's link makes a node even of a cell with six plain faces.
  void add_ports(LevelSurvey& found) const {
    for (const VolumeKey key : add_linked_ports(levels_, level_, found.parts)) {
      PlaceRole& role = roles_[kinds_.box().place_of(levels_.cell_of(key))];
      if (role != PlaceRole::plain_fluid) continue;
      role = PlaceRole::node;
      found.nodes.push_back({{key, filled_with_fluid, levels_.cell_volume(level_)}, all_faces_});
    }
  }

 private:
  using Content = CellKinds::Content;

  /// The coarse side of a seam needs all its fine faces, even those within an inert body.
  [[nodiscard]] bool may_face_seam(Place place) const {
    if (plan_.parent < 0 || kinds_.content(place) != Content::inert) return false;
    for (int axis = 0; axis < levels_.dimensions(); ++axis) {
      const Place step = kinds_.box().step_along(axis);
      if (kinds_.content(place - step) == Content::inactive ||
          kinds_.content(place + step) == Content::inactive)
        return true;
    }
    return false;
  }

  void add_cell(Int3 cell, Place place, LevelSurvey& found) const {
    const std::uint8_t implied = kinds_.implied_faces(place);
    if (implied == all_faces_ && kinds_.content(place) == Content::fluid) {
      roles_[place] = PlaceRole::plain_fluid;
      return;
    }
    const Filling filling = pieces_.filling_of({cell});
    if (implied == all_faces_) {
      roles_[place] = PlaceRole::plain_solid;
      found.plain_solids.push_back({place, std::uint16_t(filling), std::uint16_t(level_)});
      return;
    }
    if (kinds_.has_volume(place) && kinds_.is_whole(place, kinds_.content(place)))
      found.nodes.push_back(
          {{levels_.key_of(level_, {cell}), filling, levels_.cell_volume(level_)}, implied});
    for (int side = 0; side < 2 * levels_.dimensions(); ++side) {
      if ((implied >> side & 1U) == 0) add_whole_side(cell, place, side, found);
    }
  }

  /// Of two active cells, the lower takes the side between them.
  void add_whole_side(Int3 cell, Place place, int side, LevelSurvey& found) const {
    const int axis = side / 2;
    const bool is_upper = side % 2 == 1;
    const Place next =
        is_upper ? place + kinds_.box().step_along(axis) : place - kinds_.box().step_along(axis);
    if (kinds_.has_cut_side(std::min(place, next), axis)) return;
    if (!is_upper && kinds_.content(next) != Content::inactive) return;
    Int3 step;
    step[axis] = is_upper ? 1 : -1;
    add_face({{cell}, {cell + step}, to_real(step), 0.5 * to_real(step), 1}, found);
  }

  /// Its first piece is active.
  void add_face(const CutFace& face, LevelSurvey& found) const {
    const Int3 step = face.second.cell - face.first.cell;
    const std::optional<Int3> next = plan_.domain.wrap(face.second.cell);
    if (!next) {
      const int axis = step.x != 0 ? 0 : step.y != 0 ? 1 : 2;
      found.parts.add_on_boundary(pieces_.side_of(face.first), part_shape(face, levels_, level_),
                                  levels_.boundary_of_face(2 * axis + (step[axis] > 0 ? 1 : 0)));
    } else if (plan_.is_active(*next)) {
      found.parts.add_between(pieces_.side_of(face.first), pieces_.side_of({*next, face.second.piece}, step),
                              part_shape(face, levels_, level_), face.thin_wall);
    } else if (!plan_.region[*next]) {
      found.seams.push_back(seam_face(levels_, pieces_, face));
    }
  }

  const MeshLevels& levels_;
  const LevelPieces& pieces_;
  const CellKinds& kinds_;
  std::span<PlaceRole> roles_;
  int level_;
  const LevelPlan& plan_;
  std::uint8_t all_faces_;
};

}  // namespace

LevelSurvey survey_level(const MeshLevels& levels, const OpeningDiscs& openings, const LevelPieces& pieces,
                         const CellKinds& kinds, std::span<PlaceRole> roles) {
  const LevelSurveyor surveyor(levels, pieces, kinds, roles);
  LevelSurvey survey{FaceParts(levels, openings)};
  const std::vector<CellBox> slabs = slabs_of(levels[pieces.level()].domain(), kinds.box().owned);
  std::vector<LevelSurvey> of_slabs(slabs.size(), survey);
  parallel_for(int(slabs.size()), [&](int slab) { surveyor.add_slab(slabs[slab], of_slabs[slab]); });
  for (LevelSurvey& slab : of_slabs) {
    survey.parts.take(slab.parts);
    std::ranges::copy(slab.seams, std::back_inserter(survey.seams));
    std::ranges::copy(slab.nodes, std::back_inserter(survey.nodes));
    std::ranges::copy(slab.plain_solids, std::back_inserter(survey.plain_solids));
  }
  for (const JoinedVolume& volume : pieces.own_volumes()) survey.nodes.push_back({volume});
  surveyor.add_cut_faces(survey);
  surveyor.add_ports(survey);
  return survey;
}

}  // namespace ostro
