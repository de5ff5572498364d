// The keys of the faces, the bodies and the openings, and of the refinement that shares their shapes.
#include <numbers>

#include "io/case/keys/row.hpp"
#include "setup/material_presets.hpp"

namespace ostro::key_table {
// clang-format off
namespace {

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

Row turbulence_rows() {
  return Row("turbulence", section, "synthetic eddies in the inflow").shorthand("intensity")
      .with(Row("intensity", number, "the root-mean-square of each component over the mean speed, such as 5%").within(0, 0.5).words("none").required().derived())
      .with(Row("length", number, "the eddies' integral scale", metres).positive().derived())
      .with(Row("seed", count, "the same seed gives the same eddies").within(0, 1e15).by_default("1").derived());
}

Row& add_extent_rows(Row& row) {
  return row
      .with(Row("radius", number, "in m", metres).positive().only_for("circle sphere cylinder").required())
      .with(Row("min", number, "the low corner", metres).vector().only_for("box").required())
      .with(Row("max", number, "the high corner", metres).vector().only_for("box").required())
      .with(Row("from", number, "one end of the axis", metres).vector().only_for("cylinder").required())
      .with(Row("to", number, "the other end of the axis", metres).vector().only_for("cylinder").required());
}

Row turn_rows() {
  return Row("rotate", section, "a turn, after scaling").shorthand("degrees")
      .with(Row("degrees", number, "right-handed about the axis", {Dimension{0, 0, 0, 1}, std::numbers::pi / 180}).required().derived())
      .with(Row("axis", number, "its direction").as(Key::Form::triple).derived())
      .with(Row("center", number, "a point on the axis", metres).vector().derived());
}

Row shift_row() { return Row("translate", number, "a shift, after turning", metres).as(Key::Form::vector_or_triple).derived(); }

Row part_rows() {
  return add_extent_rows(Row("parts", section, "shapes that together make the body").list(1000).group("variant").required()
      .with(Row("shape", word, "circle, sphere, box or cylinder").words("circle sphere box cylinder").group("variant").required())
      .with(Row("center", number, "of a circle or sphere", metres).vector().only_for("circle sphere")))
      .with(turn_rows()).with(shift_row())
      .with(Row("copies", section, "repeats the part evenly round an axis").shorthand("count")
          .with(Row("count", count, "how many there are in all").within(1, 1000).required())
          .with(Row("axis", number, "its direction").as(Key::Form::triple))
          .with(Row("center", number, "a point on the axis", metres).vector()));
}

Row& add_shape_rows(Row& row, std::string_view placed = "polygon mesh") {
  return add_extent_rows(row)
      .with(Row("points", number, "the outline's corners", metres).as(Key::Form::list_of_pairs).only_for("polygon").group("outline").required().derived())
      .with(Row("file", path, "an aerofoil .dat or CSV file").only_for("polygon").group("outline").required().derived())
      .with(Row("naca", text, "the four digits of an aerofoil of unit chord, such as 0012").only_for("polygon").group("outline").required().derived())
      .with(Row("unit", unit, "of the coordinates").only_for(placed).derived())
      .with(Row("scale", number, "a factor on the coordinates", any_unit).positive().only_for(placed).derived())
      .with(turn_rows().only_for(placed)).with(shift_row().only_for(placed));
}

}  // namespace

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

Row body_rows() {
  Row bodies = add_wall_finish(add_shape_rows(Row("bodies", section, "solids").list(10'000)
      .with(Row("name", name, "for results and --set").required().derived())
      .with(Row("shape", word, "circle, sphere, box, cylinder or polygon").words("circle sphere box cylinder polygon").group("variant").required().derived())
      .with(Row("mesh", path, "an STL, OBJ, PLY or VTP file").group("variant").required().derived())
      .with(Row("voxels", path, "a raw, NumPy, TIFF, VTI or PNG image").group("variant").required().derived())
      .with(part_rows())
      .with(Row("center", number, "of a circle or sphere; the pivot of spin and torque", metres).vector().derived()), "polygon mesh parts")
      .with(Row("cells", count, "the image's extents").vector().within(1, 1e6).only_for("voxels").derived())
      .with(Row("solid", number, "the values of an image's solid voxels; for a mesh that is an open sheet, below, none or inside")
          .list(1000).words("below none inside").only_for("voxels mesh").group("segmentation").derived())
      .with(Row("threshold", number, "the grey value at and above which a voxel is solid").words("auto").only_for("voxels").group("segmentation").derived())
      .with(Row("channel", count, "of a picture that has several, counted from 1").within(1, 1e6).only_for("voxels").derived())
      .with(Row("inside", word, "what fills the shape").words("solid fluid").by_default("solid").always_recorded())
      .with(Row("velocity", number, "of the sliding surface", speed).vector().by_default("0").always_recorded().live(&Body::velocity))
      .with(Row("spin", number, "in rad/s: a round surface slides in place, and any other body turns", turning_rate).as(Key::Form::rotation).by_default("0").always_recorded().live(&Body::spin))
      .with(motion_rows()));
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
// clang-format on

}  // namespace ostro::key_table
