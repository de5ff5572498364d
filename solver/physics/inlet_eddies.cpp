#include "solver/physics/inlet_eddies.hpp"

#include <algorithm>

#include "boundary/interpolated_wall.hpp"
#include "setup/estimate/ports.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/picks/inlet_turbulence.hpp"
#include "solver/physics/eddy_fade.hpp"

namespace ostro {
namespace {

/// The eddies fade over this share of their length, but over two cells at least.
constexpr double eddy_fade_share = 0.5, least_eddy_fade = 2;
/// Where the mean flow is slow, the eddies are kept to this share of it, so that they seldom reverse it.
constexpr double most_local_intensity = 0.3;
/// The eddies' speed is rounded to so many steps for each doubling. A small change of the inflow between
/// steps then leaves them where they are.
constexpr double eddy_speeds_an_octave = 8;

auto order_of_link(const Crossing& link) {
  return std::tuple(link.cell.z, link.cell.y, link.cell.x, link.direction);
}

Triple<float> in_floats(Vec3 vector) { return {float(vector.x), float(vector.y), float(vector.z)}; }
Vec3 in_doubles(Triple<float> vector) { return {vector.x, vector.y, vector.z}; }

}  // namespace

InletEddies::InletEddies(const Case& flow, const Scaling& scaling, const LatticeTable& lattice,
                         const BoundaryView& boundary, std::vector<Crossing> links,
                         const Crossings& crossings, const Share& share, std::uint32_t first_column)
    : flow_(&flow),
      lattice_(&lattice),
      number_(boundary.number),
      units_(scaling.units),
      reference_velocity_(scaling.reference_velocity),
      intensity_(boundary.turbulence->intensity),
      share_(share),
      first_column_(first_column),
      crossings_(std::move(links)),
      links_(crossings_.size()) {
  const Domain& domain = flow.domain;
  const std::optional<double> length = boundary.turbulence->length;
  field_ = {.dimensions = domain.dimensions,
            .length = (length ? *length : usual_eddy_length(flow, scaling, boundary)) / domain.spacing,
            .width = width_of_inlet(domain, boundary) / domain.spacing,
            .seed = boundary.turbulence->seed};
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    if (domain.periodic[axis] && boundary.normal[axis] == 0) field_.periods[axis] = domain.cells[axis];
  }
  std::ranges::sort(crossings_, {}, order_of_link);
  const double reach = std::max(eddy_fade_share * std::min(field_.length, field_.width / 4), least_eddy_fade);
  fades_ = fade_at_rim(flow, boundary, crossings_, crossings, share, lattice.velocities, reach);
  for (std::size_t k = 0; k < links_.size(); ++k) {
    links_[k].position =
        in_floats(to_real(crossings_[k].cell) - 0.5 * to_real(lattice.velocities[crossings_[k].direction]));
  }
}

Vec3 InletEddies::momentum_factor(std::size_t link) const {
  const int direction = crossings_[link].direction;
  return wall_momentum_factor(lattice_->weights[direction], lattice_->velocities[direction]);
}

double InletEddies::total(const std::function<double(std::size_t)>& of_link) const {
  std::vector<double> values;
  for (std::size_t k = 0; k < crossings_.size(); ++k) {
    if (share_.owned.contains(crossings_[k].cell)) values.push_back(of_link(k));
  }
  return sum_in_any_order(*share_.ranks, values);
}

// The eddies take their shape and their speed from the moment of the strongest inflow. Their strength follows
// the inflow in time.
void InletEddies::fit(const Inlet& inlet, BoundaryValue& value) {
  const Domain& domain = flow_->domain;
  const Port port = port_of(*flow_, boundary_of(*flow_, number_), units_);
  const Vec3 normal = port.boundary.normal;
  const double peak_time =
      port.varies ? time_of_peak(domain, [&](double time) { return std::max(port.plain_value(time), 0.0); })
                  : 0;
  std::vector<Vec3> local(links_.size());
  for (std::size_t k = 0; k < links_.size(); ++k) {
    const SignalTerm mean = inlet.term(value, crossings_[k]);
    links_[k].mean = mean.amplitude;
    links_[k].signal = mean.signal;
    const Vec3 velocity =
        inlet.velocity_at(position_of(crossings_[k], domain, lattice_->velocities), peak_time);
    if (dot(velocity, normal) > 0) local[k] = velocity;
  }
  const auto area_of = [&](std::size_t k) {
    return local[k] == Vec3{} ? 0 : crossings_[k].weight * dot(momentum_factor(k), normal);
  };
  const double area = total(area_of);
  Vec3 stream;
  for (int axis = 0; axis < domain.dimensions && area > 0; ++axis)
    stream[axis] = total([&](std::size_t k) { return area_of(k) * local[k][axis]; }) / area;
  const double speed = norm(stream);
  ++fits_;
  strength_ = [](double) { return 0.0; };
  if (speed == 0) return;

  std::vector<float> weights(links_.size());
  const double most = std::max(most_local_intensity / intensity_, 1.0);
  for (std::size_t k = 0; k < links_.size(); ++k)
    weights[k] = float(std::min(most * norm(local[k]) / speed, 1.0));
  const Vec3 direction = in_doubles(in_floats(stream / speed));
  if (share_.ranks->any(direction != field_.direction || weights != weights_))
    reshape(direction, std::move(weights));

  // The port's value comes from a few samples, which may all miss a narrow jet.
  Port course = port;
  if (port.plain_value(peak_time) <= 0) course.plain_value = [](double) { return 1.0; };
  const double gain = speed / course.plain_value(peak_time);
  strength_ = [course, factor = intensity_ * gain / units_.velocity()](double time) {
    return factor * std::max(course(time), 0.0);
  };
  const double peak = gain * std::abs(time_course_of(domain, course).peak);
  const double octaves =
      std::round(eddy_speeds_an_octave * std::log2(peak / reference_velocity_)) / eddy_speeds_an_octave;
  slices_a_second_ = peak > 0 ? reference_velocity_ * float(std::exp2(octaves)) / domain.spacing : 0;
}

void InletEddies::reshape(Vec3 direction, std::vector<float> weights) {
  field_.direction = direction;
  weights_ = std::move(weights);
  modes_ = make_eddy_modes(field_);
  const Vec3 normal = boundary_of(*flow_, number_).normal;
  const auto factor_of = [&](std::size_t k) {
    const Vec3 whole = double{weights_[k]} * momentum_factor(k), fade = fades_[k];
    return Vec3{fade.x * whole.x, fade.y * whole.y, fade.z * whole.z};
  };
  const double area = total([&](std::size_t k) { return crossings_[k].weight * dot(factor_of(k), normal); });
  for (std::size_t k = 0; k < links_.size(); ++k) {
    links_[k].factor = in_floats(factor_of(k));
    links_[k].flux_share = area > 0 ? dot(factor_of(k), normal) / area : 0;
  }
  sum_mode_fluxes();
  ++reshapes_;
}

// A link lets in less than 1 of any mode. Whole multiples of a tiny unit add up alike on any split.
void InletEddies::sum_mode_fluxes() {
  const double counts = std::ldexp(
      1.0, 60 - std::ilogb(1 + total([&](std::size_t k) { return std::max(1.0F, crossings_[k].weight); })));
  std::vector<std::uint64_t> sums(2 * modes_.size());
#pragma omp parallel for schedule(static) if (links_.size() > 100'000)
  for (std::size_t number = 0; number < modes_.size(); ++number) {
    const EddyMode& mode = modes_[number];
    std::int64_t sines = 0, cosines = 0;
    for (std::size_t k = 0; k < links_.size(); ++k) {
      if (!share_.owned.contains(crossings_[k].cell)) continue;
      const double size = counts * crossings_[k].weight * dot(in_doubles(links_[k].factor), mode.amplitude);
      const double turns = dot(mode.waves, in_doubles(links_[k].position)) + mode.phase;
      sines += std::int64_t(size * sine_of_turns(turns));
      cosines += std::int64_t(size * sine_of_turns(turns + 0.25));
    }
    sums[2 * number] = std::uint64_t(sines);
    sums[2 * number + 1] = std::uint64_t(cosines);
  }
  share_.ranks->sum(sums);
  mode_fluxes_.clear();
  for (const std::uint64_t sum : sums) mode_fluxes_.push_back(double(std::int64_t(sum)) / counts);
}

double InletEddies::net_flux_in(double slice) const {
  double flux = 0;
  for (std::size_t number = 0; number < modes_.size(); ++number) {
    const double turns = modes_[number].drift * slice;
    flux += mode_fluxes_[2 * number] * sine_of_turns(turns + 0.25) -
            mode_fluxes_[2 * number + 1] * sine_of_turns(turns);
  }
  return flux;
}

SignalTerm InletEddies::term(const Crossing& link) const {
  const auto found = std::ranges::lower_bound(crossings_, order_of_link(link), {}, order_of_link);
  return {1, first_column_ + std::uint32_t(found - crossings_.begin())};
}

}  // namespace ostro
