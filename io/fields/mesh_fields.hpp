// The flow on the mesh of a refined snapshot: in its cells, and at their corners.
#pragma once

#include <string>
#include <vector>

#include "io/fields/level_mesh.hpp"

namespace ostro {

class Simulation;

template <class Real>
struct MeshField {
  std::string name;
  int components = 1;
  bool is_temperature = false;
  std::vector<std::vector<Real>> cells, corners;  ///< Each has the values of every part.
};

/// `Real` is float or double.
template <class Real>
struct MeshFields {
  /// Collective. It reads the cells, and only the first rank gets their values.
  MeshFields(Simulation& simulation, const LevelMesh& mesh, const std::vector<std::string>& names,
             Filter filter);

  /// Gives each corner the mean of the cells around it that have a value. On an interface the fine corners
  /// follow the coarse ones, so that the field between the corners is continuous.
  void fill_corners(const LevelMesh& mesh);

  bool has_motion = false;  ///< Some fields then have values in solid cells.
  std::vector<MeshField<Real>> fields;
  std::vector<std::vector<std::uint8_t>> solid;
  std::vector<std::vector<std::uint8_t>>
      without_temperature;  ///< It is empty unless a field is a temperature.
};

}  // namespace ostro
