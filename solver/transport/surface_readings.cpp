#include "solver/transport/surface_readings.hpp"

namespace ostro {

std::vector<SurfaceReading> read_surfaces(const DeviceMesh& mesh, const ScalarField& scalar,
                                          const TransportJob& job) {
  const TransportMesh& host = mesh.host();
  std::vector<std::uint32_t> faces;
  for (std::uint32_t number = 0;
       number < (scalar.model().solids.empty() ? host.fluid_faces : host.faces.size()); ++number) {
    if (host.faces[number].boundary >= 0 && host.faces[number].first < host.own_nodes)
      faces.push_back(number);
  }
  const DeviceArray<std::uint32_t> listed(mesh.device(), faces);
  const DeviceArray<ReadFace::Reading> staged(mesh.device(), faces.size());
  mesh.kernels().for_each(faces.size(), ReadFace{job, listed.data(), staged.data()});

  const Units& units = mesh.units();
  const double per_step = 1 / (job.carrier.duration * units.time_step);
  std::vector<SurfaceReading> readings;
  readings.reserve(faces.size());
  for (const ReadFace::Reading& read : staged.to_host()) {
    const MeshFace& face = host.faces[faces[readings.size()]];
    const MeshNode& node = host.nodes[face.first];
    readings.push_back({face.boundary, node.level, node.cell, node.filling == filled_with_fluid,
                        face.position, -face.area / std::max(norm(face.area), 1e-100),
                        face.wetted * units.area(), scalar.scale() * read.value + scalar.model().offset,
                        scalar.amount_unit() * per_step * read.inflow,
                        units.area() * units.spacing * per_step * read.volume_inflow});
  }
  return readings;
}

}  // namespace ostro
