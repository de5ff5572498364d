// The keys of the domain, the fluid and what it carries, the scheme, and what starts and drives the flow.
#include <numbers>

#include "io/case/keys/row.hpp"
#include "setup/capabilities.hpp"
#include "setup/fluid_presets.hpp"

namespace ostro::key_table {
// clang-format off
namespace {

std::vector<std::string> or_auto(std::vector<std::string> words) {
  words.insert(words.begin(), "auto");
  return words;
}

}  // namespace

Row tunnel_rows() {
  const auto floor = [](const char* axis) { return Row(axis, number, "where the ground cuts this axis", metres).group("axis").required(); };
  return Row("tunnel", section, "a stream past the bodies, for which Ostro picks the domain, boundaries, refinement and run")
      .with(Row("velocity", number, "of the stream: two components for 2D and three for 3D", speed).vector().required())
      .with(Row("ground", section, "a floor beneath the bodies").with(floor("x")).with(floor("y")).with(floor("z"))
          .with(Row("moving", flag, "whether it runs with the stream, as a road does under a car").by_default("false")))
      .with(Row("spacing", number, "the finest cell", metres).positive())
      .with(Row("angle_of_attack", number, "in degrees: turns the stream so that it comes from below", {Dimension{0, 0, 0, 1}, std::numbers::pi / 180}).within(-180, 180))
      .with(Row("up", number, "the direction of lift at no angle of attack").vector())
      .with(Row("span", number, "the width of a 3D tunnel that is periodic along z", metres).positive());
}

Row domain_rows() {
  return Row("domain", section, "the box and its cells").required_without("tunnel")
      .with(Row("size", number, "the box's lengths, two for 2D and three for 3D", metres).vector().positive().required_without("tunnel").derived())
      .with(Row("origin", number, "the box's low corner", metres).vector().by_default("0").always_recorded())
      .with(Row("spacing", number, "the side of a cell", metres).positive().group("resolution").required_without("tunnel").derived())
      .with(Row("cells", count, "the cells along each axis").vector().within(1, most_cells_on_an_axis).group("resolution").required_without("tunnel").derived());
}

Row fluid_rows() {
  return Row("fluid", section, "air, water or blood, or the fluid's viscosity and density").required().shorthand("preset")
      .with(Row("viscosity", number, "kinematic, in m^2/s; or dynamic with its unit, such as 3.5 cP", {Dimension{2, -1}}).positive().of("xyz").required_without("preset").derived())
      .with(Row("density", number, "in kg/m^3", {Dimension{-3, 0, 1}}).positive().by_default("1").always_recorded())
      .with(Row("preset", word, "a fluid whose properties Ostro knows").words(preset_words(fluid_presets())))
      .with(Row("temperature", number, "at which the preset's properties are taken: K, or with degC", kelvins).positive())
      .with(Row("conductivity", number, "in W/(m K)", conductivity).positive())
      .with(Row("specific_heat", number, "in J/(kg K)", specific_heat).positive())
      .with(Row("expansion", number, "the share by which its volume grows, in 1/K", {Dimension{.temperature = -1}}));
}

Row heat_rows() {
  return Row("heat", section, "the temperature, which the flow then carries").shorthand("initial")
      .with(Row("initial", number, "the temperature at time 0: K, or with degC", kelvins).positive().of("xyz").required())
      .with(Row("reference", number, "the temperature at which buoyancy is zero", kelvins).positive())
      .with(Row("source", number, "in the fluid, in W/m^3", {Dimension{-1, -3, 1}}).of("xyzt").by_default("0"))
      .with(Row("solids", word, "whether conducting bodies skip their slow warming").words("auto steady transient").by_default("transient"));
}

Row species_rows() {
  return Row("species", section, "substances that the flow carries").list(1000)
      .with(Row("name", name, "for its field, results and --set").required().derived())
      .with(Row("diffusivity", number, "in m^2/s", {Dimension{2, -1}}).within(0, 1e30).required())
      .with(Row("initial", number, "its value at time 0, in any unit", any_unit).of("xyz").by_default("0"))
      .with(Row("release", number, "the time at which `initial` is added to the fluid, if not at the start", seconds).within(0, 1e30))
      .with(Row("decay", number, "the share that it loses in a second", {Dimension{0, -1}}).within(0, 1e30).by_default("0"))
      .with(Row("source", number, "what its value gains in a second", any_unit).of("xyzt").by_default("0"));
}

Row reference_rows() {
  return Row("reference", section, "scales for the Reynolds number and coefficients")
      .with(Row("velocity", number, "in m/s", speed).positive())
      .with(Row("length", number, "in m", metres).positive().derived())
      .with(Row("area", number, "in m^2, or in m in 2D", {Dimension{2}, 1, true}).positive().no_physics())
      .with(Row("temperature_difference", number, "of Nusselt numbers, in K", {.dimension = kelvins.dimension, .is_difference = true}).positive().no_physics())
      .with(Row("drag_direction", number, "along which cd is taken").vector().no_physics())
      .with(Row("lift_direction", number, "along which cl is taken").vector().no_physics());
}

Row numerics_rows() {
  return Row("numerics", section, "the scheme and the time step")
      .with(Row("lattice", word, "the velocity set").words(or_auto(lattice_names())).derived())
      .with(Row("collision", word, "the collision operator").words(or_auto(collision_names())).derived())
      .with(Row("precision", word, "of the stored populations").words(or_auto(precision_names())).by_default("fp32").always_recorded())
      .with(Row("les", section, "the eddy viscosity of a large-eddy simulation").shorthand("model")
          .with(Row("model", word, "auto, none, smagorinsky or vreman").words("auto none smagorinsky vreman").group("variant").required().derived())
          .with(Row("constant", number, "Smagorinsky's constant").up_to(1).only_for("smagorinsky vreman").derived()))
      .with(Row("wall_model", word, "what stands in for a boundary layer that the grid does not resolve").words("auto none log_law").derived())
      .with(Row("derivative_order", word, "of the differences in derived fields").words("2 4 6").by_default("2").no_physics())
      .with(Row("magic", number, "TRT's magic number").within(1e-8, 100).words("auto").derived())
      .with(Row("outlets", word, "what pressure ports do about sound").words("auto fixed quiet_start absorbing").by_default("fixed"))
      .with(Row("lattice_velocity", number, "the reference velocity in cells a step").positive().group("time").derived())
      .with(Row("tau", number, "the relaxation time").above(0.5).group("time").derived())
      .with(Row("time_step", number, "in seconds", seconds).positive().group("time").derived());
}

Row initial_rows() {
  return Row("initial", section, "the flow at time 0")
      .with(Row("velocity", number, "in m/s", speed).vector().of("xyz").words("potential developed").by_default("0").always_recorded())
      .with(Row("pressure", number, "gauge, in Pa", pascals).of("xyz").words("consistent"))
      .with(Row("perturbation", section, "random eddies added to the velocity").shorthand("amplitude")
          .with(Row("amplitude", number, "their root-mean-square speed", speed).within(0, 1e30).required().derived())
          .with(Row("length", number, "their size", metres).positive().derived())
          .with(Row("seed", count, "the same seed gives the same eddies").within(0, 1e15).by_default("1").derived()))
      .with(Row("from", path, "the output folder of another run").derived());
}

Row forcing_rows() {
  return Row("forcing", section, "a body force")
      .with(Row("acceleration", number, "of the fluid, in m/s^2", {Dimension{1, -2}}).vector().of("xyzt").by_default("0").always_recorded().live(&Case::acceleration))
      .with(Row("gravity", number, "which acts on differences of density and on free bodies, in m/s^2", {Dimension{1, -2}}).vector())
      .with(Row("bulk_velocity", number, "the fluid's mean velocity along periodic axes, which a uniform force holds", speed).vector().live(&Case::bulk_velocity));
}
// clang-format on

}  // namespace ostro::key_table
