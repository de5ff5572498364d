// The scalars as sources of patches. Species have values in the active cells of the fluid. The temperature
// has them in conducting bodies too, and in bodies that are held at a temperature.
#pragma once

#include "solver/measure/flow_reader.hpp"
#include "solver/measure/scalar_places.hpp"

namespace ostro {

class ScalarCells {
 public:
  ScalarCells(const Hierarchy& levels, FlowReaders& readers, const TransportMesh& mesh);

  /// Gives the walls and the values of an array by place, or `otherwise` if that is null. A cell without a
  /// value counts as solid, and filters stop at the surfaces of bodies.
  [[nodiscard]] FieldSource source(int level, int scalar, const double* values, double otherwise = 0) const;
  /// The same for the present values of the cells' centres, to which it adds those of held bodies.
  FieldSource present(int level, int scalar, const double* values);
  /// The case gives a body another temperature.
  void forget_held_values();

  [[nodiscard]] bool is_temperature(int scalar) const { return scalar == 0 && levels_.flow().heat; }
  [[nodiscard]] bool has_value(int scalar, Place place) const {
    return (marks_[place] & hiding(scalar)) == 0;
  }
  [[nodiscard]] bool is_fluid(Place place) const { return (marks_[place] & (solid_mark | body_mark)) == 0; }

 private:
  /// The cells of one level in bodies that are held at a temperature, by z, y and x.
  struct HeldCells {
    std::vector<BodyRun> cells;
    std::vector<ValueRun> values;
    DeviceArray<ValueRun> on_device;
    std::optional<double> time;  ///< That of the values.
    bool varies = false;
  };

  [[nodiscard]] int hiding(int scalar) const { return solid_mark | (is_temperature(scalar) ? 0 : body_mark); }
  void mark_level(int number);
  void update_held_values(int level);

  const Hierarchy& levels_;
  FlowReaders& readers_;
  const TransportMesh& mesh_;
  std::vector<std::uint8_t> marks_;  ///< By place, as backend/grid/scalar_tasks.hpp has them.
  DeviceArray<std::uint8_t> device_marks_;
  std::vector<HeldCells> held_;
};

}  // namespace ostro
