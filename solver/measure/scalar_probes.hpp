// The scalars at the points of the case's probes.
//
// In the fluid a point has the weights that the flow has there. Those overshoot at a sharp front, so the
// result is kept within the values of the cells and boundaries around it. In a conducting body a point has a
// quadratic fit to that body's volumes alone, since the gradient jumps at its surface.
#pragma once

#include "solver/measure/nearby_volumes.hpp"
#include "solver/measure/point_meter.hpp"
#include "solver/scalar_measurements.hpp"
#include "solver/transport/transport.hpp"

namespace ostro {

class ScalarProbes {
 public:
  /// Collective, as read() is. There is a meter for each level.
  ScalarProbes(const Hierarchy& levels, const TransportMesh& mesh, const std::deque<PointMeter>& meters);

  [[nodiscard]] std::vector<ProbeScalars> read(Transport& transport) const;

 private:
  struct Term {
    Place slot = 0;
    double weight = 0;
  };
  struct NearFace {
    std::size_t point = 0;
    int boundary = 0;
    Vec3 position;
  };
  struct Point {
    Vec3 position;
    int level = 0;
    Filling filling = filled_with_fluid;
    std::vector<Term> in_fluid;  ///< A term with no weight only widens the bounds.
    std::vector<Term> in_body;
    std::vector<NearFace> faces;
  };

  void find_fillings(const VolumeFinder& finder);
  void weigh_fluid(const VolumeFinder& finder, const std::deque<PointMeter>& meters);
  void weigh_bodies(const VolumeFinder& finder);
  [[nodiscard]] double value_in_fluid(const Point& point, int scalar, std::span<const double> values) const;

  const Hierarchy& levels_;
  const TransportMesh& mesh_;
  std::vector<Point> points_;
  PlacePicker centers_, centroids_;
};

}  // namespace ostro
