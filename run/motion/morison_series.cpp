#include "run/motion/morison_series.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "run/results/coefficients.hpp"

namespace ostro {

void MorisonSeries::add(Vec3 force, Vec3 velocity, double time_step) {
  const Vec3 middle = (velocity + last_velocity_) / 2.0,
             acceleration = (velocity - last_velocity_) / time_step;
  series_.add(std::array{dot(force, middle), dot(force, acceleration), std::pow(norm(middle), 3),
                         dot(acceleration, acceleration)});
  last_velocity_ = velocity;
  if (norm(velocity) > norm(fastest_velocity_)) fastest_velocity_ = velocity;
}

std::optional<MorisonCoefficients> MorisonSeries::coefficients(const Simulation& simulation, std::size_t body,
                                                               const LoadStatistics& loads) const {
  if (!loads.rhythm || fastest_velocity_ == Vec3{}) return std::nullopt;
  const Case& flow = simulation.flow();
  const bool is_flat = flow.domain.dimensions == 2;
  const double area = flow.reference.area
                          ? *flow.reference.area
                          : shadow_of(flow, body, fastest_velocity_ / norm(fastest_velocity_));
  // In 2D any section counts as the circle of its width, which serves for a plate too.
  const double volume =
      is_flat ? std::numbers::pi / 4 * area * area : simulation.body_measures()[body].volume;
  const auto of = [&](int channel) { return summarize_like(series_, channel, loads); };
  const SignalStatistics speeds = of(speed_cubed);
  const Units& units = simulation.scaling().units;
  return MorisonCoefficients{
      scaled(-2 / (flow.density * area * speeds.mean), of(force_with_velocity)),
      scaled(-1 / (flow.density * volume * of(acceleration_squared).mean), of(force_with_acceleration)),
      std::cbrt(speeds.max) * loads.rhythm->period * units.time_step /
          (is_flat ? area : simulation.scaling().reference_length)};
}

std::vector<double> MorisonSeries::save() const {
  std::vector<double> saved;
  series_.save(saved);
  for (const Vec3 velocity : {last_velocity_, fastest_velocity_})
    saved.insert(saved.end(), {velocity.x, velocity.y, velocity.z});
  return saved;
}

void MorisonSeries::load(std::span<const double> saved) {
  saved = series_.load(saved);
  if (saved.size() != 6) throw std::invalid_argument("a saved series does not match its length");
  last_velocity_ = {saved[0], saved[1], saved[2]};
  fastest_velocity_ = {saved[3], saved[4], saved[5]};
}

}  // namespace ostro
