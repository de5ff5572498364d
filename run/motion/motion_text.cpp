#include "run/motion/motion_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "run/results/judged_text.hpp"

namespace ostro {
namespace {

class MotionRows {
 public:
  MotionRows(std::vector<TableRow>& rows, const BodySummary& body, const Summary& summary)
      : rows_(rows), body_(body), summary_(summary) {}

  void add_place(const MotionSummary& motion) {
    const BodyState& state = motion.state;
    const auto about_axes = [&](Vec3 vector) {
      return is_flat_ ? fmt::format("{:.6g}", vector.z) : format_vector(vector, 3);
    };
    if (motion.peak_speed > 0) {
      const int dimensions = summary_.domain.dimensions;
      add({judged("position", "position {} m", format_vector(state.position, dimensions)),
           judged("velocity", "velocity {} m/s", format_vector(state.velocity, dimensions))});
      add({judged("peak_speed", "peak speed {:.6g} m/s at t = {:.4g} s", motion.peak_speed,
                  motion.peak_speed_time)});
    }
    // An angle that is zero by symmetry would only show its rounding.
    if (norm(state.angle) > 1e-4 || norm(state.spin) * summary_.time > 1e-4)
      add({judged("angle", "angle {} rad", about_axes(state.angle)),
           judged("spin", "spin {} rad/s", about_axes(state.spin))});
  }

  void add_power() {
    std::vector parts{judged("power", "power {:.6g} {}", body_.load.power, watts())};
    if (body_.rotor) {
      parts.push_back(
          judged("power_number", "power number {:.5g}", body_.load.power / body_.rotor->power_scale));
      if (!is_flat_)
        parts.push_back(judged("thrust", "thrust {:.6g} N", dot(body_.rotor->axis, body_.load.force)));
    }
    add(parts);
  }

  void add_means(const BodyStatistics& means, const Triple<SignalStatistics>& torque) {
    if (means.periods == 0 && !summary_.is_to_settle) return;
    const bool turns = body_.rotor && body_.motion;
    const int count = turns ? turns_in_means(body_, summary_) : means.periods;
    const std::string span =
        means.periods == 0 ? fmt::format("from {:.4g} s", means.from)
                           : fmt::format("{} {}{}", count, turns ? "turn" : "period", count > 1 ? "s" : "");
    std::vector parts{judged("power", "{}: mean power {} {}", span, with_interval(means.power), watts())};
    if (!body_.rotor) return add(parts);
    const Rotor& rotor = *body_.rotor;
    parts.push_back(
        judged("power_number", "power number {}", with_interval(rotor.power_number(means.power))));
    add(parts);
    parts = {judged("torque", "about its axis: mean torque {} {}", with_interval(along(rotor.axis, torque)),
                    is_flat_ ? "N m/m" : "N m")};
    if (!is_flat_) parts.push_back(judged("thrust", "thrust {} N", with_interval(rotor.thrust(means.force))));
    add(parts);
  }

  void add_swings(const MotionStatistics& means) {
    for (int axis = 0; axis < 3; ++axis) {
      if (const SwingStatistics& place = means.position[axis]; place.frequency > 0)
        add({judged("position", "along {}: amplitude {:.5g} m at {:.5g} Hz, about {} m", "xyz"[axis],
                    place.amplitude, place.frequency, with_interval(place))});
      const SwingStatistics& spin = means.spin[axis];
      if (spin.frequency > 0 && spin.min * spin.max < 0) {
        add({judged("angle", "about {}: amplitude {:.5g} rad at {:.5g} Hz", "xyz"[axis],
                    means.angle[axis].amplitude, spin.frequency)});
      } else if (!body_.rotor && summary_.is_to_settle && means.angle[axis].max - means.angle[axis].min > 1) {
        add({judged("spin", "about {}: mean spin {} rad/s", "xyz"[axis], with_interval(spin))});
      }
    }
  }

  void add_morison(const MorisonCoefficients& morison) {
    add({judged("morison", "Morison's cd {}, ci {}, at KC {:.4g}", with_interval(morison.drag),
                with_interval(morison.inertia), morison.keulegan_carpenter)});
  }

 private:
  template <class... Values>
  [[nodiscard]] JudgedText judged(const char* key, fmt::format_string<Values...> text,
                                  Values&&... values) const {
    return {fmt::format(text, std::forward<Values>(values)...), "bodies." + body_.name + "." + key};
  }
  void add(const std::vector<JudgedText>& parts) {
    rows_.push_back({"", with_verdicts(summary_.trust, parts)});
  }
  [[nodiscard]] const char* watts() const { return is_flat_ ? "W/m" : "W"; }

  std::vector<TableRow>& rows_;
  const BodySummary& body_;
  const Summary& summary_;
  bool is_flat_ = summary_.domain.dimensions == 2;
};

}  // namespace

int turns_in_means(const BodySummary& rotor, const Summary& summary) {
  const double rate = rotor.motion ? norm(rotor.motion->state.spin) / (2 * std::numbers::pi) : 0;
  const int turns_in_period = std::max(int(std::lround(rate * summary.drive_period.value_or(0))), 1);
  return rotor.statistics ? rotor.statistics->periods * turns_in_period : 0;
}

void add_motion_rows(std::vector<TableRow>& rows, const BodySummary& body, const Summary& summary) {
  if (!body.motion && body.load.power == 0) return;
  MotionRows text(rows, body, summary);
  if (body.motion) text.add_place(*body.motion);
  text.add_power();
  if (!body.statistics || !body.statistics->torque || summary.status == RunStatus::steady) return;
  if (body.motion || fluctuates(body.statistics->power, body.statistics->power.mean))
    text.add_means(*body.statistics, *body.statistics->torque);
  if (body.statistics->motion) text.add_swings(*body.statistics->motion);
  if (body.motion && body.motion->morison) text.add_morison(*body.motion->morison);
}

}  // namespace ostro
