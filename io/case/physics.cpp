// Values come from the structs, not from the text, so a case that is only written differently stays the same.
#include <fmt/format.h>
#include <xxhash.h>

#include <span>

#include "io/case/sections.hpp"
#include "setup/capabilities.hpp"
#include "setup/picks.hpp"

namespace ostro {
namespace {

template <class T>
std::string digest_of(std::span<const T> values) {
  return fmt::format("{:016x}", XXH3_64bits(values.data(), values.size_bytes()));
}

class PhysicsList {
 public:
  explicit PhysicsList(int dimensions) : dimensions_(dimensions) {}

  std::map<std::string, std::string> take() { return std::move(entries_); }
  void enter(const std::string& section) { section_ = section + "."; }

  void add(const char* key, const std::string& text) { entries_[section_ + key] = text; }
  void add(const char* key, double value) { add(key, Expression(value).text()); }
  void add(const char* key, Vec3 vector) { add(key, VectorExpression{vector.x, vector.y, vector.z}); }
  void add(const char* key, const VectorExpression& vector) {
    const bool has_z = dimensions_ == 3 || !vector[2].is_zero();
    add(key, "[" + vector[0].text() + ", " + vector[1].text() + (has_z ? ", " + vector[2].text() : "") + "]");
  }
  void add_if_set(const char* key, const std::optional<double>& value) {
    if (value) add(key, *value);
  }
  void add(const Waveform& waveform) {
    add("ramp", waveform.ramp);
    add("scale",
        waveform.table.empty() ? waveform.scale.text() : "table " + digest_of(std::span(waveform.table)));
    if (waveform.repeat) add("repeat", "true");
  }

  // The shapes.
  void operator()(const Sphere& sphere) {
    add("shape", dimensions_ == 2 ? "circle" : "sphere");
    add("center", sphere.center);
    add("radius", sphere.radius);
  }
  void operator()(const Box& box) {
    add("shape", "box");
    add("min", box.min);
    add("max", box.max);
  }
  void operator()(const Cylinder& rod) {
    add("shape", "cylinder");
    add("from", rod.from);
    add("to", rod.to);
    add("radius", rod.radius);
  }
  void operator()(const Polygon& polygon) {
    add("points", "outline " + digest_of(std::span(polygon.points)));
  }
  void operator()(const Mesh& mesh) { add("mesh", "surface " + mesh.digest); }
  void operator()(const Voxels& image) {
    add("voxels", "image " + (image.file ? fmt::format("{:016x}", image.file->digest)
                                         : digest_of(image.solid->words())));
    add("cells", to_real(image.solid->extents()));
  }

 private:
  int dimensions_;
  std::string section_;
  std::map<std::string, std::string> entries_;
};

void list_boundaries(const Case& flow, PhysicsList& list) {
  constexpr std::array face_types{"periodic", "wall", "slip", "velocity", "pressure", "outflow"};
  for (int index = 0; index < 2 * flow.domain.dimensions; ++index) {
    const Face& face = flow.faces.at(index);
    list.enter(std::string("boundaries.") + face_names.at(index));
    list.add("type", face_types.at(int(face.type)));
    list.add("velocity", face.velocity);
    list.add("pressure", face.pressure.text());
    list.add("sponge", face.sponge);
    list.add(face.waveform);
  }
  constexpr std::array opening_types{"velocity", "flow_rate", "pressure"};
  for (const Opening& opening : flow.openings) {
    list.enter("openings." + opening.name);
    list.add("type", opening_types.at(int(opening.type)));
    list.add("center", opening.center);
    list.add("normal", opening.normal);
    list.add("radius", opening.radius);
    list.add("velocity", opening.velocity);
    list.add("flow_rate", opening.flow_rate.text());
    list.add("pressure", opening.pressure.text());
    list.add("profile", opening.profile == Profile::parabolic ? "parabolic" : "uniform");
    list.add(opening.waveform);
  }
}

}  // namespace

std::map<std::string, std::string> describe_physics(const Case& flow) {
  PhysicsList list(flow.domain.dimensions);
  list.enter("domain");
  list.add("cells", format_list(to_real(flow.domain.cells), flow.domain.dimensions));
  list.add("spacing", flow.domain.spacing);
  list.add("origin", flow.domain.origin);
  list.enter("fluid");
  list.add("viscosity",
           flow.viscosity_field ? flow.viscosity_field->value.text() : Expression(flow.viscosity).text());
  list.add("density", flow.density);

  const Numerics& numerics = flow.numerics;
  list.enter("numerics");
  list.add("lattice", numerics.lattice);
  list.add("collision", numerics.collision);
  list.add("precision", numerics.precision);
  if (has_odd_rate(numerics.collision)) list.add_if_set("magic", numerics.magic);
  list.add_if_set("les.constant", numerics.smagorinsky);
  if (numerics.outlets != Outlets::fixed) list.add("outlets", outlet_names.at(std::size_t(numerics.outlets)));
  list.enter("reference");
  list.add_if_set("velocity", flow.reference.velocity);

  list_boundaries(flow, list);
  for (const Body& body : flow.bodies) {
    list.enter("bodies." + body.name);
    std::visit(list, body.shape);
    list.add("inside", body.fluid_inside ? "fluid" : "solid");
    list.add("velocity", body.velocity);
    list.add("spin", body.spin);
    if (body.spin != Vec3{}) list.add("center", body.center);
  }
  list.enter("initial");
  list.add("velocity", flow.initial_velocity);
  if (flow.initial_pressure) list.add("pressure", flow.initial_pressure->text());
  if (flow.potential_start) list.add("velocity", "potential");
  if (flow.consistent_pressure) list.add("pressure", "consistent");
  if (flow.perturbation) {
    list.add("perturbation.amplitude", flow.perturbation->amplitude);
    list.add_if_set("perturbation.length",
                    flow.perturbation->length ? flow.perturbation->length : flow.reference.length);
    list.add("perturbation.seed", std::to_string(flow.perturbation->seed));
  }
  list.enter("forcing");
  list.add("acceleration", flow.acceleration);
  return list.take();
}

}  // namespace ostro
