// The temperature and the species on the surfaces of bodies and on the walls of the domain.
#pragma once

#include "geometry/box_tree.hpp"
#include "io/surface/surface_file.hpp"
#include "setup/case.hpp"
#include "solver/scalar_measurements.hpp"
#include "solver/transport/readings.hpp"

namespace ostro {

/// The faces of the domain that get a surface file: the walls of a case that has scalars.
std::vector<int> faces_with_surface_files(const Case& flow);

class ScalarSurfaces {
 public:
  /// Collective. Only the first rank may make the other calls.
  explicit ScalarSurfaces(Simulation& simulation);

  /// Returns each scalar and its flux into the fluid, at the points of a body's surface. A moving body has
  /// no faces to take them from, and gets none.
  [[nodiscard]] std::vector<SurfaceArray> on_body(std::size_t body, const SurfaceData& data) const;
  /// Returns the bytes of the file of one face of the domain, which has a tile for each cell beside it.
  [[nodiscard]] std::string face_text(int face) const;

 private:
  /// Readings, each of which reaches a few cells far.
  struct Readings {
    std::vector<SurfaceReading> all;
    BoxTree tree;
  };
  /// How much a reading counts at a point.
  struct Share {
    std::uint32_t point = 0, reading = 0;
    float weight = 0;
  };

  [[nodiscard]] double reach_of(const SurfaceReading& reading) const;
  [[nodiscard]] Readings indexed(std::vector<SurfaceReading> readings) const;
  /// Calls visit(number, weight) for the readings that reach a point and face its way, or have no normal.
  template <class Visit>
  void for_each_near(const Readings& readings, Vec3 point, Vec3 normal, const Visit& visit) const;
  [[nodiscard]] std::vector<Share> balanced_shares(const Readings& readings, int body,
                                                   const SurfaceData& data) const;
  /// The value at a point that no wet face of its body reaches.
  [[nodiscard]] double value_elsewhere(int scalar, int body, const SurfaceData& data,
                                       std::size_t point) const;
  [[nodiscard]] std::vector<SurfaceArray> empty_arrays(std::size_t size) const;

  const Simulation& simulation_;
  const Case& flow_;
  std::vector<Readings> faces_;  ///< By scalar.
  Readings rims_;
  ScalarFigures temperatures_;
};

}  // namespace ostro
