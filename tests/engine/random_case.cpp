#include "tests/engine/random_case.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backend/device.hpp"
#include "backend/registry.hpp"
#include "setup/capabilities.hpp"

namespace ostro::testing {
namespace {

Expression formula(const std::string& text) { return {text, {}}; }

/// Returns a value that is constant, or varies in space, in time, or in both. The last kind need not be a
/// product.
Expression random_value(Dice& dice, double size) {
  const double a = dice.real(-size, size);
  switch (dice.between(0, 5)) {
    case 0:
      return formula(fmt::format("{} * cos(0.3 * x + 0.2 * y + 0.4 * z)", a));
    case 1:
      return formula(fmt::format("{} + {} * sin(0.4 * t)", a / 2, a / 3));
    case 2:
      return formula(fmt::format("{} * cos(0.1 * (x + y + z)) * cos(0.3 * t)", a));
    case 3:
      return formula(fmt::format("{} * sin(0.2 * (x - y + z) + 0.3 * t)", a));
    default:
      return a;
  }
}

Face random_face(Dice& dice, const Domain& domain, int axis) {
  constexpr BoundaryType types[] = {BoundaryType::wall,   BoundaryType::wall,     BoundaryType::wall,
                                    BoundaryType::slip,   BoundaryType::velocity, BoundaryType::pressure,
                                    BoundaryType::outflow};
  Face face{.type = types[dice.between(0, 6)]};
  const bool moves =
      face.type == BoundaryType::velocity || (face.type == BoundaryType::wall && dice.one_in(3));
  for (int along = 0; moves && along < domain.dimensions; ++along) {
    if (along != axis || face.type == BoundaryType::velocity) face.velocity[along] = random_value(dice, 0.01);
  }
  if (face.type == BoundaryType::pressure || face.type == BoundaryType::outflow)
    face.pressure = random_value(dice, 1e-3);
  if (face.type == BoundaryType::outflow && dice.one_in(2))
    face.sponge = dice.real(0.1, 0.6) * domain.cells[axis];
  if (dice.one_in(3)) face.waveform.ramp = dice.real(3, 30);
  return face;
}

Body random_body(Dice& dice, const Domain& domain, int number) {
  Body body{.name = fmt::format("body{}", number)};
  int narrowest = domain.cells.x;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    body.center[axis] = dice.real(0, domain.cells[axis]);
    narrowest = std::min(narrowest, domain.cells[axis]);
  }
  const double radius = dice.real(1.5, std::max(2.0, 0.25 * narrowest));
  if (dice.one_in(3)) {  // A plate thinner than a cell.
    Vec3 half{radius, radius, domain.dimensions == 3 ? radius : 0};
    half[dice.between(0, domain.dimensions - 1)] = 0.15;
    body.shape = Box{body.center - half, body.center + half};
  } else {
    body.shape = Sphere{body.center, radius};
    if (dice.one_in(2)) body.spin.z = 0.02 / radius;
  }
  return body;
}

/// Adds a block in the middle of the domain, with an opening on each of its two faces across x.
void add_openings(Dice& dice, Case& flow) {
  Vec3 middle = 0.5 * to_real(flow.domain.cells), half{1.2, 2.2, 2.2};
  if (flow.domain.dimensions == 2) middle.z = half.z = 0;
  flow.bodies.push_back({.name = "block", .shape = Box{middle - half, middle + half}, .center = middle});
  flow.openings.push_back({.name = "in",
                           .center = middle + Vec3{half.x, 0, 0},
                           .normal = {1, 0, 0},
                           .radius = 2,
                           .type = BoundaryType::flow_rate,
                           .flow_rate = formula("0.03 * cos(0.1 * t)"),
                           .profile = dice.one_in(2) ? Profile::parabolic : Profile::uniform});
  flow.openings.push_back(
      {.name = "out", .center = middle - Vec3{half.x, 0, 0}, .normal = {-1, 0, 0}, .radius = 2});
}

/// Gives the case what only stored moments have. Its walls are modelled, at a viscosity at which they stick,
/// slide or do some of each.
void add_turbulence_models(Dice& dice, Case& flow) {
  flow.numerics.is_vreman = dice.one_in(2);
  if (flow.numerics.is_vreman) flow.numerics.smagorinsky = 0.15;
  if (dice.one_in(3)) return;
  flow.numerics.wall_model = true;
  if (!flow.viscosity_field) flow.viscosity = std::pow(10, dice.real(-5.5, -3));
  const auto vary = [&](WallFinish& finish) {
    if (dice.one_in(5)) {
      finish.has_model = false;
    } else if (dice.one_in(3)) {
      finish.roughness = dice.real(0.01, 0.5);
    }
  };
  for (Face& face : flow.faces) vary(face.finish);
  for (Body& body : flow.bodies) vary(body.finish);
}

Int3 random_extents(Dice& dice, int dimensions) {
  const auto extent = [&](int most) { return dice.one_in(8) ? dice.between(1, 4) : dice.between(8, most); };
  if (dimensions == 2) {
    const int x = dice.one_in(3) ? 16 * dice.between(1, 40) : extent(dice.one_in(3) ? 700 : 200);
    return {x, extent(70), 1};
  }
  const int x = dice.one_in(3) ? 16 * dice.between(1, 7) : extent(dice.one_in(4) ? 140 : 40);
  return {x, extent(dice.one_in(3) ? 60 : 20), extent(14)};
}

}  // namespace

Case closed_box(int dimensions, Int3 cells, double tau) {
  Case flow{
      .name = "box", .domain = {.dimensions = dimensions, .cells = cells}, .viscosity = (tau - 0.5) / 3};
  flow.reference = {.velocity = 0.02, .length = 10};
  flow.numerics.lattice = dimensions == 2 ? "D2Q9" : "D3Q19";
  flow.numerics.time_step = 1;
  flow.execution.backend = Backend::cpu;
  for (int face = 0; face < 2 * dimensions; ++face) flow.faces[face].type = BoundaryType::wall;
  return flow;
}

void make_periodic(Case& flow, int axis) {
  flow.domain.periodic[axis] = true;
  for (const int face : {2 * axis, 2 * axis + 1}) flow.faces[face] = {.type = BoundaryType::periodic};
}

void stir(Case& flow, double speed) {
  for (int axis = 0; axis < flow.domain.dimensions; ++axis) {
    flow.initial_velocity[axis] =
        formula(fmt::format("{} * sin(0.31 * x + 0.43 * y + 0.53 * z + {})", speed, axis + 1));
  }
  flow.initial_pressure = formula(fmt::format("{} * cos(0.7 * x - 0.2 * y + 0.3 * z)", speed / 20));
}

std::vector<Numerics> built_schemes() {
  std::vector<Numerics> schemes;
  for (const KernelSet& set : kernel_sets()) {
    if (set.target == kernel_sets().front().target)
      schemes.push_back({std::string(set.lattice), std::string(set.collision), std::string(set.precision)});
  }
  return schemes;
}

Case random_case(unsigned seed) { return random_case(seed, built_schemes()[seed % built_schemes().size()]); }

Case random_case(unsigned seed, const Numerics& scheme) {
  Dice dice(seed);
  const std::string& lattice = scheme.lattice;
  const int dimensions = std::ranges::any_of(lattice_velocities(lattice), &Int3::z) ? 3 : 2;
  const Int3 cells = random_extents(dice, dimensions);
  Case flow = closed_box(dimensions, cells, dice.real(0.58, 1.2));
  flow.numerics.lattice = lattice;
  flow.numerics.collision = scheme.collision;
  flow.numerics.precision = scheme.precision;
  stir(flow, 0.01);

  bool roomy = true;
  for (int axis = 0; axis < dimensions; ++axis) {
    roomy = roomy && cells[axis] >= 8;
    for (const int face : {2 * axis, 2 * axis + 1}) flow.faces[face] = random_face(dice, flow.domain, axis);
    if (dice.one_in(3)) make_periodic(flow, axis);
  }
  if (roomy && dice.one_in(4)) {
    add_openings(dice, flow);
  } else {
    for (int body = roomy ? dice.between(0, 3) : 0; body > 0; --body)
      flow.bodies.push_back(random_body(dice, flow.domain, body));
  }
  if (dice.one_in(3)) flow.acceleration = {dice.real(-1e-4, 1e-4), formula("1e-4 * cos(0.2 * t)")};
  if (dice.one_in(12)) flow.acceleration[0] = random_value(dice, 1e-4);
  // A small zone joins the listed pass, and a large one runs dense.
  const std::string edge = std::to_string(flow.domain.origin.y + flow.domain.spacing * (1.2 + seed % 5));
  if (seed % 7 == 3) flow.acceleration[0] = formula("(y < " + edge + " ? 1e-4 : -2e-5) * cos(0.1 * t)");
  if (seed % 4 == 1)
    flow.viscosity_field = {
        Expression("nu * (y < " + edge + " ? 1.5 + 0.2 * sin(x) : 1)", {{"nu", flow.viscosity}})};
  if (dice.one_in(2)) {
    const Vec3 point{0.3 * cells.x, 0.6 * cells.y, dimensions == 3 ? 0.5 * cells.z : 0};
    flow.probes.push_back({.name = "probe", .points = {point}, .every_step = true});
  }
  if (dice.one_in(4)) flow.numerics.smagorinsky = 0.2;
  flow.numerics.outlets = Outlets(dice.between(0, 2));
  // A small magic number gives some collisions the parabolic rule at walls.
  if (dice.one_in(3)) flow.numerics.magic = 0.04;
  if (stores_moments(flow.numerics)) add_turbulence_models(dice, flow);
  return flow;
}

std::string why_no_gpu() {
  try {
    open_gpu();
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace ostro::testing
