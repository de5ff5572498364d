// A case's faces, bodies and openings in lattice terms: a rule for each link, and a tally for each surface.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "boundary/momentum_exchange.hpp"
#include "setup/scaling.hpp"
#include "solver/measurements.hpp"
#include "solver/physics/body_sums.hpp"
#include "solver/physics/crossings.hpp"
#include "solver/physics/inlet.hpp"
#include "solver/physics/signals.hpp"

namespace ostro {

class Boundaries {
 public:
  /// Collective.
  Boundaries(const Case& flow, const Scaling& scaling, const Crossings& crossings, const Share& share);
  Boundaries(const Boundaries&) = delete;
  Boundaries& operator=(const Boundaries&) = delete;

  /// The body, face or opening whose value drives a link, as one number.
  [[nodiscard]] std::uint32_t driver_of(const Crossing& crossing) const {
    return std::uint32_t(crossing.kind == Crossing::Kind::body ? crossing.owner
                                                               : flow_.bodies.size() + side_of(crossing));
  }
  /// Collective. Reads a driver's value from the case again. Its links must then be made again. True if the
  /// surfaces have changed.
  bool reread(std::uint32_t driver);

  /// Link::cell and a pressure link's donors are left to the caller.
  std::pair<Link, LinkTerms> make_link(const Crossing& crossing);
  /// Whether it meets a body at rest.
  [[nodiscard]] bool is_at_rest(Link link) const;
  [[nodiscard]] bool has_moved(std::size_t body) const { return has_moved_[body]; }
  [[nodiscard]] bool touches_resting_face(Int3 cell) const;
  [[nodiscard]] bool is_outflow(const Crossing& crossing) const;
  /// The mass that a sliding surface pumps by mistake, for each of its interpolated links.
  [[nodiscard]] double pumped_by(std::size_t body) const;

  [[nodiscard]] WallRule wall_rule() const { return wall_rule_; }
  [[nodiscard]] const LatticeTable& lattice() const { return lattice_; }
  [[nodiscard]] const Signals& signals() const { return signals_; }
  [[nodiscard]] const std::vector<Surface>& surfaces() const { return surfaces_; }

  /// The tallies are the bodies', then the ports'.
  [[nodiscard]] int tally_count() const { return int(scales_.size()); }
  [[nodiscard]] const std::vector<std::string>& port_names() const { return port_names_; }
  /// The port that a link passes through, or -1.
  [[nodiscard]] int port_of(const Crossing& crossing) const;
  /// Into the fluid.
  [[nodiscard]] Vec3 normal_of(const Crossing& crossing) const;

  [[nodiscard]] BodyLoad load_on(int body, std::span<const Tally> tallies) const;
  [[nodiscard]] double flow_rate_through(int port, std::span<const Tally> tallies) const;

 private:
  /// A face or an opening.
  struct Side {
    BoundaryValue value;
    int port = -1;
    std::uint32_t surface = 0;
    std::optional<Inlet> inlet;  ///< Set where the velocity or the flow rate is given.
  };

  BoundaryValue value_of_side(std::size_t side);
  void add_sides();
  void add_inlets(const Crossings& crossings, const Share& share);
  void measure_surfaces(const Crossings& crossings, const Share& share);
  void prepare_absorption();
  /// Tells the absorbing outlets how the prescribed inflow changes. True if the surfaces have changed.
  bool follow_inflow();
  void move_body(std::size_t number);
  std::uint32_t surface_of_body(int body, Triple<std::int8_t> image);
  [[nodiscard]] std::size_t side_of(const Crossing& crossing) const;
  std::pair<Link, LinkTerms> make_side_link(const Crossing& crossing);

  const Case& flow_;
  Scaling scaling_;
  const Units& units_ = scaling_.units;
  LatticeTable lattice_;
  Signals signals_;
  std::vector<Side> sides_;  ///< The six faces, then the openings.
  std::vector<std::string> port_names_;
  std::vector<Surface> surfaces_;  ///< The bodies' come first.
  std::vector<bool> has_moved_;    ///< By body. Its links stay ready to move again.
  std::vector<BodySums> body_sums_;
  std::map<std::array<int, 4>, std::uint32_t> image_surfaces_;
  std::vector<std::pair<double, double>> scales_;  ///< Of each tally's force and torque.
  double outlet_area_ = 0;                         ///< In cells.
  std::optional<std::uint32_t> inflow_gain_signal_;
  bool edges_rest_ = false;  ///< See wall_edges_rest.
  WallRule wall_rule_ = WallRule::central;
};

}  // namespace ostro
