// From a conformed document to the plain structs. Each part checks what concerns several keys, and goes on
// after a fault with what is valid, so that one pass finds them all.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "io/case/conform.hpp"
#include "io/job.hpp"

namespace ostro {

/// Nothing if the domain is faulty, and checks against it must be left out.
std::optional<Domain> read_domain(const CaseNode& root, Reading& reading);
/// The fluid, reference, numerics, initial state and execution.
void read_settings(const CaseNode& root, const std::optional<Domain>& domain, Reading& reading, Case& flow);
std::array<Face, 6> read_faces(const CaseNode& boundaries, const std::optional<Domain>& domain,
                               Reading& reading);
std::vector<Opening> read_openings(const CaseNode& list, const std::optional<Domain>& domain,
                                   Reading& reading);
std::vector<Body> read_bodies(const CaseNode& bodies, const std::optional<Domain>& domain, Reading& reading);
/// These read a body, or an entry of `refine`. They give nothing if a key that they need is faulty, and throw
/// Error (bad input) for other faults.
std::optional<Shape> read_shape(const CaseNode& body, const std::optional<Domain>& domain, Reading& reading);
/// The same where there is no domain yet. The body is no image, and has no faulty key.
Shape read_free_shape(const CaseNode& body, Reading& reading);
/// Gives the shape all else that the body's node says.
Body make_body(Shape shape, const CaseNode& node, const Domain& domain, Reading& reading);
std::optional<Shape> read_box(const CaseNode& body, int dimensions);
/// The union of a body's `parts`, as a mesh.
std::optional<Shape> read_parts(const CaseNode& body, Reading& reading);
/// Checks the spacings of `refine`, and gives the domain in the finest of them. Small parts are judged by it.
std::optional<Domain> read_finest_grid(const CaseNode& refine, const std::optional<Domain>& domain,
                                       Reading& reading);
/// Follows the bodies.
void read_refine(const CaseNode& root, const std::optional<Domain>& finest, Reading& reading, Case& flow);
/// Of a wall face or a body.
WallFinish read_wall_finish(const CaseNode& wall);
/// Finds the keys that need stored moments or a wall model, and those that rule them out.
void check_moment_keys(const CaseNode& root, const Numerics& numerics, Reading& reading);
/// The heat and the species. It checks the keys that rest on them too, and follows read_settings.
void read_scalars(const CaseNode& root, Reading& reading, Case& flow);
/// Of a face, an opening or a body.
ScalarConditions read_scalar_conditions(const CaseNode& section, const Reading& reading);
/// The same, with the body's material, power and initial temperature.
void read_body_scalars(const CaseNode& node, Reading& reading, Body& body);
/// Checks the temperatures' formulas, and picks what `heat` leaves out. It takes a job that has no fault, and
/// throws Error (bad input).
void complete_heat(const CaseNode& root, Reading& reading, Job& job);
/// The acceleration and the bulk velocity. Follows the faces, bodies and openings.
void read_forcing(const CaseNode& root, const std::optional<Domain>& domain, Reading& reading, Case& flow);
/// The run's length, probes, checkpoints and expectations, and the two below.
void read_plan(const CaseNode& root, const std::optional<Domain>& domain, Reading& reading, Job& job);

/// The snapshots, views and images. Follows the heat and the species.
void read_output(const CaseNode& section, const Domain& domain, const Case& flow, Reading& reading,
                 OutputSettings& output);
/// The error bars at which to stop, and the time averages. Follows read_output.
void read_statistics(const CaseNode& root, Reading& reading, Job& job);

// What several parts need.

inline constexpr double rounding_margin = 1e-6;  ///< Cells.

inline constexpr const char* fault_of_moving_conductor =
    "a body that conducts heat cannot slide or spin; keep it at rest, or give it a 'temperature' or a "
    "'heat_flux' in place of its 'material'";

/// The valid temperatures of `heat`, the boundaries and the bodies.
std::vector<const CaseNode*> stated_temperatures(const CaseNode& root);
/// Of unit length. A zero vector is a fault.
Vec3 read_direction(const CaseNode& node, Vec3 otherwise, Reading& reading);
/// The names of a list's items must differ, in more than letter case, and hold no point.
void check_item_names(const CaseNode& list, Reading& reading);
/// Whether the point lies in the domain or within `margin` cells of it. If not, that is a fault at the node.
bool check_inside(const CaseNode& node, Vec3 point, const Domain& domain, double margin, Reading& reading);
/// The table in `file` as factors on the value of a conformed face or opening. Throws Error (bad input).
std::vector<std::pair<double, double>> read_scale_table(const std::string& file, const CaseNode& port,
                                                        Reading& reading);
/// What is wrong with the velocity of a wall across the axis; empty if nothing is.
std::string fault_of_wall_velocity(const VectorExpression& velocity, int axis);
/// What is wrong with an acceleration beside the case's bulk velocity; empty if nothing is.
std::string fault_of_acceleration(const VectorExpression& acceleration, const Case& flow);
/// Whether a tolerance is a share of its quantity: a percentage, or a parameter that is one.
bool is_percentage(const CaseNode& tolerance, const Scope& scope);
/// "[1, 2]", with as many components as the case has.
std::string format_list(Vec3 vector, int dimensions);

inline std::optional<double> optional_number(const CaseNode& node) {
  return node.valid && node.text != "auto" ? std::optional(node.value()) : std::nullopt;
}

inline Span read_span(const CaseNode& seconds, const CaseNode& steps, const Span& otherwise = {}) {
  if (seconds.valid) return {.seconds = seconds.number()};
  if (steps.valid) return {.steps = std::int64_t(steps.number())};
  return otherwise;
}

inline Span read_period(const CaseNode& section, const Span& otherwise = {}) {
  return read_span(section["every"], section["every_steps"], otherwise);
}

inline Int3 read_counts(const CaseNode& node, int otherwise) {
  Int3 counts{otherwise, otherwise, otherwise};
  for (int axis = 0; node.valid && axis < int(node.children.size()); ++axis)
    counts[axis] = int(node.children[axis].number());
  return counts;
}

}  // namespace ostro
