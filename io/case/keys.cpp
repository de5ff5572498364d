#include "io/case/keys.hpp"

#include <algorithm>
#include <map>
#include <numbers>

#include "core/spelling.hpp"
#include "io/case/text_file.hpp"
#include "setup/boundary_kinds.hpp"
#include "setup/capabilities.hpp"
#include "setup/fluid_presets.hpp"
#include "setup/material_presets.hpp"
#include "solver/measure/field_kinds.hpp"

namespace ostro {
namespace {
namespace table {  // Keeps its short names from the other files of a unity build.

std::vector<std::string> word_list(std::string_view words) {
  const std::vector<std::string_view> pieces = split_text(words, ' ');
  return {pieces.begin(), pieces.end()};
}

std::vector<std::string> field_words() {
  std::vector<std::string> names;
  for (const FieldKind& kind : field_kinds(Case{.heat = Heat()})) names.emplace_back(kind.name);
  return names;
}

std::vector<std::string> preset_words(const auto& presets) {
  std::vector<std::string> names;
  names.reserve(presets.size());
  for (const auto& preset : presets) names.emplace_back(preset.name);
  return names;
}

std::vector<std::string> or_auto(std::vector<std::string> words) {
  words.insert(words.begin(), "auto");
  return words;
}

/// One row of the table. Word lists are separated by spaces.
struct Row {
  Key key;

  Row(std::string_view name, Key::Type type, std::string_view help, Key::Measure measure = {});
  Row& as(Key::Form form) { return set(key.form, form); }
  Row& vector() { return as(Key::Form::vector); }
  Row& list(std::size_t most) { return as(Key::Form::list).set(key.most_items, most); }
  Row& within(double low, double high) { return set(key.range, Key::Range{low, high}); }
  Row& above(double low) { return set(key.range, Key::Range{.low = low, .excludes_low = true}); }
  Row& up_to(double high) { return positive().set(key.range.high, high); }
  Row& positive() { return above(0); }
  Row& of(std::string_view variables) { return set(key.variables, variables); }
  Row& words(std::string_view words);
  Row& words(const std::vector<std::string>& words);
  Row& required() { return set(key.is_required, true); }
  Row& required_without(std::string_view picker) { return required().set(key.picked_by, picker); }
  Row& group(std::string_view group) { return set(key.group, group); }
  Row& only_for(std::string_view variants);
  Row& elsewhere(std::string_view remedy) { return set(key.remedy, remedy); }
  Row& shorthand(std::string_view name) { return set(key.shorthand, name); }
  Row& with(const Row& row);
  /// Makes this section a face or an opening. A key that some kinds of boundary take is then for those alone.
  Row& boundary(BoundaryPlace place);
  Row& by_default(std::string_view text) { return set(key.default_text, text); }
  Row& always_recorded() { return set(key.is_always_recorded, true); }
  Row& derived() { return set(key.physics, Key::Physics::derived); }
  /// For a section, this holds for all the keys that it is then given.
  Row& no_physics() { return set(key.physics, Key::Physics::none); }
  Row& live(Key::Member member) { return set(key.live_member, std::optional(member)); }

 private:
  template <class T>
  Row& set(T& member, const T& value) {
    member = value;
    return *this;
  }
};

Row::Row(std::string_view name, Key::Type type, std::string_view help, Key::Measure measure)
    : key{.name = std::string(name), .type = type, .help = std::string(help), .measure = measure} {}
Row& Row::words(std::string_view words) { return set(key.words, word_list(words)); }
Row& Row::words(const std::vector<std::string>& words) { return set(key.words, words); }
Row& Row::only_for(std::string_view variants) { return set(key.variants, word_list(variants)); }

void exempt_from_physics(Key& key) {
  key.physics = Key::Physics::none;
  for (Key& inner : key.keys) exempt_from_physics(inner);
}

Row& Row::with(const Row& row) {
  key.keys.push_back(row.key);
  if (key.physics == Key::Physics::none) exempt_from_physics(key.keys.back());
  return *this;
}

Row& Row::boundary(BoundaryPlace place) {
  for (Key& inner : key.keys) {
    if (const std::string kinds = boundary_names(place, inner.name); !kinds.empty())
      inner.variants = word_list(kinds);
  }
  return *this;
}

using enum Key::Type;
constexpr Key::Measure metres{Dimension{1}};
constexpr Key::Measure seconds{Dimension{0, 1}};
constexpr Key::Measure speed{Dimension{1, -1}};
constexpr Key::Measure pascals{Dimension{-1, -2, 1}};
constexpr Key::Measure kelvins{Dimension{.temperature = 1}};
constexpr Key::Measure conductivity{Dimension{1, -3, 1, 0, -1}};
constexpr Key::Measure specific_heat{Dimension{2, -2, 0, 0, -1}};
constexpr Key::Measure any_unit{std::nullopt};
constexpr double most_steps = 1e15;
constexpr double most_cells_on_an_axis = 1e8;

// clang-format off
Row& add_waveform(Row& row, Key::Member waveform) {
  return row
      .with(Row("ramp", number, "seconds of smooth start", seconds).within(0, 1e30).by_default("0").always_recorded())
      .with(Row("scale", factor, "an expression of t, or a CSV file of t and factor").of("t").by_default("1").derived().live(waveform))
      .with(Row("repeat", flag, "whether the CSV file starts again at its end").by_default("false"));
}

Row& add_wall_finish(Row& row) {
  return row
      .with(Row("wall_model", word, "this wall's own, in place of numerics.wall_model").words("auto none log_law").derived())
      .with(Row("roughness", number, "the size of an equivalent sand grain", metres).within(0, 1e30).by_default("0"));
}

template <class Part>
Row& add_scalar_rows(Row& row) {
  using Live = ScalarMember<Part>;
  constexpr std::string_view wraps = "what leaves by a periodic face comes back by the opposite one, so remove it";
  return row
      .with(Row("temperature", number, "that it holds or lets in: K, or with degC", kelvins).positive().of("xyzt").group("heat")
          .elsewhere(wraps).live(Live{&ScalarConditions::temperature}))
      .with(Row("heat_flux", number, "into the fluid, in W/m^2", {Dimension{0, -3, 1}}).of("xyzt").group("heat")
          .elsewhere(wraps).live(Live{&ScalarConditions::heat_flux}))
      .with(Row("species", amounts, "the values that it holds or lets in, such as {dye: 1}", any_unit).of("xyzt").elsewhere(wraps).live(Live{}));
}

Row& add_conduction_rows(Row& row) {
  return row
      .with(Row("material", section, "of a body that conducts heat: a name such as aluminium, or its properties").shorthand("preset").group("heat")
          .with(Row("conductivity", number, "in W/(m K)", conductivity).positive().required_without("preset"))
          .with(Row("density", number, "in kg/m^3", {Dimension{-3, 0, 1}}).positive().required_without("preset"))
          .with(Row("specific_heat", number, "in J/(kg K)", specific_heat).positive().required_without("preset"))
          .with(Row("preset", word, "a solid whose properties Ostro knows").words(preset_words(material_presets))))
      .with(Row("power", number, "the heat that it gives off, in W", {Dimension{2, -3, 1}, 1, true}).of("t").live(&Body::power))
      .with(Row("initial_temperature", number, "of a body that conducts: K, or with degC", kelvins).positive().of("xyz"));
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
      .with(Row("decay", number, "the share that it loses in a second", {Dimension{0, -1}}).within(0, 1e30).by_default("0"))
      .with(Row("source", number, "what its value gains in a second", any_unit).of("xyzt").by_default("0"));
}

Row turbulence_rows() {
  return Row("turbulence", section, "synthetic eddies in the inflow").shorthand("intensity")
      .with(Row("intensity", number, "the root-mean-square of each component over the mean speed, such as 5%").within(0, 0.5).words("none").required().derived())
      .with(Row("length", number, "the eddies' integral scale", metres).positive().derived())
      .with(Row("seed", count, "the same seed gives the same eddies").within(0, 1e15).by_default("1").derived());
}

Row& add_period(Row& row) {
  return row
      .with(Row("every", number, "the period in seconds of flow time", seconds).positive().group("period"))
      .with(Row("every_steps", count, "the period in steps").within(1, most_steps).group("period"));
}

Row& add_slice_and_box(Row& row) {
  return row
      .with(Row("slice", section, "a plane or line, one cell thick")
          .with(Row("x", number, "where it cuts the x axis", metres))
          .with(Row("y", number, "where it cuts the y axis", metres))
          .with(Row("z", number, "where it cuts the z axis", metres)))
      .with(Row("box", section, "the part of the domain to write")
          .with(Row("min", number, "the low corner", metres).vector().required())
          .with(Row("max", number, "the high corner", metres).vector().required()));
}

Row& add_region(Row& row) {
  return add_slice_and_box(row)
      .with(Row("stride", count, "write every n-th cell").as(Key::Form::single_or_vector).within(1, most_cells_on_an_axis))
      .with(Row("filter", word, "smoothing before the fields are thinned").words("none binomial3 binomial5 box7").by_default("none"));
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

Row boundary_rows() {
  Row face("", section, "wall, slip, periodic, or a map with a type");
  face.shorthand("type")
      .with(Row("type", word, "what lies at this face").words(boundary_names(BoundaryPlace::face)).required())
      .with(Row("velocity", number, "of the inflow, the wall or the far stream", speed).vector().of("xyzt").by_default("0").always_recorded().live(&Face::velocity))
      .with(Row("pressure", number, "gauge, in Pa", pascals).of("xyzt").by_default("0").always_recorded().live(&Face::pressure))
      .with(turbulence_rows())
      .with(Row("sponge", number, "the thickness of the absorbing layer", metres).within(0, 1e30).by_default("0").always_recorded());
  add_waveform(add_scalar_rows<Face>(add_wall_finish(face)), &Face::waveform).boundary(BoundaryPlace::face);
  Row boundaries("boundaries", section, "what lies at each face of the box");
  for (const char* face_name : face_names) {
    face.key.name = face_name;
    boundaries.with(face);
  }
  return boundaries.required_without("tunnel");
}

Row& add_shape_rows(Row& row) {
  constexpr std::string_view placed = "polygon mesh";
  return row
      .with(Row("radius", number, "in m", metres).positive().only_for("circle sphere cylinder").required())
      .with(Row("min", number, "the low corner", metres).vector().only_for("box").required())
      .with(Row("max", number, "the high corner", metres).vector().only_for("box").required())
      .with(Row("from", number, "one end of the axis", metres).vector().only_for("cylinder").required())
      .with(Row("to", number, "the other end of the axis", metres).vector().only_for("cylinder").required())
      .with(Row("points", number, "the outline's corners", metres).as(Key::Form::list_of_pairs).only_for("polygon").group("outline").required().derived())
      .with(Row("file", path, "an aerofoil .dat or CSV file").only_for("polygon").group("outline").required().derived())
      .with(Row("naca", text, "the four digits of an aerofoil of unit chord, such as 0012").only_for("polygon").group("outline").required().derived())
      .with(Row("unit", unit, "of the coordinates").only_for(placed).derived())
      .with(Row("scale", number, "a factor on the coordinates", any_unit).positive().only_for(placed).derived())
      .with(Row("rotate", section, "a turn, after scaling").shorthand("degrees").only_for(placed)
          .with(Row("degrees", number, "right-handed about the axis", {Dimension{0, 0, 0, 1}, std::numbers::pi / 180}).required().derived())
          .with(Row("axis", number, "its direction").as(Key::Form::triple).derived())
          .with(Row("center", number, "a point on the axis", metres).vector().derived()))
      .with(Row("translate", number, "a shift, after turning", metres).as(Key::Form::vector_or_triple).only_for(placed).derived());
}

Row body_rows() {
  Row bodies = add_wall_finish(add_shape_rows(Row("bodies", section, "solids").list(10'000)
      .with(Row("name", name, "for results and --set").required().derived())
      .with(Row("shape", word, "circle, sphere, box, cylinder or polygon").words("circle sphere box cylinder polygon").group("variant").required().derived())
      .with(Row("mesh", path, "an STL, OBJ, PLY or VTP file").group("variant").required().derived())
      .with(Row("voxels", path, "a raw, NumPy, TIFF, VTI or PNG image").group("variant").required().derived())
      .with(Row("center", number, "of a circle or sphere; the pivot of spin and torque", metres).vector().derived()))
      .with(Row("cells", count, "the image's extents").vector().within(1, 1e6).only_for("voxels").derived())
      .with(Row("solid", number, "the values of an image's solid voxels; for a mesh that is an open sheet, below, none or inside")
          .list(1000).words("below none inside").only_for("voxels mesh").group("segmentation").derived())
      .with(Row("threshold", number, "the grey value at and above which a voxel is solid").words("auto").only_for("voxels").group("segmentation").derived())
      .with(Row("channel", count, "of a picture that has several, counted from 1").within(1, 1e6).only_for("voxels").derived())
      .with(Row("inside", word, "what fills the shape").words("solid fluid").by_default("solid").always_recorded())
      .with(Row("velocity", number, "of the sliding surface", speed).vector().by_default("0").always_recorded().live(&Body::velocity))
      .with(Row("spin", number, "of a round surface, in rad/s", {Dimension{0, -1, 0, 1}}).as(Key::Form::rotation).by_default("0").always_recorded().live(&Body::spin)));
  return add_conduction_rows(add_scalar_rows<Body>(bodies));
}

Row refine_rows() {
  return add_shape_rows(Row("refine", section, "parts of the domain with smaller cells").list(1000)
      .with(Row("spacing", number, "the largest cell that may lie there", metres).positive().required().derived())
      .with(Row("within", number, "how far from the body's surface, or past the shape, it reaches", metres).within(0, 1e30))
      .with(Row("around", name, "the name of a body").group("variant"))
      .with(Row("shape", word, "circle, sphere, box, cylinder or polygon").words("circle sphere box cylinder polygon").group("variant").derived())
      .with(Row("mesh", path, "an STL, OBJ, PLY or VTP file").group("variant").derived())
      .with(Row("center", number, "of a circle or sphere", metres).vector().only_for("circle sphere").derived()))
      .with(Row("solid", word, "what lies within a mesh that is an open sheet").words("below none inside").only_for("mesh").derived());
}

Row opening_rows() {
  const std::string kinds = boundary_names(BoundaryPlace::opening);
  return add_waveform(add_scalar_rows<Opening>(Row("openings", section, "inlets and outlets on a body's surface").list(1000)
      .with(Row("name", name, "for results and --set").required().derived())
      .with(Row("type", word, listed_choices(kinds)).words(kinds).required())
      .with(Row("center", number, "of the disc", metres).vector().required())
      .with(Row("normal", number, "pointing into the fluid").vector().required().derived())
      .with(Row("radius", number, "of the disc", metres).positive().required())
      .with(Row("velocity", number, "the mean over the cap", speed).vector().of("xyzt").required()
          .by_default("0").always_recorded().live(&Opening::velocity))
      .with(Row("flow_rate", number, "positive into the fluid", {Dimension{3, -1}, 1, true}).of("t").required()
          .by_default("0").always_recorded().live(&Opening::flow_rate))
      .with(Row("pressure", number, "gauge, in Pa", pascals).of("xyzt").by_default("0").always_recorded().live(&Opening::pressure))
      .with(turbulence_rows())
      .with(Row("profile", word, "across the disc").words("uniform parabolic").by_default("uniform").always_recorded())),
      &Opening::waveform).boundary(BoundaryPlace::opening);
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

Row run_rows() {
  return Row("run", section, "when to stop").no_physics().required_without("tunnel")
      .with(Row("until", number, "seconds of flow time", seconds).within(0, 1e30).group("length").required_without("tunnel"))
      .with(Row("steps", count, "the number of steps").within(0, most_steps).group("length").required_without("tunnel"))
      .with(Row("steady", number, "the distance from the steady state, as a share of the flow, at which to stop early").positive())
      .with(Row("confidence", tolerances, "the half-widths of 95 % intervals at which to stop early", any_unit).positive());
}

Row statistics_rows() {
  return add_period(Row("statistics", section, "means and extremes over time").no_physics()
      .with(Row("from", number, "the time at which they start", seconds).within(0, 1e30).words("auto")))
      .with(Row("profiles", section, "time averages over the planes across an axis").list(100)
          .with(Row("name", name, "for its file and --set").required())
          .with(Row("along", word, "the axis: x, y or z").words("x y z").required()));
}

Row probe_rows() {
  return add_period(Row("probes", section, "points at which to record the flow").no_physics().list(1000)
      .with(Row("name", name, "for results and --set").required())
      .with(Row("points", number, "a list of positions", metres).as(Key::Form::list_of_vectors).group("variant").required())
      .with(Row("from", number, "the start of a line", metres).vector().group("variant").required())
      .with(Row("to", number, "the end of the line", metres).vector().only_for("from").required())
      .with(Row("count", count, "the points on the line").within(1, 1e5).only_for("from").by_default("100")));
}

Row image_rows() {
  return add_slice_and_box(add_period(Row("images", section, "series of pictures of one field on one slice").list(100)
      .with(Row("name", name, "for its files and --set").required())
      .with(Row("field", text, "what to draw, such as velocity, temperature or a species").words(field_words()).required())
      .with(Row("component", word, "of a vector or tensor").words("x y z xx yy zz xy yz xz magnitude"))
      .with(Row("range", number, "the ends of the colour bar", any_unit).as(Key::Form::pair).words("auto"))
      .with(Row("colors", word, "the colour map").words("auto sequential diverging"))
      .with(Row("width", count, "in pixels").within(64, 8192).words("auto"))));
}

Row output_rows() {
  Row history("history", section, "the rows of history.csv");
  Row views("views", section, "further series of snapshots");
  views.list(100).with(Row("name", name, "for its files and --set").required());
  return add_region(add_period(Row("output", section, "what to write").no_physics()
      .with(Row("fields", text, "in each snapshot").list(100).words(field_words()))
      .with(Row("surfaces", flag, "whether to write the bodies' surfaces").by_default("true"))
      .with(Row("report", flag, "whether to write report.html").by_default("true"))
      .with(image_rows())
      .with(add_period(history))
      .with(add_region(add_period(views)))));
}

Row checkpoint_rows() {
  return Row("checkpoint", section, "when to save the state").no_physics().shorthand("enabled")
      .with(Row("enabled", flag, "whether to write checkpoints").by_default("true"))
      .with(Row("every_minutes", number, "of wall-clock time", {Dimension{0, 1}, 60}).positive().group("period"))
      .with(Row("every_steps", count, "the period in steps").within(1, most_steps).group("period"));
}

Row execution_rows() {
  return Row("execution", section, "how to compute; nothing here changes a result").no_physics()
      .with(Row("backend", word, "the processor").words("auto cpu cuda"))
      .with(Row("gpu", count, "which GPU, counted from 0").within(0, 4095).words("auto"))
      .with(Row("threads", count, "on the CPU").within(1, 4096).words("auto"))
      .with(Row("blocks", count, "along each axis").vector().within(1, 1024).words("auto"))
      .with(Row("steps_per_pass", count, "the depth of the block windows").within(1, 8).words("auto"))
      .with(Row("storage", word, "all cells, or the fluid's only").words("auto dense sparse"));
}

Row expect_rows() {
  return Row("expect", section, "checks on the results").no_physics().list(10'000)
      .with(Row("quantity", text, "a path into summary.json, or an expression of such paths").required())
      .with(Row("value", number, "what it should be", any_unit).required())
      .with(Row("tolerance", tolerance, "a number, or a percentage of the value", any_unit).within(0, 1e30).required())
      .with(Row("at", number, "the time at which history.csv gives the quantity", seconds).within(0, 1e30))
      .with(Row("source", text, "where the value comes from"));
}

Key make_case_keys() {
  return Row("", section, "a case")
      .with(Row("format", count, "the version of the case format").within(1, 1e6).no_physics())
      .with(Row("name", name, "of the case and its output folder").no_physics())
      .with(Row("description", text, "free text").no_physics())
      .with(Row("parameters", parameters, "named numbers for expressions").derived())
      .with(tunnel_rows()).with(domain_rows()).with(fluid_rows()).with(heat_rows()).with(species_rows())
      .with(reference_rows()).with(numerics_rows())
      .with(boundary_rows()).with(body_rows()).with(refine_rows()).with(opening_rows()).with(initial_rows())
      .with(Row("forcing", section, "a body force")
          .with(Row("acceleration", number, "of the fluid, in m/s^2", {Dimension{1, -2}}).vector().of("xyzt").by_default("0").always_recorded().live(&Case::acceleration))
          .with(Row("gravity", number, "which acts on differences of density, in m/s^2", {Dimension{1, -2}}).vector())
          .with(Row("bulk_velocity", number, "the fluid's mean velocity along periodic axes, which a uniform force holds", speed).vector().live(&Case::bulk_velocity)))
      .with(run_rows()).with(statistics_rows())
      .with(probe_rows()).with(output_rows()).with(checkpoint_rows()).with(execution_rows()).with(expect_rows())
      .key;
}
// clang-format on

}  // namespace table

}  // namespace

std::string listed_choices(std::string_view words) {
  const std::size_t last = words.rfind(' ');
  if (last == std::string_view::npos) return std::string(words);
  return replaced(words.substr(0, last), " ", ", ") + " or" + std::string(words.substr(last));
}

std::string plain_key(std::string_view written) {
  const std::string key = replaced(replaced(lower_case(trimmed(written)), "-", "_"), " ", "_");
  static const std::map<std::string, std::string> spellings{
      {"centre", "center"}, {"aluminum", "aluminium"}, {"colours", "colors"}, {"regularised", "regularized"}};
  const auto found = spellings.find(key);
  return found == spellings.end() ? key : found->second;
}

std::string suggest_keyword(std::string_view written, const std::vector<std::string>& candidates,
                            std::string_view introduction) {
  static const std::map<std::string, std::string> synonyms{{"no_slip", "wall"},
                                                           {"noslip", "wall"},
                                                           {"no_slip_wall", "wall"},
                                                           {"inlet", "velocity"},
                                                           {"inflow", "velocity"},
                                                           {"outlet", "pressure"},
                                                           {"symmetry", "slip"},
                                                           {"double", "fp64"},
                                                           {"single", "fp32"},
                                                           {"float", "fp32"},
                                                           {"half", "fp16"},
                                                           {"gpu", "cuda"},
                                                           {"nu", "viscosity"},
                                                           {"rho", "density"},
                                                           {"dx", "spacing"},
                                                           {"dt", "time_step"},
                                                           {"end_time", "until"},
                                                           {"k", "conductivity"},
                                                           {"thermal_conductivity", "conductivity"},
                                                           {"cp", "specific_heat"},
                                                           {"heat_capacity", "specific_heat"},
                                                           {"beta", "expansion"},
                                                           {"thermal_expansion", "expansion"},
                                                           {"adiabatic", "wall"},
                                                           {"insulated", "wall"},
                                                           {"concentration", "species"},
                                                           {"scalars", "species"},
                                                           {"flux", "heat_flux"},
                                                           {"obstacles", "bodies"},
                                                           {"turbulence", "les"},
                                                           {"axis", "along"},
                                                           {"colormap", "colors"},
                                                           {"cmap", "colors"},
                                                           {"speed", "velocity"},
                                                           {"curl", "vorticity"},
                                                           {"q", "q_criterion"},
                                                           {"psi", "stream_function"},
                                                           {"noise", "perturbation"},
                                                           {"wall_function", "wall_model"},
                                                           {"ks", "roughness"}};
  const auto found = synonyms.find(plain_key(written));
  const bool is_known = found != synonyms.end() && std::ranges::count(candidates, found->second) > 0;
  return suggest(is_known ? found->second : written, candidates, introduction);
}

const Key* Key::find(std::string_view written) const {
  const auto found = std::ranges::find(keys, plain_key(written), &Key::name);
  return found == keys.end() ? nullptr : &*found;
}

bool Key::has_word(std::string_view word) const { return std::ranges::find(words, word) != words.end(); }

bool Key::applies_to(std::string_view variant) const {
  return variants.empty() || std::ranges::find(variants, variant) != variants.end();
}

const Key& case_keys() {
  static const Key keys = table::make_case_keys();
  return keys;
}

}  // namespace ostro
