// Most entries come from a walk over the table of keys, so a new key needs nothing here. The others are for
// the keys that the table declares as derived.
#include "io/case/physics.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include <span>

#include "io/case/key_walk.hpp"
#include "io/case/sections.hpp"
#include "io/case/text_file.hpp"
#include "setup/boundary_view.hpp"
#include "setup/capabilities.hpp"
#include "setup/levels/level_plan.hpp"
#include "setup/levels/spacings.hpp"

namespace ostro {
namespace {

constexpr int digested_file_mebibytes = 2047;

template <class Values>
std::string digest_of(const Values& values) {
  return fmt::format("{:016x}", XXH3_64bits(values.data(), std::span(values).size_bytes()));
}

/// A 2D case shows a z component only if that is not zero.
std::string canonical_vector(const VectorExpression& vector, int dimensions) {
  const bool has_z = dimensions == 3 || !vector[2].is_zero();
  return "[" + vector[0].text() + ", " + vector[1].text() + (has_z ? ", " + vector[2].text() : "") + "]";
}

/// Numbers are in the key's own unit, with the parameters' values written in. A file stands as its digest.
std::string canonical_scalar(const CaseNode& node, const Key& key) {
  using enum Key::Type;
  if (key.type == path || ((key.type == factor || key.type == course) && names_a_table(node)))
    return "file " + digest_of(read_small_file(node.text, digested_file_mebibytes, node.where));
  if (key.type == flag) return node.number() != 0 ? "true" : "false";
  return key.type == word || key.type == axes || key.type == text || key.type == name ? node.text
                                                                                      : node.value.text();
}

std::string canonical_value(const CaseNode& node, const Key& key, int dimensions) {
  using enum Key::Form;
  if (key.has_word(node.text) || !node.valid) return node.text;
  if (node.children.empty() && node.kind != CaseNode::Kind::list) {
    const Expression& value = node.value;
    if (key.form == rotation) return canonical_vector({0, 0, value}, dimensions);
    if (key.form != single_or_vector) return canonical_scalar(node, key);
    return canonical_vector({value, value, dimensions == 3 ? value : 0}, dimensions);
  }
  if (key.form == vector_or_triple) return canonical_vector(node.expressions(), dimensions);
  std::vector<std::string> items;
  items.reserve(node.children.size());
  for (const CaseNode& item : node.children)
    items.push_back(item.children.empty() ? canonical_scalar(item, key)
                                          : canonical_value(item, key, dimensions));
  return fmt::format("[{}]", fmt::join(items, ", "));
}

/// A key at its default has no entry, so a checkpoint from before the key was added still fits. An `auto`
/// that no pick has replaced stands for the default.
void record_value(const CaseNode& node, const Key& key, const std::string& path, int dimensions,
                  PhysicsEntries& entries) {
  if (node.kind == CaseNode::Kind::map) {
    for (const CaseNode& entry : node.children)
      entries[path + "." + entry.key] = canonical_scalar(entry, key);
    return;
  }
  const std::string usual = canonical_value(default_node(key, dimensions), key, dimensions);
  const bool is_given = node.exists() && !(node.text == "auto" && key.has_word("auto"));
  const std::string value = is_given ? canonical_value(node, key, dimensions) : usual;
  if (value != usual || key.is_always_recorded) entries[path] = value;
}

/// Adds the entries of the derived keys to a section, such as "bodies.rod".
struct DerivedEntries {
  PhysicsEntries& entries;
  std::string section;
  int dimensions;

  void add(const char* key, const std::string& text) const { entries[section + "." + key] = text; }
  void add(const char* key, const std::optional<double>& value) const {
    if (value) add(key, Expression(*value).text());
  }
  void add(const char* key, Vec3 vector) const {
    add(key, canonical_vector({vector.x, vector.y, vector.z}, dimensions));
  }
  void add(const Waveform& waveform) const {
    add("scale", waveform.table.empty() ? waveform.scale.text() : "table " + digest_of(waveform.table));
  }
  void add(const char* key, const Courses& courses) const {
    if (std::ranges::all_of(courses, &Course::is_zero)) return;
    std::vector<std::string> texts;
    for (const Course& course : courses)
      texts.push_back(course.table.empty() ? course.formula.text() : "table " + digest_of(course.table));
    add(key, fmt::format("[{}]", fmt::join(texts, ", ")));
  }
  void add(const Motion& motion) const {
    add("motion", motion.free ? "free" : "prescribed");
    add("motion.displacement", motion.displacement);
    add("motion.angle", motion.angle);
    if (!motion.free) return;
    std::vector<std::string> axes;
    for (int axis = 0; axis < 3; ++axis) {
      if (motion.free->translates[axis]) axes.emplace_back(1, "xyz"[axis]);
      if (motion.free->rotates[axis]) axes.push_back(fmt::format("r{}", "xyz"[axis]));
    }
    add("motion.free", fmt::format("[{}]", fmt::join(axes, ", ")));
  }

  // Outlines, meshes and images count as they lie in the domain, after their placing and segmentation.
  void operator()(const Sphere& sphere) const {
    add("shape", dimensions == 2 ? "circle" : "sphere");
    add("center", sphere.center);
  }
  void operator()(const Box& /*box*/) const { add("shape", "box"); }
  void operator()(const Cylinder& /*cylinder*/) const { add("shape", "cylinder"); }
  void operator()(const Polygon& polygon) const { add("points", "outline " + digest_of(polygon.points)); }
  void operator()(const Mesh& mesh) const { add("mesh", "surface " + mesh.digest); }
  void operator()(const Voxels& image) const {
    add("voxels", "image " + (image.file ? fmt::format("{:016x}", image.file->digest)
                                         : digest_of(image.solid->words())));
    add("cells", to_real(image.solid->extents()));
  }
};

/// The levels follow from more than the entries, so their cells are compared too.
void describe_refinement(const Case& flow, PhysicsEntries& entries) {
  const Domain& domain = flow.domain;
  for (std::size_t number = 0; number < flow.refine.size(); ++number) {
    const Refinement& entry = flow.refine[number];
    const DerivedEntries section{entries, fmt::format("refine.{}", number), domain.dimensions};
    section.add("spacing", halved(domain, halvings_for(domain.spacing, entry.spacing)).spacing);
    if (!entry.body) std::visit(section, entry.shape);
  }
  std::string cells;
  const LevelPlans plans = plan_levels(flow);
  for (const LevelPlan& plan : *plans) {
    cells += format_list(to_real(plan.first), 3) + format_list(to_real(plan.domain.cells), 3) +
             digest_of(plan.region.words());
  }
  entries["refine.levels"] = fmt::format("{} grids {}", plans->size(), digest_of(cells));
}

}  // namespace

PhysicsEntries physics_by_value(const CaseNode& root, const Key& table, int dimensions) {
  PhysicsEntries entries;
  for_each_key(root, table, [&](const KeyPlace& place) {
    if (place.key.physics == Key::Physics::by_value)
      record_value(place.section[place.key.name], place.key, place.path, dimensions, entries);
  });
  return entries;
}

PhysicsEntries describe_physics(const CaseNode& root, const Case& flow) {
  const int dimensions = flow.domain.dimensions;
  PhysicsEntries entries = physics_by_value(root, case_keys(), dimensions);
  const auto in = [&](const std::string& section) { return DerivedEntries{entries, section, dimensions}; };

  in("domain").add("cells", format_list(to_real(flow.domain.cells), dimensions));
  in("domain").add("spacing", flow.domain.spacing);
  in("fluid").add("viscosity", flow.viscosity_field ? flow.viscosity_field->value.text()
                                                    : Expression(flow.viscosity).text());
  const Numerics& numerics = flow.numerics;
  in("numerics").add("lattice", numerics.lattice);
  in("numerics").add("collision", numerics.collision);
  if (has_odd_rate(numerics.collision)) in("numerics").add("magic", numerics.magic);
  in("numerics.les").add("constant", numerics.smagorinsky);
  if (numerics.is_vreman) in("numerics.les").add("model", "vreman");
  for (int face = 0; face < 2 * dimensions; ++face) {
    const DerivedEntries boundary = in(std::string("boundaries.") + face_names.at(face));
    boundary.add(flow.faces.at(face).waveform);
    if (has_wall_model(flow, flow.faces.at(face))) boundary.add("wall_model", "log_law");
  }
  for (const Opening& opening : flow.openings) {
    in("openings." + opening.name).add("normal", opening.normal);
    in("openings." + opening.name).add(opening.waveform);
  }
  for (const BoundaryView& inlet : boundaries_with(flow, &BoundaryKind::is_inlet)) {
    if (inlet.turbulence == nullptr) continue;
    const DerivedEntries turbulence = in(inlet.key() + ".turbulence");
    turbulence.add("intensity", inlet.turbulence->intensity);
    turbulence.add("length", inlet.turbulence->length);
    turbulence.add("seed", std::to_string(inlet.turbulence->seed));
  }
  for (const Body& body : flow.bodies) {
    std::visit(in("bodies." + body.name), body.shape);
    if (has_wall_model(flow, body)) in("bodies." + body.name).add("wall_model", "log_law");
    if (body.motion) in("bodies." + body.name).add(*body.motion);
    if (body.spin != Vec3{} || body.moves()) in("bodies." + body.name).add("center", body.center);
  }
  // The state knows a species by its place in the case.
  if (!flow.species.empty())
    entries["order of the scalars"] = fmt::format("[{}]", fmt::join(scalar_names(flow), ", "));
  if (!flow.refine.empty()) describe_refinement(flow, entries);
  if (const std::optional<Perturbation>& eddies = flow.perturbation) {
    const DerivedEntries perturbation = in("initial.perturbation");
    perturbation.add("amplitude", eddies->amplitude);
    perturbation.add("length", eddies->length ? eddies->length : flow.reference.length);
    perturbation.add("seed", std::to_string(eddies->seed));
  }
  return entries;
}

}  // namespace ostro
