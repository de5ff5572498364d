// A face or an opening of given velocity or flow rate, in lattice terms: what each of its links lets in, such
// that together they pass exactly what the case asks for.
#pragma once

#include <optional>
#include <vector>

#include "geometry/aperture.hpp"
#include "setup/boundary_view.hpp"
#include "setup/units/scaling.hpp"
#include "solver/physics/crossings.hpp"
#include "solver/physics/signals.hpp"

namespace ostro {

struct LatticeTable {
  std::vector<Int3> velocities;
  std::vector<double> weights;
};

/// Collective. The sum over all ranks' values, whose bits do not depend on the split.
double sum_in_any_order(Ranks& ranks, std::span<const double> own);

class Inlet {
 public:
  /// `links` are this rank's own. Without an aperture, the links' own area
  /// counts.
  Inlet(const Case& flow, const Scaling& scaling, const LatticeTable& lattice, const BoundaryView& boundary,
        std::vector<Crossing> links, std::optional<Aperture> aperture);

  /// Scales the links so that they pass the right flow rate for a new value. Call it before term().
  /// Collective.
  void fit(const BoundaryValue& value);
  [[nodiscard]] SignalTerm term(BoundaryValue& value, const Crossing& link) const;
  /// The velocity that it gives the fluid, with its profile and without its waveform, m/s.
  [[nodiscard]] Vec3 velocity_at(Vec3 position, double time) const;
  /// The area of the fluid that it feeds, in m^2, or in m in 2D.
  [[nodiscard]] double area() const { return area_; }

 private:
  using Field = std::function<Vec3(Vec3)>;
  /// Fluxes of a field through the inlet, in m^2 times the field's unit.
  struct Flux {
    double wanted = 0, of_links = 0, gross = 0;
  };

  /// What a link lets in of a velocity field, with or without the opening's profile.
  [[nodiscard]] double link_flux(const Crossing& link, const Field& velocity, bool with_profile) const;
  [[nodiscard]] double profile_at(Vec3 position) const;
  [[nodiscard]] Flux flux_of(const Field& velocity) const;

  const Case* flow_;
  const LatticeTable* lattice_;
  const Opening* opening_;  ///< Null for a face.
  std::size_t number_;      ///< As in BoundaryView.
  bool has_flow_rate_;
  Units units_;
  Vec3 normal_;
  double curvature_share_;
  std::vector<Crossing> links_;
  std::optional<Aperture> aperture_;
  double area_ = 0, uniform_scale_ = 1, scale_ = 1;
};

}  // namespace ostro
