#include "setup/advice/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "geometry/placement.hpp"
#include "setup/advice/inlet_advice.hpp"
#include "setup/advice/level_geometry.hpp"
#include "setup/advice/motion_advice.hpp"
#include "setup/advice/scalar_advice.hpp"
#include "setup/advice/turbulence.hpp"
#include "setup/boundary_view.hpp"
#include "setup/capabilities.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/levels/spacings.hpp"
#include "setup/motion/outline.hpp"
#include "setup/picks/magic.hpp"

namespace ostro {
namespace {

constexpr double highest_mach = 0.3;
constexpr double trt_inlet_cell_reynolds = 10;
constexpr double lowest_tau = 0.502;
constexpr double highest_density_variation = 0.03;

class Adviser {
 public:
  Adviser(const Case& flow, const Scaling& scaling, std::span<const Voxelization* const> geometries)
      : flow_(flow),
        domain_(flow.domain),
        faces_(flow.faces.data(), 2 * std::size_t(flow.domain.dimensions)),
        scaling_(scaling),
        geometry_(flow, geometries) {}

  CaseReview review() {
    check_compressibility();
    if (!scaling_.is_still) check_tau();
    const std::vector<BoundaryLayer> layers = wetted_layers();
    check_boundary_layer(layers);
    std::ranges::move(advise_on_wall_models(flow_, scaling_, layers), std::back_inserter(review_.warnings));
    std::ranges::move(advise_on_turbulence(flow_, scaling_), std::back_inserter(review_.warnings));
    std::ranges::move(advise_on_inlets(flow_), std::back_inserter(review_.warnings));
    std::ranges::move(advise_on_scalars(flow_, scaling_), std::back_inserter(review_.warnings));
    std::ranges::move(advise_on_motion(flow_, scaling_), std::back_inserter(review_.warnings));
    check_precision();
    check_ports();
    check_blockage();
    if (!scaling_.is_still) check_gaps();
    check_probes();
    if (!flow_.bodies.empty() && !scaling_.is_still) check_connectivity();
    return std::move(review_);
  }

 private:
  void warn(const std::string& key, const std::string& message) {
    review_.warnings.push_back(key + ": " + message);
  }

  [[nodiscard]] std::string scale_time_step(double factor) const {
    return time_step_remedy(flow_, scaling_, factor * scaling_.units.time_step);
  }

  [[nodiscard]] std::string refine(double at_least) const { return grid_remedy(flow_, at_least); }

  [[nodiscard]] std::string list(Vec3 vector, int digits = 4) const {
    const std::string z = domain_.dimensions == 3 ? fmt::format(", {:.{}g}", vector.z, digits) : "";
    return fmt::format("[{:.{}g}, {:.{}g}{}]", vector.x, digits, vector.y, digits, z);
  }

  [[nodiscard]] bool has_walls() const {
    return !flow_.bodies.empty() || any_boundary(flow_, &BoundaryKind::is_wall);
  }

  [[nodiscard]] bool has_ports() const { return any_boundary(flow_, &BoundaryKind::is_port); }

  void check_compressibility() {
    if (scaling_.mach > highest_mach) {
      warn(key_of_time_step(flow_),
           fmt::format("the peak speed of {:.3g} m/s is Mach {:.2f} on the lattice, and errors grow with its "
                       "square; {}",
                       scaling_.peak_velocity, scaling_.mach, scale_time_step(0.15 / scaling_.mach)));
    }
    const double variation = 3 * scaling_.pressure_span / scaling_.units.stress();
    if (variation > highest_density_variation) {
      warn(key_of_time_step(flow_),
           fmt::format(
               "a pressure difference of {:.4g} Pa changes the lattice density by {:.1f} %, which spoils "
               "pressure drops and flow rates; {}",
               scaling_.pressure_span, 100 * variation, scale_time_step(std::sqrt(0.01 / variation))));
    }
    const double level = scaling_.units.pressure_level;
    if (!flow_.initial_pressure || !flow_.initial_pressure->is_constant()) return;
    const double offset = initial_pressure_span(flow_, scaling_.units);
    if (offset > scaling_.pressure_span && 3 * offset / scaling_.units.stress() > highest_density_variation) {
      warn("initial.pressure", fmt::format("lies {:.4g} Pa from the outlet's pressure, so the run starts "
                                           "with a blast; set initial.pressure to {:g}",
                                           offset, level));
    }
  }

  void check_tau() {
    const Numerics& numerics = flow_.numerics;
    const double cell_reynolds = peak_cell_reynolds(flow_, scaling_);
    const double stable_cell_reynolds = highest_cell_reynolds(numerics.collision);
    const bool needs_viscosity = std::isfinite(stable_cell_reynolds) && !numerics.smagorinsky;
    const double inlet_magic = magic_for_port(cell_reynolds);
    const Traits traits = collision_traits(numerics.collision);
    const double highest_tau = traits.has_equal_rates ? 1.5 : 5;
    if (needs_viscosity && cell_reynolds > stable_cell_reynolds) {
      warn("numerics.collision",
           fmt::format("tau = {:.6g} is too low for {} at this speed (the cell Reynolds number is {:.3g}, "
                       "above {:g}), so the run may diverge; "
                       "set numerics.collision to auto, or {}",
                       scaling_.tau, numerics.collision, cell_reynolds, stable_cell_reynolds,
                       coarsest_grid_remedy(flow_, cell_reynolds / stable_cell_reynolds)));
    } else if (traits.is_steady_state_free_of_tau && has_ports() && scaling_.magic > 1.5 * inlet_magic &&
               cell_reynolds > trt_inlet_cell_reynolds) {
      warn("numerics.magic",
           fmt::format("{:.3g} is too high at a port with a cell Reynolds number of {:.3g}, so the "
                       "run may diverge; set numerics.magic to {:.2g}, or {}",
                       scaling_.magic, cell_reynolds, inlet_magic, coarsest_grid_remedy(flow_, 2)));
    } else if (needs_viscosity && scaling_.tau < lowest_tau && scaling_.pressure_span == 0 &&
               scaling_.peak_velocity > 0) {
      warn(key_of_time_step(flow_),
           fmt::format("tau = {:.6g} is too low for {} to damp sound waves; {}", scaling_.tau,
                       numerics.collision, scale_time_step(0.01 / (scaling_.tau - 0.5))));
    } else if (const double tau = 0.5 + std::ldexp(scaling_.tau - 0.5, finest_halvings(flow_));
               tau > highest_tau) {
      warn(
          key_of_time_step(flow_),
          fmt::format("tau = {:.3g}{} is too high for {}: {}; {}", tau,
                      flow_.refine.empty() ? "" : " on the finest level", numerics.collision,
                      has_walls() && traits.has_equal_rates ? "walls will slip" : "gradients will be smeared",
                      scale_time_step(0.5 / (tau - 0.5))));
    }
  }

  /// Collective. It leaves out the faces that bodies hide, as the box round a vessel is hidden.
  [[nodiscard]] std::vector<BoundaryLayer> wetted_layers() const {
    std::vector<BoundaryLayer> layers = boundary_layers(flow_, scaling_);
    std::erase_if(layers, [&](const BoundaryLayer& layer) {
      if (layer.wall < flow_.bodies.size() || flow_.bodies.empty()) return false;
      return !geometry_.is_wetted(int(layer.wall - flow_.bodies.size()));
    });
    return layers;
  }

  void check_boundary_layer(std::span<const BoundaryLayer> layers) {
    // The Reynolds number is that of the bodies, if there are any. Turbulent layers have their own advice.
    const auto is_turbulent = [](const BoundaryLayer& layer) { return layer.needs_model(); };
    if (std::ranges::all_of(flow_.bodies.empty() ? layers : layers.first(flow_.bodies.size()), is_turbulent))
      return;
    // A stirrer's power goes into the eddies behind its blades, and hardly any into their layers.
    if (scaling_.motion && scaling_.motion->stirs_turbulence) return;
    // The layers that buoyancy drives are judged with the thermal ones.
    if (scaling_.buoyancy.drives_flow) return;
    // A driven channel or a laminar duct has no layer: its profile fills the width.
    if ((flow_.bodies.empty() && (scaling_.push > 0 || flow_.bulk_velocity)) || scaling_.peak_velocity == 0)
      return;
    const bool is_laminar_duct = scaling_.is_duct && scaling_.passage_reynolds <= laminar_reynolds &&
                                 std::ranges::none_of(flow_.bodies, &Body::is_obstacle) &&
                                 (has_ports() || scaling_.push > 0);
    if (is_laminar_duct) return;
    // The reference length is that of the body that drives the flow, or the first obstacle, or else of the
    // first wall.
    const auto obstacle = std::ranges::find_if(flow_.bodies, &Body::is_obstacle);
    const bool is_of_motion = scaling_.motion && scaling_.motion->sets_reference;
    const BoundaryLayer& layer = layers[is_of_motion                     ? scaling_.motion->leading().body
                                        : obstacle == flow_.bodies.end() ? 0
                                                                         : obstacle - flow_.bodies.begin()];
    const double spacing = flow_.bodies.empty() ? finest_spacing(flow_) : layer.spacing;
    const double cells = scaling_.reference_length / std::sqrt(scaling_.reynolds) / spacing;
    if (cells >= 1) return;
    warn(grid_key(flow_),
         fmt::format("at Re {:.4g} the boundary layer, L / sqrt(Re), is {:.2g} cells thick, so "
                     "wall shear and all that depends on it is not resolved; {}",
                     scaling_.reynolds, cells, grid_remedy(flow_, 2 / cells, layer.wall)));
  }

  void check_precision() {
    const std::string& precision = flow_.numerics.precision;
    if (precision == "fp64" || scaling_.peak_velocity == 0) return;
    const bool is_half = precision == "fp16";
    const double lattice_velocity = scaling_.reference_velocity / scaling_.units.velocity();
    // A push must change the stored value by some ten of its last places each step.
    const double gain = scaling_.push * scaling_.units.time_step / scaling_.reference_velocity;
    const char* remedy = is_half && (gain == 0 || gain >= 0x1p-24 * 10) ? "fp32" : "fp64";
    const std::size_t earlier = review_.warnings.size();
    if (gain > 0 && gain < (is_half ? 0x1p-11 : 0x1p-24) * 10) {
      warn("numerics.precision", fmt::format("the flow is driven too weakly for {}: a step adds {:.1g} of "
                                             "its speed, which is lost in rounding; "
                                             "set numerics.precision to {}",
                                             precision, gain, remedy));
    } else if (is_half && lattice_velocity < 0.01) {
      warn("numerics.precision", fmt::format("at {:.2g} cells a step the flow is too slow for fp16: its "
                                             "change in a step is lost in rounding; "
                                             "set numerics.precision to {}",
                                             lattice_velocity, remedy));
    }
    review_.lacks_precision = review_.warnings.size() > earlier;
  }

  void check_scaled_pressure(const std::string& key, const Waveform& waveform) {
    const double level = scaling_.units.pressure_level;
    if (level == 0 || (waveform.table.empty() && !waveform.scale.uses_time() && waveform.scale() == 1))
      return;
    warn(key + ".scale", fmt::format("multiplies only the difference from the pressure level of {0:g} Pa; if "
                                     "it gives whole pressures, "
                                     "take {0:g} off them all and set the outlet's pressure to 0",
                                     level));
  }

  void check_ports() {
    std::vector<std::string> inlets;
    for (const BoundaryView& port : boundaries_with(flow_, &BoundaryKind::is_port)) {
      if (port.kind->holds_pressure()) {
        check_scaled_pressure(port.key(), *port.waveform);
      } else if (port.opening != nullptr || !port.value[port.number / 2].is_zero()) {
        inlets.push_back(port.key());
      }
    }
    if (any_boundary(flow_, &BoundaryKind::is_open) || inlets.empty()) return;
    if (inlets.size() == 1) {
      warn(inlets[0],
           "lets fluid in, but there is no outlet, so mass and pressure will pile up; set another face to "
           "{type: pressure, pressure: 0}");
    } else {
      warn(inlets[1],
           "the velocity is set at both ends, so nothing fixes the pressure and any mismatch piles up as "
           "mass; "
           "give the downstream one type: pressure");
    }
  }

  void check_blockage() {
    auto inlet = std::ranges::find_if(faces_, &BoundaryKind::is_inlet, &Face::kind);
    for (std::size_t face = 0; face < faces_.size() && inlet == faces_.end(); ++face) {
      const bool faces_stream = std::abs(flow_.reference.drag_direction[int(face / 2)]) > 0.57;
      if (faces_stream && faces_[face].kind().is_far_field()) inlet = faces_.begin() + std::ptrdiff_t(face);
    }
    if (inlet == faces_.end()) return;
    const int axis = int(inlet - faces_.begin()) / 2;
    if (inlet->velocity[axis].is_zero()) return;
    // The fins of a cooler and the baffles of a mixer are meant to fill their duct.
    const bool is_duct =
        std::ranges::count(faces_, BoundaryType::wall, &Face::type) == 2L * (domain_.dimensions - 1);
    if (is_duct && (flow_.heat || !flow_.species.empty())) return;
    // An inflow with a profile tells of a channel, whose walls are meant to be felt.
    const double allowed = inlet->velocity[axis].uses_position() ? 1.0 / 3
                           : domain_.dimensions == 2             ? 0.125
                                                                 : 0.05;
    const Box box = bounds_of(Voxels{}, domain_);
    double worst = 0;
    std::string name;
    for (std::size_t index = 0; index < flow_.bodies.size(); ++index) {
      const Body& body = flow_.bodies[index];
      const Box bounds = bounds_of(body.shape, domain_);
      const bool shapes_channel =
          body.fluid_inside || bounds.min[axis] <= box.min[axis] || bounds.max[axis] >= box.max[axis];
      // A fan is meant to fill its duct.
      if (shapes_channel || (is_duct && body.moves() && scaling_.motion->of_body(index).is_rotor())) continue;
      double area = 1;
      double section = 1;
      for (int across = 0; across < domain_.dimensions; ++across) {
        if (across == axis) continue;
        area *= std::min(bounds.max[across], box.max[across]) - std::max(bounds.min[across], box.min[across]);
        section *= box.max[across] - box.min[across];
      }
      if (body.moves()) area = rough_shadow(body, domain_, axis);
      const double blockage = (axis == 0 && !body.moves() ? geometry_.frontal_area(index) : area) / section;
      if (blockage > allowed * 1.001) review_.blockages[index] = blockage;
      if (blockage > worst) name = body.name;
      worst = std::max(worst, blockage);
    }
    if (worst <= allowed * 1.001) return;
    const double widening = std::ceil(domain_.dimensions == 2 ? worst / 0.05 : std::sqrt(worst / 0.02));
    Vec3 size = widening * (box.max - box.min);
    size[axis] /= widening;
    warn("domain.size", fmt::format("the blockage by '{}' is {:.0f} % of the cross-section, which raises its "
                                    "drag above that in open flow; "
                                    "unless the confinement is meant, set domain.size to {}",
                                    name, 100 * worst, list(size, 9)));
  }

  void check_gaps() {
    const NarrowFluid narrow = geometry_.narrow_fluid();
    // Every scan has some narrow places. They matter when they are many.
    const double share = review_.narrow_share = narrow.share;
    if (share <= (has_image(flow_.bodies) ? 0.02 : 0)) return;
    warn(grid_key(flow_),
         fmt::format("{} fluid cells ({:g} %) lie in gaps under 3 cells wide, the first at {} m, "
                     "so the flow there is not resolved; {}",
                     narrow.cells, round_to_digits(100 * share, 2), list(narrow.example), refine(2)));
  }

  void check_probes() {
    // A probe reads the temperature within a conducting body.
    if (std::ranges::any_of(flow_.bodies, [](const Body& body) { return body.material.has_value(); })) return;
    for (const Probe& probe : flow_.probes) {
      // A line may well pass through a body.
      if (geometry_.count_buried(probe.points) < std::ssize(probe.points)) continue;
      warn("probes." + probe.name, "lies inside a solid, where it has no reading; move it into the fluid");
    }
  }

  void check_connectivity() {
    const auto image = std::ranges::find_if(flow_.bodies, &Body::is_image);
    const Body& body = image != flow_.bodies.end() ? *image : flow_.bodies.front();
    const std::string key = flow_.bodies.size() == 1 || body.is_image() ? "bodies." + body.name : "bodies";
    const std::string swap =
        fmt::format("set bodies.{}.inside to {}", body.name, body.fluid_inside ? "solid" : "fluid");

    bool is_driven = boundaries_with(flow_, &BoundaryKind::is_port).size() > 1;
    for (int axis = 0; axis < domain_.dimensions; ++axis) {
      is_driven = is_driven || (domain_.periodic[axis] && !flow_.acceleration[axis].is_zero());
    }
    const FluidPaths connectivity = geometry_.paths(is_driven || flow_.bulk_velocity);
    if (flow_.bulk_velocity && !connectivity.has_open_path) {
      throw Error(
          ExitCode::bad_input,
          fmt::format("no open path leads through the domain along it, so no force can hold it; if solid "
                      "and fluid are swapped, {}",
                      swap),
          {flow_.domain_where.file, 0, "forcing.bulk_velocity"});
    }
    review_.has_open_path = connectivity.has_open_path;
    review_.is_sealed = is_driven && !connectivity.has_open_path;
    if (review_.is_sealed) {
      warn(key, fmt::format("no open path leads through the domain, so nothing can flow; if solid and fluid "
                            "are swapped, {}; "
                            "if the passages are too narrow, {}",
                            swap, body.is_image() ? "use a finer scan" : refine(2)));
    } else if (connectivity.pockets > 0) {
      warn(key, fmt::format("{:.3g} % of the fluid lies in {} sealed pocket{}, the largest at {} m; porosity "
                            "counts them, and is {:.4g} without; {}",
                            100 * connectivity.pocket_share, connectivity.pockets,
                            connectivity.pockets == 1 ? "" : "s", list(connectivity.largest_pocket),
                            connectivity.open_porosity,
                            body.is_image() ? "if they should be open, check " + key +
                                                  ".solid, or use a scan of twice the resolution"
                                            : "if they should be open, " + refine(2)));
    }
  }

  const Case& flow_;
  const Domain& domain_;
  std::span<const Face> faces_;
  const Scaling& scaling_;
  LevelGeometry geometry_;
  CaseReview review_;
};

}  // namespace

CaseReview review_case(const Case& flow, const Scaling& scaling,
                       std::span<const Voxelization* const> geometries) {
  return Adviser(flow, scaling, geometries).review();
}

}  // namespace ostro
