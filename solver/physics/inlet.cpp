#include "solver/physics/inlet.hpp"

#include <algorithm>

#include "boundary/interpolated_wall.hpp"
#include "setup/capabilities.hpp"

namespace ostro {
namespace {

double scale_between(double wanted, double given) {
  const double scale = given != 0 ? wanted / given : 1;
  return std::abs(scale - 1) < 1e-10 ? 1 : scale;
}

}  // namespace

// It adds whole multiples of a tiny unit, so the sum does not depend on the split.
double sum_in_any_order(Ranks& ranks, std::span<const double> own) {
  double largest = 0;
  for (const double value : own) largest = std::max(largest, std::abs(value));
  largest = std::ranges::max(ranks.each(largest));
  if (!std::isnormal(largest)) return 0;
  const int bits = 61 - std::ilogb(largest) - std::ilogb(double(ranks.total(std::ssize(own))));
  std::int64_t sum = 0;
  for (const double value : own) sum += std::llround(std::ldexp(value, bits - 1));
  return std::ldexp(double(ranks.total(sum)), 1 - bits);
}

Inlet::Inlet(const Case& flow, const Scaling& scaling, const LatticeTable& lattice,
             const BoundaryView& boundary, std::vector<Crossing> links, std::optional<Aperture> aperture)
    : flow_(&flow),
      lattice_(&lattice),
      opening_(boundary.opening),
      number_(boundary.number),
      has_flow_rate_(boundary.kind->prescribed == Prescribed::flow_rate),
      units_(scaling.units),
      normal_(boundary.normal),
      curvature_share_(std::min(effective_magic(flow.numerics.collision, scaling.tau, scaling.magic), 0.25) -
                       0.125),
      links_(std::move(links)),
      aperture_(std::move(aperture)) {
  const Flux uniform = flux_of([&](Vec3) { return normal_; });
  area_ = uniform.wanted;
  uniform_scale_ = scale_between(uniform.wanted, uniform.of_links);
}

/// A parabola goes on through the wall, as the links at the rim need, unless the disc is too small for that.
double Inlet::profile_at(Vec3 position) const {
  if (opening_ == nullptr || opening_->profile == Profile::uniform) return 1;
  const double radius = relative_radius(*opening_, offset_from(*opening_, flow_->domain, position));
  return std::max(1 - radius * radius, opening_->radius < 3 * units_.spacing ? 1e-6 : -1.0);
}

// A developed flow passes 6 w c.(u + (magic - 1/8) u'') through a link, where u'' is along the link
// (Ginzburg, Verhaeghe and d'Humieres 2008). It is sampled on the cell's side, which lies within the port.
double Inlet::link_flux(const Crossing& link, const Field& velocity, bool with_profile) const {
  const Int3 c = lattice_->velocities[link.direction];
  const Vec3 factor = wall_momentum_factor(lattice_->weights[link.direction], c);
  const Vec3 middle = position_of(link, flow_->domain, lattice_->velocities);
  const Vec3 quarter = 0.25 * units_.spacing * (to_real(c) - dot(to_real(c), normal_) * normal_);
  const auto at = [&](Vec3 position) {
    return dot(factor, velocity(position)) * (with_profile ? profile_at(position) : 1);
  };
  const double plain = at(middle), at_cell = at(middle + 2.0 * quarter);
  const double curvature = 16 * (plain - 2 * at(middle + quarter) + at_cell);
  const double most = 0.1 * std::max(std::abs(plain), std::abs(at_cell));  // A profile may have a step.
  return plain + std::clamp(curvature_share_ * curvature, -most, most);
}

Inlet::Flux Inlet::flux_of(const Field& velocity) const {
  const auto sum_over_links = [&](const auto& of_link) {
    std::vector<double> values(links_.size());
    std::ranges::transform(links_, values.begin(),
                           [&](const Crossing& link) { return link.weight * of_link(link); });
    return units_.area() * sum_in_any_order(*flow_->execution.ranks, values);
  };
  Flux flux{sum_over_links([&](const Crossing& link) { return link_flux(link, velocity, false); }),
            sum_over_links([&](const Crossing& link) { return link_flux(link, velocity, true); }),
            sum_over_links([&](const Crossing& link) { return std::abs(link_flux(link, velocity, false)); })};
  if (!aperture_) return flux;
  // The two disagree where the opening lies on a sheet, which has no solid behind it.
  const double exact = aperture_->integrate([&](Vec3 position) { return dot(normal_, velocity(position)); });
  if (std::abs(exact - flux.wanted) < 0.4 * std::abs(flux.wanted)) flux.wanted = exact;
  return flux;
}

void Inlet::fit(const BoundaryValue& value) {
  scale_ = uniform_scale_;
  const std::optional<VectorExpression>& space = value.space();
  if (!space || has_flow_rate_) return;
  if (std::ranges::none_of(*space, &Expression::uses_position) &&
      cross(evaluate(*space, {}), normal_) == Vec3{})
    return;
  const Flux flux = flux_of([&](Vec3 position) { return evaluate(*space, position); });
  // No factor can mend a small difference between much that enters and much that leaves.
  if (std::abs(flux.wanted) > 0.25 * flux.gross && flux.wanted * flux.of_links > 0)
    scale_ = scale_between(flux.wanted, flux.of_links);
}

Vec3 Inlet::velocity_at(Vec3 position, double time) const {
  const VectorExpression& velocity =
      opening_ != nullptr ? opening_->velocity : flow_->faces.at(number_).velocity;
  return scale_ * profile_at(position) *
         (has_flow_rate_ ? opening_->flow_rate({}, time) / area_ * normal_
                         : evaluate(velocity, position, time));
}

SignalTerm Inlet::term(BoundaryValue& value, const Crossing& link) const {
  const double scale = scale_ / units_.velocity();
  const Vec3 middle = position_of(link, flow_->domain, lattice_->velocities);
  if (has_flow_rate_) {
    const double share = link_flux(
                             link, [&](Vec3) { return normal_; }, true) /
                         area_;
    return value.term(middle, {1, 0, 0}, 0, scale * share);
  }
  if (const std::optional<VectorExpression>& space = value.space(); space) {
    return {scale * link_flux(
                        link, [&](Vec3 position) { return evaluate(*space, position); }, true),
            value.shared_signal()};
  }
  const Vec3 factor =
      wall_momentum_factor(lattice_->weights[link.direction], lattice_->velocities[link.direction]);
  return value.term(middle, factor, link.direction, scale * profile_at(middle));
}

}  // namespace ostro
