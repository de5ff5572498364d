#include "solver/measure/covered_probes.hpp"

#include <cmath>

#include "solver/level_places.hpp"
#include "solver/measure/field_kinds.hpp"
#include "solver/motion/moving_bodies.hpp"

namespace ostro {
namespace {

struct ProbeCover {
  int body = 0;
  Vec3 velocity;
};

/// The moving bodies of all levels at one step.
class ProbeCoverFinder {
 public:
  ProbeCoverFinder(const Hierarchy& levels, const MovingBodies& motion, std::span<const BodyState> states)
      : levels_(levels), motion_(motion), states_(levels.size()) {
    for (int level = 0; level < levels.size(); ++level) {
      for (const LevelShape& shape : motion.shapes(level))
        states_[level].push_back(to_lattice(levels[level], states[shape.body]));
    }
  }

  [[nodiscard]] std::optional<ProbeCover> at(Vec3 point) const {
    point = periodic_image(levels_.flow().domain, point);
    int number = levels_.size() - 1;
    while (number > 0 && !is_active_at(levels_.flow(), levels_[number].plan(), point)) --number;
    const Level& level = levels_[number];
    BodyFrame frame = motion_.host_frame(number);
    frame.states = states_[number].data();
    const NearBody near = frame.nearest((point - level.domain().center_of({})) / level.domain().spacing, 0);
    if (!(near.distance < -0.5F)) return std::nullopt;
    return ProbeCover{frame.shapes[near.index].body, level.units().velocity() * frame.velocity(near)};
  }

 private:
  const Hierarchy& levels_;
  const MovingBodies& motion_;
  std::vector<std::vector<BodyState>> states_;
};

}  // namespace

void cover_probes(const Hierarchy& levels, const MovingBodies& motion, std::span<const BodyState> states,
                  ProbeSamples& samples) {
  if (std::ranges::all_of(samples, &std::vector<FlowSample>::empty)) return;
  const ProbeCoverFinder finder(levels, motion, states);
  for (std::size_t probe = 0; probe < samples.size(); ++probe) {
    for (std::size_t point = 0; point < samples[probe].size(); ++point) {
      if (const std::optional<ProbeCover> cover = finder.at(levels.flow().probes[probe].points[point]))
        samples[probe][point] = {cover->velocity, NAN};
    }
  }
}

void cover_probes(const Hierarchy& levels, const MovingBodies& motion, std::vector<ProbeScalars>& scalars) {
  const Case& flow = levels.flow();
  const ProbeCoverFinder finder(levels, motion, motion.states());
  for (std::size_t probe = 0; probe < scalars.size(); ++probe) {
    for (std::size_t point = 0; point < flow.probes[probe].points.size(); ++point) {
      const std::optional<ProbeCover> cover = finder.at(flow.probes[probe].points[point]);
      if (!cover) continue;
      const std::size_t kept = flow.heat && has_own_temperature(flow.bodies[cover->body]) ? 1 : 0;
      for (std::size_t scalar = kept; scalar < scalars[probe].size(); ++scalar)
        scalars[probe][scalar][point] = NAN;
    }
  }
}

}  // namespace ostro
