#include "run/motion_rows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numbers>

#include "setup/advice/motion_advice.hpp"

namespace ostro {
namespace {

std::string describe_freedom(const FreeMotion& free, const MotionFigures& figures) {
  std::vector<std::string> axes;
  for (int axis = 0; axis < 3; ++axis)
    if (free.translates[axis]) axes.emplace_back(1, "xyz"[axis]);
  for (int axis = 0; axis < 3; ++axis)
    if (free.rotates[axis]) axes.push_back(std::string("r") + "xyz"[axis]);
  std::string text = fmt::format("is free in {}", fmt::join(axes, ", "));
  if (figures.natural_period)
    text += fmt::format(", with a natural period of {:.3g} s", *figures.natural_period);
  return text + fmt::format(", and may reach about {:.2g} m/s", figures.surface_speed);
}

std::string describe_path(const MotionFigures& figures, int dimensions) {
  std::vector<std::string> parts;
  if (figures.is_rotor())
    parts.push_back(fmt::format("turns at {:.5g} rpm", norm(figures.spin) * 30 / std::numbers::pi));
  if (figures.drift != Vec3{})
    parts.push_back("travels at " + format_vector(figures.drift, dimensions) + " m/s");
  if (figures.period && figures.frequency > 0)
    parts.push_back(fmt::format("swings every {:.5g} s", *figures.period));
  if (parts.empty()) parts.emplace_back("follows its path");
  return fmt::format("{}, with its {} at up to {:.4g} m/s", fmt::join(parts, " and "),
                     figures.is_rotor() ? "tip" : "surface", figures.surface_speed);
}

std::string describe_resolution(const MotionResolution& resolution, const MotionFigures& figures) {
  std::string text = fmt::format("{:.3g} cells across {:.4g} m, crossing {:.2g} cells a step",
                                 resolution.cells, figures.length, resolution.lattice_speed);
  if (resolution.thickness < 2)
    text += fmt::format("; thin parts act as {:.2g} m thick at least",
                        thinnest_moving_cells * resolution.spacing);
  return text;
}

}  // namespace

std::vector<TableRow> moving_body_rows(const Case& flow, const Scaling& scaling) {
  constexpr std::size_t most_listed = 6;
  if (!scaling.motion) return {};
  const std::vector<MotionFigures>& all = scaling.motion->bodies;
  std::vector<TableRow> rows;
  for (const MotionFigures& figures : std::span(all).first(std::min(all.size(), most_listed))) {
    const Body& body = flow.bodies[figures.body];
    const std::optional<FreeMotion>& free = body.motion.value().free;
    rows.push_back(
        {rows.empty() ? "motion" : "",
         body.name + " " +
             (free ? describe_freedom(*free, figures) : describe_path(figures, flow.domain.dimensions))});
    rows.push_back({"", "  " + describe_resolution(resolution_of(flow, scaling, figures), figures)});
  }
  if (all.size() > most_listed) rows.push_back({"", fmt::format("and {} more", all.size() - most_listed)});
  return rows;
}

}  // namespace ostro
