// The keys that say how long and where to run, and what to write and check. None of them decides the flow.
#include "io/case/keys/row.hpp"
#include "solver/measure/field_kinds.hpp"

namespace ostro::key_table {
// clang-format off
namespace {

std::vector<std::string> field_words() {
  std::vector<std::string> names;
  for (const FieldKind& kind : field_kinds(Case{.heat = Heat()})) names.emplace_back(kind.name);
  return names;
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

Row image_rows() {
  return add_slice_and_box(add_period(Row("images", section, "series of pictures of one field on one slice").list(100)
      .with(Row("name", name, "for its files and --set").required())
      .with(Row("field", text, "what to draw, such as velocity, temperature or a species").words(field_words()).required())
      .with(Row("component", word, "of a vector or tensor").words("x y z xx yy zz xy yz xz magnitude"))
      .with(Row("range", number, "the ends of the colour bar", any_unit).as(Key::Form::pair).words("auto"))
      .with(Row("colors", word, "the colour map").words("auto sequential diverging"))
      .with(Row("width", count, "in pixels").within(64, 8192).words("auto"))));
}

}  // namespace

Row run_rows() {
  return Row("run", section, "when to stop").no_physics().required_without("tunnel").or_motion()
      .with(Row("until", number, "seconds of flow time", seconds).within(0, 1e30).group("length").required_without("tunnel").or_motion())
      .with(Row("steps", count, "the number of steps").within(0, most_steps).group("length").required_without("tunnel").or_motion())
      .with(Row("steady", number, "the distance from the steady state, as a share of the flow, at which to stop early").positive())
      .with(Row("mixed", flag, "whether to stop early once every species has its mixing time").by_default("false"))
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
// clang-format on

}  // namespace ostro::key_table
