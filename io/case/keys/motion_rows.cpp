// The keys of a body's `motion`.
#include "io/case/keys/row.hpp"

namespace ostro::key_table {

// clang-format off
Row motion_rows() {
  const auto by_axis = [](const char* key, const char* help, Dimension dimension) {
    return Row(key, number, help, {dimension, 1, true}).as(Key::Form::single_or_vector).within(0, 1e30);
  };
  return Row("motion", section, "how the body moves through the fluid: along a given path, or freely")
      .with(Row("spin", number, "a steady rate of turning, in rad/s; a free body starts with it", turning_rate).as(Key::Form::rotation).live(&Motion::spin))
      .with(Row("velocity", number, "a steady velocity; a free body starts with it", speed).vector().live(&Motion::velocity))
      .with(Row("displacement", course, "from where the shape is given: expressions of t, rows of t and values, or a CSV file", metres).vector().of("t").derived().live(&Motion::displacement))
      .with(Row("angle", course, "in radians from how the shape is given: expressions of t, rows of t and values, or a CSV file", {Dimension{0, 0, 0, 1}})
          .as(Key::Form::rotation).of("t").derived().live(&Motion::angle))
      .with(Row("repeat", flag, "whether the tables start again at their ends").by_default("false"))
      .with(Row("ramp", number, "seconds of smooth start", seconds).within(0, 1e30))
      .with(Row("free", axes, "true, or the axes along and about which the flow moves the body").words("x y z rx ry rz").derived())
      .with(Row("density", number, "of a free body, in kg/m^3", {Dimension{-3, 0, 1}}).positive().group("mass"))
      .with(Row("mass", number, "of a free body, in kg", {Dimension{0, 0, 1}, 1, true}).positive().group("mass"))
      .with(by_axis("inertia", "the moments about the centre of mass, in kg m^2", {2, 0, 1}).positive())
      .with(Row("center_of_mass", number, "where the shape is given", metres).vector())
      .with(by_axis("stiffness", "of a spring at the pivot, in N/m", {0, -2, 1}))
      .with(by_axis("damping", "of a damper at the pivot, in N s/m", {0, -1, 1}))
      .with(by_axis("angular_stiffness", "of a torsion spring, in N m/rad", {2, -2, 1, -1}))
      .with(by_axis("angular_damping", "of a rotary damper, in N m s/rad", {2, -1, 1, -1}))
      .with(Row("friction", number, "Coulomb's coefficient where a free body touches a wall or a body").within(0, 100));
}
// clang-format on

}  // namespace ostro::key_table
