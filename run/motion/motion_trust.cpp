// The checks on bodies that move: their cells, their speed on the lattice, their turns and their torque.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/placement.hpp"
#include "run/motion/motion_text.hpp"
#include "run/results/trust_checks.hpp"
#include "setup/levels/spacings.hpp"
#include "setup/motion/stirring.hpp"

namespace ostro {
namespace {

class MovingBodyCheck {
 public:
  MovingBodyCheck(std::size_t number, const Summary& summary, const Case& flow, Trust& trust)
      : number_(number), summary_(summary), flow_(flow), trust_(trust) {
    const Box bounds = bounds_of(body_.shape, flow.domain);
    std::array sides{bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y, bounds.max.z - bounds.min.z};
    std::ranges::sort(sides);
    // A plate may be thin along one axis, and a rotor's shaft long.
    size_ = results_.rotor ? results_.rotor->diameter : sides[flow.domain.dimensions == 2 ? 2 : 1];
  }

  void check_size() {
    const double cells = size_ / spacing_;
    doubt(verdict_for(-cells, -9.5, -4.5), fmt::format("'{}' is only {:.2g} cells across; {}", body_.name,
                                                       cells, grid_remedy(flow_, 16 / cells, number_)));
  }

  /// Edges fix where the flow leaves a body, so only a round one depends wholly on its boundary layer.
  void check_layer(const MotionSummary& motion, bool is_in_stream) {
    if (std::holds_alternative<Box>(body_.shape)) return;
    const double stream = is_in_stream ? summary_.scaling.reference_velocity : 0;
    const double speed = std::max({motion.peak_speed, peak_spin(motion) * size_ / 2, stream});
    double thickness = std::sqrt(flow_.viscosity * size_ / speed);
    if (motion.morison && summary_.drive_period)
      thickness = std::min(thickness, std::sqrt(flow_.viscosity * *summary_.drive_period / std::numbers::pi));
    const double cells = thickness / spacing_;
    const bool is_round =
        std::holds_alternative<Sphere>(body_.shape) || std::holds_alternative<Cylinder>(body_.shape);
    doubt(
        verdict_for(-cells, -1, is_round ? -0.4 : 0),
        fmt::format("the boundary layer on '{}' is about {:.2g} cells thick, and a moving body has no wall "
                    "model, so its friction is not resolved{}; {}",
                    body_.name, cells, is_round ? "" : ". That matters little where sharp edges set the load",
                    grid_remedy(flow_, is_round ? 1.5 / cells : std::min(1.5 / cells, 2.0), number_)));
  }

  /// docs/internals/motion.md derives the error of the drag, which is about 4.3 u^2 at the lattice speed u.
  void check_speed(const MotionSummary& motion) {
    const Units& units = summary_.scaling.units;
    const double speed =
        std::max(motion.peak_speed, body_.is_free() ? peak_spin(motion) * size_ / 2 : 0) / units.velocity();
    const double error = 4.3 * speed * speed;
    const Verdict severity = verdict_for(error, 0.03, 0.1);
    if (severity == Verdict::sound) return;
    doubt(severity, fmt::format("'{}' reached {:.2g} cells a step, which may raise its drag by {:.0f} %; {}",
                                body_.name, speed, 100 * error,
                                time_step_remedy(flow_, summary_.scaling, units.time_step * 0.04 / speed)));
  }

  /// A few turns may agree by chance, while the eddies of a turbulent flow last for several.
  void check_turns() {
    constexpr int fewest_turns = 5;
    if (!results_.rotor || !results_.statistics || !flow_.numerics.smagorinsky) return;
    if (const int turns = turns_in_means(results_, summary_); turns < fewest_turns)
      doubt(
          Verdict::doubtful,
          fmt::format("the means of '{}' cover {} whole turn{}, and a turbulent flow needs {} or more; go on "
                      "with --resume and a longer run.until",
                      body_.name, turns, turns == 1 ? "" : "s", fewest_turns));
  }

 private:
  [[nodiscard]] double peak_spin(const MotionSummary& motion) const {
    double peak = norm(motion.state.spin);
    if (!results_.statistics || !results_.statistics->motion) return peak;
    for (int axis = 0; axis < 3; ++axis) {
      const SwingStatistics& spin = results_.statistics->motion->spin[axis];
      peak = std::max({peak, spin.max, -spin.min});
    }
    return peak;
  }

  void doubt(Verdict severity, const std::string& why) {
    std::vector<std::string> paths = results_of_body(results_);
    // What the case prescribes is not in doubt.
    if (!body_.is_free()) std::erase_if(paths, is_result_of_path);
    // The bodies of a crowd share one verdict, and the first with a fault speaks for them.
    if (trust_.results.contains("bodies") && trust_.of("bodies") < severity) paths.emplace_back("bodies");
    trust_.doubt(severity, paths, why);
  }

  std::size_t number_;
  const Summary& summary_;
  const Case& flow_;
  Trust& trust_;
  const Body& body_ = flow_.bodies[number_];
  const BodySummary& results_ = summary_.bodies[number_];
  double spacing_ = spacing_at_body(flow_, number_), size_ = 0;
};

void check_torque_balance(const SignalStatistics& balance, const Summary& summary, Trust& trust) {
  std::vector<std::string> paths{"flow.torque_balance"};
  for (const BodySummary& body : summary.bodies)
    for (const char* key : {".torque", ".power", ".power_number"})
      paths.push_back("bodies." + body.name + key);
  // The walls of the domain may bear what is missing, so the torques need not be wrong.
  trust.doubt(
      verdict_for(std::abs(balance.mean - 1) - balance.interval, 0.03, HUGE_VAL), paths,
      fmt::format("the other bodies take up {:.3g} % of the rotor's torque, so the fluid is still "
                  "gaining or losing spin, or a wall of the domain bears the rest; run for longer, or "
                  "make every wall a body",
                  100 * balance.mean));
}

}  // namespace

bool is_result_of_path(const std::string& path) {
  constexpr std::array keys{".position", ".velocity", ".angle", ".spin", ".peak_speed"};
  return path.starts_with("bodies.") &&
         std::ranges::any_of(keys, [&](const char* key) { return path.ends_with(key); });
}

void check_motion(const Summary& summary, const Case& flow, Trust& trust) {
  if (!has_moving_bodies(flow)) return;
  const bool has_stream = !only_bodies_stir(flow);
  for (std::size_t number = 0; number < flow.bodies.size(); ++number) {
    const std::optional<MotionSummary>& motion = summary.bodies[number].motion;
    if (!motion) continue;
    MovingBodyCheck check(number, summary, flow, trust);
    check.check_size();
    check.check_layer(*motion, has_stream);
    check.check_speed(*motion);
    check.check_turns();
  }
  if (summary.torque_balance) check_torque_balance(*summary.torque_balance, summary, trust);
}

}  // namespace ostro
