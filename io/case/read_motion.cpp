#include "io/case/read_motion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "geometry/grid_shape.hpp"
#include "geometry/moving/shape_moments.hpp"
#include "geometry/placement.hpp"
#include "geometry/roundness.hpp"
#include "io/case/motion_table.hpp"
#include "io/case/sections.hpp"
#include "io/case/table_file.hpp"
#include "io/case/text_file.hpp"
#include "setup/motion/course.hpp"

namespace ostro {
namespace {

Error motion_fault(const CaseNode& node, const std::string& message) {
  return {ExitCode::bad_input, message, node.where};
}

void refuse_given(const CaseNode& section, std::initializer_list<const char*> keys, const std::string& why,
                  Reading& reading) {
  for (const char* key : keys)
    if (section[key].exists()) reading.faults.add(section[key].where, why);
}

/// The first `components` of the result are those of the node.
Courses courses_of_node(const CaseNode& node, Dimension dimension, int components) {
  Courses courses;
  if (is_inline_table(node)) {
    for (const CaseNode& row : node.children) {
      const double time = row.children[0].number();
      if (const auto& rows = courses[0].table; !rows.empty() && time <= rows.back().first)
        throw motion_fault(row, fault_of_row_time(rows.back().first, time));
      for (int axis = 0; axis < components; ++axis)
        courses.at(axis).table.emplace_back(time, row.children[axis + 1].number());
    }
  } else if (names_a_table(node)) {
    try {
      return parse_motion_table(read_small_file(node.text, table_limit_mebibytes, {}), node.text, dimension,
                                components);
    } catch (const Error& error) {
      throw motion_fault(node, error.what());
    }
  } else if (components == 1) {
    courses[0].formula = node.value;
  } else {
    for (int axis = 0; axis < components; ++axis)
      courses.at(axis) = courses_of_node(node.children[axis], dimension, 1)[0];
  }
  return courses;
}

/// A gap as small as the rounding of a printed table is closed.
void close_repeating_table(Course& course, const CaseNode& node) {
  const auto [low, high] = std::ranges::minmax(course.table, {}, &std::pair<double, double>::second);
  const double first = course.table.front().second;
  double& last = course.table.back().second;
  if (std::abs(last - first) > 1e-3 * (high.second - low.second)) {
    throw motion_fault(node,
                       fmt::format("repeats, so the body would jump from {:g} back to {:g}; end the table "
                                   "with a row that has its first values, and give steady progress as "
                                   "'velocity' or 'spin'",
                                   last, first));
  }
  last = first;
  course.repeat = true;
}

/// In 2D it is one number, about z.
Vec3 rotation_of(const CaseNode& node) {
  return node.children.empty() ? Vec3{0, 0, node.number()} : node.vector();
}

/// One number serves all axes.
Vec3 along_axes(const CaseNode& node) {
  return node.children.empty() ? node.number() * Vec3{1, 1, 1} : node.vector();
}

Motion read_prescribed_motion(const CaseNode& section, Reading& reading) {
  refuse_given(
      section,
      {"density", "mass", "inertia", "center_of_mass", "stiffness", "damping", "angular_stiffness",
       "angular_damping", "friction"},
      "is for a body that the flow moves; add 'free: true' or the axes, as in 'free: [y]', or remove it",
      reading);
  Motion motion{.velocity = section["velocity"].vector(),
                .spin = rotation_of(section["spin"]),
                .ramp = section["ramp"].number(),
                .where = section.where};
  const bool repeat = section["repeat"].number() != 0;
  const Key& keys = *case_keys().find("bodies")->find("motion");
  for (const auto& [name, courses] :
       {std::pair{"displacement", &motion.displacement}, {"angle", &motion.angle}}) {
    try {
      if (section[name].valid)
        *courses = read_courses(section[name], *keys.find(name), repeat, reading.dimensions);
    } catch (const Error& error) {
      reading.faults.add(section[name].where, error);
    }
  }
  if (repeat && !has_table(section["displacement"]) && !has_table(section["angle"]))
    reading.faults.add(section["repeat"].where, "needs a table as 'displacement' or 'angle'; remove it");
  return motion;
}

void read_free_axes(const CaseNode& node, Reading& reading, FreeMotion& free) {
  const bool is_3d = reading.dimensions != 2;
  std::vector<std::string> words;
  for (const CaseNode& item : node.children) words.push_back(item.text);
  if (node.kind == CaseNode::Kind::scalar && node.number() == 0) words.push_back(node.text);
  if (node.number() != 0) free = {.translates = {true, true, is_3d}, .rotates = {is_3d, is_3d, true}};
  for (const std::string& word : words) {
    (word.size() == 1 ? free.translates : free.rotates)[word.back() - 'x'] = true;
    if (!is_3d && word != "x" && word != "y" && word != "rz")
      reading.faults.add(node.where, "has " + word + ", but the case is 2D; the choices are x, y and rz");
  }
  if (node.kind == CaseNode::Kind::list && words.empty())
    reading.faults.add(node.where, "names no axis; write true, or a list such as [y]");
}

FreeMotion read_free_motion(const CaseNode& section, Reading& reading) {
  refuse_given(section, {"displacement", "angle", "repeat", "ramp"},
               "is for a prescribed path, but the flow moves a free body; remove it, or remove 'free'",
               reading);
  FreeMotion free;
  read_free_axes(section["free"], reading, free);
  if (free.translates == Bool3{})
    refuse_given(section, {"stiffness", "damping"},
                 "acts along an axis, but the body only turns; use 'angular_stiffness' and 'angular_damping'",
                 reading);
  if (free.rotates == Bool3{})
    refuse_given(
        section, {"angular_stiffness", "angular_damping", "inertia"},
        "has no effect, since the body is not free to turn; add an axis such as rz to 'free', or remove it",
        reading);
  for (const char* key : {"inertia", "angular_stiffness", "angular_damping"}) {
    if (reading.dimensions == 2 && !section[key].children.empty())
      reading.faults.add(section[key].where, "must be one number in 2D, where a body turns about z alone");
  }
  const bool needs_mass = free.translates != Bool3{} || !section["inertia"].exists();
  if (needs_mass && !section["density"].exists() && !section["mass"].exists())
    reading.faults.add(section.where, "a free body needs its 'density' or its 'mass'");

  free.density = optional_number(section["density"]);
  free.mass = optional_number(section["mass"]);
  if (section["inertia"].valid) free.inertia = along_axes(section["inertia"]);
  if (section["center_of_mass"].valid) free.center_of_mass = section["center_of_mass"].vector();
  free.stiffness = along_axes(section["stiffness"]);
  free.damping = along_axes(section["damping"]);
  free.angular_stiffness = along_axes(section["angular_stiffness"]);
  free.angular_damping = along_axes(section["angular_damping"]);
  free.friction = section["friction"].number(free.friction);
  free.initial_velocity = section["velocity"].vector();
  free.initial_spin = rotation_of(section["spin"]);
  return free;
}

void check_moving_body(const CaseNode& node, const Body& body, Reading& reading) {
  if (body.is_image())
    reading.faults.add(body.motion.value().where,
                       "a voxel image fills the whole domain, and cannot move; give the body as a mesh");
  const char* no_model =
      "a moving body has no wall model and no roughness; remove it, and refine the grid around the body "
      "instead";
  if (body.finish.has_model.value_or(false)) reading.faults.add(node["wall_model"].where, no_model);
  if (body.finish.roughness > 0) reading.faults.add(node["roughness"].where, no_model);
  if (node["motion"].exists())
    refuse_given(node, {"material"},
                 "a moving body cannot conduct heat; give it a 'temperature', a 'heat_flux' or a 'power'",
                 reading);
  if (!body.is_free()) return;
  if (body.fluid_inside)
    reading.faults.add(node["inside"].where,
                       "a body with the fluid inside cannot be free; prescribe its motion");
  if (const Mesh* mesh = std::get_if<Mesh>(&body.shape); mesh != nullptr && mesh->is_thin_wall)
    refuse_given(node["motion"], {"density"}, "a thin wall has no volume; give its 'mass' instead", reading);
}

/// The middle of a rotor's bounds lies off its axis if it has an odd number of blades, but its centroid does
/// not.
Vec3 pivot_of_rotor(const Body& body, const Domain& domain) {
  const Vec3 spin = body.motion.value().spin, shift = shape_moments(body, domain).centroid - body.center;
  const Vec3 across = shift - dot(shift, spin) / dot(spin, spin) * spin;
  return norm(across) < 0.1 * domain.spacing ? body.center : body.center + across;
}

/// A surface can slide only along a direction in which the body has no end in the domain.
void warn_of_sliding_through(const CaseNode& node, const Body& body, const Domain& domain, Reading& reading) {
  if (body.velocity == Vec3{} || body.is_image()) return;
  const Box bounds = bounds_of(body.shape, domain),
            box{to_grid(domain, bounds.min), to_grid(domain, bounds.max)};
  for (int axis = 0; axis < domain.dimensions; ++axis)
    if (body.velocity[axis] != 0 && spans(box, domain, axis)) return;
  reading.warnings.push_back(
      locate(node["velocity"].where,
             fmt::format(
                 "slides the surface while the body stays in place, so fluid comes out of its front and goes "
                 "into its back; to move the body, write motion: {{velocity: {}}}",
                 write_value(node["velocity"]))));
}

/// Whether the body's surface passes within two cells of the opening's centre, along its normal.
bool carries_opening(const Body& body, const Opening& opening, const Domain& domain) {
  if (body.is_image()) return true;
  const std::unique_ptr<GridShape> shape = make_grid_shape(body, domain, {});
  const auto is_inside = [&](double cells) {
    return shape->enclose(to_grid(domain, opening.center) + cells * opening.normal).inside;
  };
  return is_inside(2) != is_inside(-0.5) || is_inside(2) != is_inside(-2);
}

void check_openings_rest(const Case& flow, const Domain& finest, Reading& reading) {
  for (const Opening& opening : flow.openings) {
    const auto carrier = [&](bool moves) {
      return std::ranges::find_if(flow.bodies, [&](const Body& body) {
        return body.moves() == moves && carries_opening(body, opening, finest);
      });
    };
    if (const auto moving = carrier(true);
        moving != flow.bodies.end() && carrier(false) == flow.bodies.end()) {
      reading.faults.add(opening.where,
                         fmt::format("lies on body '{}', which moves; an opening needs a body that "
                                     "stays in place",
                                     moving->name));
    }
  }
}

void check_free_bodies(const Case& flow, Reading& reading) {
  constexpr int most_free_bodies = 500;
  int count = 0;
  for (const Body& body : flow.bodies) {
    if (!body.is_free()) continue;
    const Location& where = body.motion.value().where;
    if (++count == 1 && has_image(flow.bodies))
      reading.faults.add(
          where,
          "a free body needs surfaces to touch, and a voxel image has none; give that solid as a mesh");
    if (count == most_free_bodies + 1)
      reading.faults.add(where, fmt::format("a case may have at most {} free bodies", most_free_bodies));
  }
}

/// The resolved case then says `motion` for each body that moves.
void note_turning_spin(const CaseNode& node, std::size_t number, Case& flow) {
  const std::string& name = flow.bodies[number].name;
  const std::string path =
      "bodies." + (name.find_first_of("=[]") == std::string::npos ? name : std::to_string(number));
  std::vector<Pick>& picks = flow.numerics.setup_picks;
  picks.push_back({path + ".motion.spin", write_value(node["spin"]),
                   "the body is not round about the axis of its spin, so it turns"});
  picks.push_back({path + ".spin", flow.domain.dimensions == 2 ? "0" : "[0, 0, 0]",
                   "the surface of a body that turns does not slide"});
}

}  // namespace

bool has_table(const CaseNode& course) {
  return is_inline_table(course) || names_a_table(course) || std::ranges::any_of(course.children, has_table);
}

Courses read_courses(const CaseNode& node, const Key& key, bool repeat, int dimensions) {
  const bool is_turn_in_2d = key.form == Key::Form::rotation && dimensions == 2;
  Courses courses = courses_of_node(node, key.measure.dimension.value(), is_turn_in_2d ? 1 : dimensions);
  if (is_turn_in_2d) std::swap(courses[0], courses[2]);
  for (Course& course : courses) {
    if (course.table.empty()) continue;
    // A column of equal values is a constant, so that it does not count as motion.
    const double first = course.table[0].second;
    if (std::ranges::all_of(course.table, [&](const auto& row) { return row.second == first; })) {
      course = {.formula = first};
    } else if (repeat) {
      close_repeating_table(course, node);
    }
  }
  return courses;
}

void refuse_jumps(const Courses& courses, double from, double until, const Location& where) {
  for (const Course& course : courses) {
    if (const std::optional<double> time = first_jump(course, from, until)) {
      throw Error(
          ExitCode::bad_input,
          fmt::format("jumps at t = {:.6g} s, but a body needs time to get from one place to another; "
                      "make the formula continuous, as with tanh, or give a table",
                      *time),
          where);
    }
  }
}

std::optional<Motion> read_motion(const CaseNode& body, Reading& reading) {
  const CaseNode &section = body["motion"], &free = section["free"];
  if (!section.valid || !section.exists()) return std::nullopt;
  if (free.is_faulty()) return Motion{.free = FreeMotion{}, .where = section.where};
  const bool names_axes =
      free.kind == CaseNode::Kind::list || free.text.find_first_not_of("rxyz") == std::string::npos;
  if (!free.exists() || (!names_axes && free.number() == 0)) return read_prescribed_motion(section, reading);
  return Motion{.free = read_free_motion(section, reading), .where = section.where};
}

void read_body_motion(const CaseNode& node, const Domain& domain, Reading& reading, Body& body) {
  body.motion = read_motion(node, reading);
  if (body.motion) {
    for (const auto& [key, value] : {std::pair{"velocity", body.velocity}, {"spin", body.spin}}) {
      if (value != Vec3{})
        reading.faults.add(node[key].where,
                           "slides the surface of a body that stays in place; move it into 'motion'");
    }
  } else if (body.is_image()) {
    require_round_if_spinning(body, domain, node["spin"].where);
  } else if (!node["center"].is_faulty() && !is_round_about_spin(body, domain)) {
    body.motion = Motion{.spin = std::exchange(body.spin, {}), .where = node["spin"].where};
    if (body.velocity != Vec3{}) {
      reading.faults.add(node["velocity"].where,
                         "cannot slide the surface of a body that is not round, and that 'spin' therefore "
                         "turns; remove it, or put both keys under 'motion'");
    }
  }
  if (!body.motion) return warn_of_sliding_through(node, body, domain, reading);
  check_moving_body(node, body, reading);
  if (norm(body.motion->spin) > 0 && !body.is_image() && !node["center"].exists() && !node["naca"].exists())
    body.center = pivot_of_rotor(body, domain);
}

void complete_motions(const CaseNode& root, const Domain& finest, Reading& reading, Job& job) {
  Case& flow = job.flow;
  if (!has_moving_bodies(flow)) return;
  for (std::size_t number = 0; number < flow.bodies.size(); ++number) {
    std::optional<Motion>& motion = flow.bodies[number].motion;
    if (!motion) continue;
    if (const CaseNode& node = root["bodies"].children.at(number); !node["motion"].exists())
      note_turning_spin(node, number, flow);
    if (std::optional<FreeMotion>& free = motion->free) {
      free->gravity = root["forcing"]["gravity"].vector();
      // A body that only turns may give just its inertia, and then neither sinks nor floats.
      if (!free->mass && !free->density) free->density = flow.density;
    }
  }
  check_free_bodies(flow, reading);
  check_openings_rest(flow, finest, reading);
  reading.faults.throw_if_any();
}

void check_paths(const CaseNode& root, const Case& flow, double until) {
  for (std::size_t number = 0; number < flow.bodies.size(); ++number) {
    const std::optional<Motion>& motion = flow.bodies[number].motion;
    if (!motion) continue;
    const CaseNode& section = root["bodies"].children.at(number)["motion"];
    refuse_jumps(motion->displacement, 0, until, section["displacement"].where);
    refuse_jumps(motion->angle, 0, until, section["angle"].where);
  }
}

}  // namespace ostro
