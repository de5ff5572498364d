// Means and extremes of a scalar over the fluid and over each conducting body.
//
// A line is the volumes of one filling in one row of a level. The device adds up each line in a fixed order,
// a row belongs to one rank, and the lines' sums are added exactly. So the bits do not depend on Execution.
#pragma once

#include "solver/measure/flow_reader.hpp"
#include "solver/measure/scalar_places.hpp"
#include "solver/scalar_measurements.hpp"

namespace ostro {

class ScalarSums {
 public:
  /// `excess` is as Transport::fluid_excess() gives it.
  ScalarSums(const Hierarchy& levels, FlowReaders& readers, const TransportMesh& mesh, const float* excess);

  /// Collective. Reads the flow that weights the bulk values of later calls, if the case is a periodic one.
  void read_speeds();
  /// Collective. `values` are those of the volumes, by place.
  ScalarFigures measure(const double* values, bool with_bodies);

 private:
  struct Line {
    Filling filling = filled_with_fluid;
    Int3 row;  ///< Its x is the number of its level.
    double volume = 0;
  };

  const Hierarchy& levels_;
  FlowReaders& readers_;
  const TransportMesh& mesh_;
  const float* excess_;
  std::vector<Line> lines_;  ///< Those of the fluid come first.
  DeviceArray<VolumeRun> runs_;
  DeviceArray<std::uint32_t> first_runs_;
  DeviceArray<VolumeLineSums> sums_;
  Vec3 direction_;  ///< That in which a periodic flow is driven, or zero.
  DeviceArray<double> speeds_;
};

}  // namespace ostro
