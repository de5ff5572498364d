#include "solver/transport/mesh/mesh.hpp"

#include <utility>

#include "solver/transport/mesh/numbering.hpp"
#include "solver/transport/mesh/port_faces.hpp"
#include "solver/transport/mesh/wall_samples.hpp"

namespace ostro {
namespace {

/// A sample lies at least so many of its cells above its wall.
constexpr double least_sample_height = 0.05;

/// What all levels together hold of this rank's mesh, before anything is numbered.
struct UnnumberedMesh {
  std::vector<ListedVolume> nodes;
  std::vector<FacePart> faces;  ///< Those whose first volume is this rank's.
  std::vector<HaloSource> halos;
};

/// Goes from the finest level to the coarsest, since each needs the seams of those within it. Sets the plain
/// cells and the bodies' runs in the mesh.
UnnumberedMesh survey_levels(const MeshLevels& levels, TransportMesh& mesh) {
  const OpeningDiscs openings(levels);
  FaceParts parts(levels, openings);
  std::vector<std::vector<SeamFace>> seams(levels.count());
  UnnumberedMesh found;
  mesh.body_runs.resize(levels.count());
  for (int level = levels.count() - 1; level >= 0; --level) {
    LevelPieces pieces(levels, level);
    add_seams(levels, pieces, std::move(seams[level]), parts);
    mesh.body_runs[level] = pieces.cut().runs;
    const CellKinds kinds(levels, pieces, mesh.boxes[level]);
    LevelSurvey survey = survey_level(levels, openings, pieces, kinds, mesh.roles);
    parts.take(survey.parts);
    if (level > 0) std::ranges::copy(survey.seams, std::back_inserter(seams[levels[level].plan().parent]));
    found.nodes.insert(found.nodes.begin(), survey.nodes.begin(), survey.nodes.end());
    mesh.plain_solids.insert(mesh.plain_solids.begin(), survey.plain_solids.begin(),
                             survey.plain_solids.end());
    const std::vector<HaloSource> halos = halo_sources(levels, level, kinds);
    found.halos.insert(found.halos.begin(), halos.begin(), halos.end());
  }
  found.faces = parts.joined();
  for (FacePart& face : found.faces) choose_wall_sample(levels, face);
  return found;
}

/// Adds the faces of which this rank owns only the second volume, and puts those of the fluid first. The
/// faces of each first volume come from one rank, and keep their order.
void share_faces(const MeshLevels& levels, std::vector<FacePart>& faces) {
  std::vector<FacePart> shared;
  std::ranges::copy_if(faces, std::back_inserter(shared), [&](const FacePart& face) {
    return face.second != no_volume && !levels.is_own(face.second);
  });
  shared = levels.sent_to_owners(std::move(shared), &FacePart::second);
  std::ranges::stable_sort(shared, {}, &FacePart::first);
  const auto first_shared = faces.insert(faces.end(), shared.begin(), shared.end());
  std::ranges::inplace_merge(faces, first_shared, {}, &FacePart::first);
  std::ranges::stable_partition(faces, &FacePart::is_wet);
}

MeshFace numbered_face(const MeshLevels& levels, const MeshNumbering& numbering, const TransportMesh& mesh,
                       const FacePart& part) {
  const auto& [area, centroid, wetted] = part.shape;
  MeshFace face{.first = numbering.node_of(part.first),
                .boundary = part.boundary,
                .area = area,
                .wetted = wetted,
                .position = levels.position_of(part.first, centroid)};
  face.from_first = centroid - mesh.nodes[face.first].offset;
  if (part.second != no_volume) {
    face.second = numbering.node_of(part.second);
    face.from_second = centroid - 0.5 * to_real(part.doubled_center) - mesh.nodes[face.second].offset;
  }
  if (part.sample != no_volume) {
    const MeshNode sample = numbering.volume_of(part.sample);
    const double size = levels.cell_size(sample.level);
    const Vec3 center = size * to_real({part.sample_step.x, part.sample_step.y, part.sample_step.z});
    face.sample = sample.place;
    face.sample_height =
        std::max(dot(centroid - center - sample.offset, area) / norm(area), least_sample_height * size);
  }
  return face;
}

void list_faces_of_nodes(TransportMesh& mesh) {
  const auto for_each_end = [&](const auto& visit) {
    for (std::uint32_t face = 0; face < mesh.faces.size(); ++face) {
      for (const std::uint32_t node : {mesh.faces[face].first, mesh.faces[face].second}) {
        if (node < mesh.own_nodes) visit(mesh.nodes[node], face);
      }
    }
  };
  for_each_end([](MeshNode& node, std::uint32_t) { ++node.face_count; });
  std::uint32_t count = 0;
  for (MeshNode& node : mesh.nodes) {
    node.first_face = count;
    count += std::exchange(node.face_count, 0);
  }
  mesh.faces_of_nodes.resize(count);
  for_each_end([&](MeshNode& node, std::uint32_t face) {
    mesh.faces_of_nodes[node.first_face + node.face_count++] = face;
  });
}

}  // namespace

TransportMesh make_transport_mesh(const Hierarchy& levels) {
  const MeshLevels measured(levels);
  TransportMesh mesh = lay_out_boxes(measured);
  UnnumberedMesh found = survey_levels(measured, mesh);
  share_faces(measured, found.faces);

  MeshNumbering numbering(measured, std::move(found.nodes), mesh);
  numbering.add_halos(found.halos);
  numbering.add_neighbours(found.faces);
  mesh.faces.reserve(found.faces.size());
  for (const FacePart& part : found.faces)
    mesh.faces.push_back(numbered_face(measured, numbering, mesh, part));
  mesh.fluid_faces = std::uint32_t(std::ranges::count(found.faces, true, &FacePart::is_wet));
  list_faces_of_nodes(mesh);
  return mesh;
}

}  // namespace ostro
