// The synthetic turbulence of one inlet, as the host knows it. Each of its links reads a column of its own in
// the rows of a batch, which solver/level/eddy_columns.hpp fills on the device.
//
// The eddies are a function of the case and the time, so a checkpoint holds nothing of them.
#pragma once

#include <functional>
#include <vector>

#include "solver/physics/eddy_modes.hpp"
#include "solver/physics/inlet.hpp"

namespace ostro {

class InletEddies {
 public:
  /// `links` are all those of the inlet that this rank knows, and get the columns from `first_column` on.
  /// Collective.
  InletEddies(const Case& flow, const Scaling& scaling, const LatticeTable& lattice,
              const BoundaryView& boundary, std::vector<Crossing> links, const Crossings& crossings,
              const Share& share, std::uint32_t first_column);

  /// Fits the eddies to the inlet's present mean flow. Collective.
  void fit(const Inlet& inlet, BoundaryValue& value);
  [[nodiscard]] SignalTerm term(const Crossing& link) const;

  [[nodiscard]] std::uint32_t first_column() const { return first_column_; }
  [[nodiscard]] const std::vector<EddyLink>& links() const { return links_; }
  [[nodiscard]] const std::vector<EddyMode>& modes() const { return modes_; }
  /// These count the changes to the links or the modes, and those among them that alter the slices.
  [[nodiscard]] int fits() const { return fits_; }
  [[nodiscard]] int reshapes() const { return reshapes_; }

  /// The slice that is at the inlet, with a fraction.
  [[nodiscard]] double slice_at(double time) const { return slices_a_second_ * time; }
  /// The root-mean-square of each component, in cells a step.
  [[nodiscard]] double strength_at(double time) const { return strength_(time); }
  /// What the modes would let in through the whole inlet in one slice.
  [[nodiscard]] double net_flux_in(double slice) const;

 private:
  [[nodiscard]] Vec3 momentum_factor(std::size_t link) const;
  /// The sum of a value over the links of all ranks, each counted once.
  [[nodiscard]] double total(const std::function<double(std::size_t)>& of_link) const;
  void reshape(Vec3 direction, std::vector<float> weights);
  void sum_mode_fluxes();

  const Case* flow_;
  const LatticeTable* lattice_;
  std::size_t number_;  ///< As in BoundaryView.
  Units units_;
  double reference_velocity_, intensity_;
  Share share_;
  std::uint32_t first_column_;
  std::vector<Crossing> crossings_;
  std::vector<Vec3> fades_;
  std::vector<float> weights_;  ///< They are under 1 where the mean flow is too slow for the eddies.
  EddyField field_;
  std::vector<EddyLink> links_;
  std::vector<EddyMode> modes_;
  std::vector<double> mode_fluxes_;  ///< For each mode, the flux of its sine and of its cosine in slice 0.
  std::function<double(double)> strength_;
  double slices_a_second_ = 0;
  int fits_ = 0, reshapes_ = 0;
};

}  // namespace ostro
