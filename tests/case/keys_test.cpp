// What follows from the table of keys, checked for every key in it.
#include "io/case/keys.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "io/case/conform.hpp"
#include "io/case/physics.hpp"
#include "setup/units/scaling.hpp"
#include "tests/case/sample_case.hpp"

namespace ostro {
namespace {

struct TableEntry {
  std::vector<const Key*> sections;  ///< From the top level down.
  const Key* key;
  std::string path;  ///< As the reference writes it, such as bodies[].radius or boundaries.FACE.type.
};

std::vector<TableEntry> entries_of(const Key& section, const std::vector<const Key*>& above = {},
                                   const std::string& prefix = "") {
  std::vector<TableEntry> entries;
  for (const Key& key : section.keys) {
    const std::string path = prefix + (prefix == "boundaries." ? "FACE" : key.name);
    if (key.type != Key::Type::section) entries.push_back({above, &key, path});
    std::vector<const Key*> sections = above;
    sections.push_back(&key);
    for (TableEntry& inner : entries_of(key, sections, path + (key.form == Key::Form::list ? "[]." : ".")))
      entries.push_back(std::move(inner));
  }
  return entries;
}

/// In a 3D case.
std::string in_form_of(const Key& key, const std::string& value) {
  using enum Key::Form;
  if (key.is_free_map()) return "{a: " + value + "}";
  if (key.form == single || key.form == list) return value;
  const std::string values = key.form == pair || key.form == list_of_pairs
                                 ? fmt::format("[{0}, {0}]", value)
                                 : fmt::format("[{0}, {0}, {0}]", value);
  return key.form == list_of_pairs || key.form == list_of_vectors ? "[" + values + "]" : values;
}

/// One of two different values that fit the key.
std::string sample_value(const Key& key, bool is_second, ScratchFolder& folder) {
  using enum Key::Type;
  if (key.type == word || key.type == axes)
    return in_form_of(key, key.words.at(key.words.size() - (is_second ? 2 : 1)));
  if (key.type == flag) return is_second ? "true" : "false";
  if (key.type == path) return folder.write("same name", is_second ? "other bytes" : "bytes");
  if (key.type == text || key.type == name || key.type == unit) return is_second ? "mm" : "cm";
  const double low = std::max(key.range.low, 0.0), high = std::min(key.range.high, low + 2);
  return in_form_of(key, fmt::format("{}", is_second ? high : (low + high) / 2));
}

/// Of a document that gives nothing but this key. With no value it gives the key's section alone.
PhysicsEntries entries_with(const TableEntry& entry, const std::string& value,
                            const Key& table = case_keys()) {
  std::string yaml = value.empty() ? "{}" : "{" + entry.key->name + ": " + value + "}";
  for (auto section = entry.sections.rbegin(); section != entry.sections.rend(); ++section)
    yaml =
        "{" + (*section)->name + ": " + ((*section)->form == Key::Form::list ? "[" + yaml + "]" : yaml) + "}";
  CaseNode root = parse_document(yaml, "case.yaml");
  Reading reading{.folder = "/", .dimensions = 3};
  conform_entry(root, table, reading);
  return physics_by_value(root, table, 3);
}

void expect_to_count_as_declared(const TableEntry& entry, const Key& table) {
  ScratchFolder folder;
  const Key& key = *entry.key;
  const PhysicsEntries first = entries_with(entry, sample_value(key, false, folder), table);
  const PhysicsEntries second = entries_with(entry, sample_value(key, true, folder), table);
  if (key.physics != Key::Physics::derived) {
    EXPECT_EQ(first != second, key.physics == Key::Physics::by_value) << entry.path;
  }
  if (key.default_text.empty()) return;
  EXPECT_TRUE(default_node(key, 2).valid && default_node(key, 3).valid) << entry.path;
  EXPECT_EQ(entries_with(entry, in_form_of(key, std::string(key.default_text)), table),
            entries_with(entry, "", table))
      << entry.path;
}

TEST(KeyTable, EachValueCountsForResumingUnlessItsKeySaysOtherwise) {
  for (const TableEntry& entry : entries_of(case_keys())) expect_to_count_as_declared(entry, case_keys());
}

// Every key of the table stands in for a new one: it gets another name, and loses what it said of physics.
TEST(KeyTable, ANewKeyOfAnyTypeCountsOnceItLeavesItsDefault) {
  for (const TableEntry& model : entries_of(case_keys())) {
    if (model.key->type == Key::Type::parameters) continue;
    Key added = *model.key;
    added.name = "added";
    added.physics = Key().physics;
    added.is_always_recorded = Key().is_always_recorded;
    const Key table{.type = Key::Type::section, .keys = {added}};
    const TableEntry entry{{}, &table.keys[0], "a key like " + model.path};
    expect_to_count_as_declared(entry, table);
    EXPECT_EQ(entries_with(entry, "", table), PhysicsEntries()) << entry.path;
  }
}

TEST(KeyTable, OnlyTheseKeysMayChangeOnARestart) {
  std::set<std::string> exempt;
  for (const TableEntry& entry : entries_of(case_keys())) {
    const bool whole_section = !entry.sections.empty() && entry.sections[0]->physics == Key::Physics::none;
    if (entry.key->physics == Key::Physics::none)
      exempt.insert(whole_section ? entry.sections[0]->name : entry.path);
  }
  EXPECT_EQ(exempt, (std::set<std::string>{
                        "format", "name", "description", "reference.area", "reference.temperature_difference",
                        "reference.drag_direction", "reference.lift_direction", "numerics.derivative_order",
                        "run", "statistics", "probes", "output", "checkpoint", "execution", "expect"}));
}

/// All that the resume check compares. See physics_of and start_of in run/restart/resume.hpp.
auto compared_on_resume(const Job& job) {
  return std::tuple(job.physics, derive_scaling(job.flow).units.time_step, job.initial_from);
}

TEST(KeyTable, EachDerivedKeyReachesTheResumeCheck) {
  ScratchFolder folder;
  const auto tetrahedron = [&](const std::string& size) {
    return folder.write(size + ".obj", fmt::format("v 0 0 -0.2\nv {0} 0 -0.2\nv 0 {0} -0.2\nv 0 0 {0}\n"
                                                   "f 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n",
                                                   size));
  };
  const std::string circle = "bodies.a={shape: circle, center: [0.5, 0.5], radius: 0.2}";
  const std::string polygon =
      "bodies.a={shape: polygon, points: [[0.2, 0.2], [0.6, 0.2], [0.2, 0.6]], rotate: 5}";
  const std::string foil =
      "bodies.a={shape: polygon, file: " + folder.write("a.dat", "0.5 0.2\n0.2 0.5\n0.2 0.2\n") + "}";
  const std::string mesh = "bodies.a={mesh: " + tetrahedron("0.5") + ", rotate: 5}";
  const std::string raw =
      "bodies.a={voxels: " + folder.write("a.raw", "\3\1\1\1\1\1\1\2") + ", cells: [4, 2], ";
  const std::string picture =
      "bodies.a={voxels: " OSTRO_SOURCE_DIR "/tests/case/red_and_green.png, channel: 1, threshold: 9}";
  const std::string jet = "openings.a={type: pressure, center: [0.5, 0], normal: [0, 1], radius: 0.2}";
  const std::string fan =
      "boundaries.x_min={type: velocity, velocity: [0.1, 0], turbulence: {intensity: 0.05, length: 0.5}}";
  const std::string nozzle =
      "openings.a={type: velocity, velocity: [0, 0.1], center: [0.5, 0], normal: [0, 1], radius: 0.2, "
      "turbulence: {intensity: 0.05, length: 0.5}}";
  const std::string parts = "bodies.a={parts: [{shape: box, min: [0.3, 0.3], max: [0.6, 0.6], rotate: 5}]}";
  const std::string eddies = "initial.perturbation=0.01";
  const auto refined = [](const std::string& body) {
    return "refine=[{spacing: 0.07, " + body.substr(body.find('{') + 1) + "]";
  };
  // The last override changes the key, in a case that the others have prepared.
  const std::map<std::string, Overrides> changes{
      {"parameters", {"parameters.U=0.2"}},
      {"domain.size", {"domain.size=[2, 2]"}},
      {"domain.spacing", {"domain.spacing=0.1"}},
      {"domain.cells", {"domain.cells=[10, 10]"}},
      {"fluid.viscosity", {"fluid.viscosity=0.02"}},
      {"reference.length", {eddies, "reference.length=0.3"}},
      {"numerics.lattice",
       {"domain={size: [1, 1, 1], cells: [8, 8, 8]}", "boundaries.y_max=wall", "boundaries.z_min=wall",
        "boundaries.z_max=wall", "numerics.lattice=D3Q27"}},
      {"numerics.collision", {"numerics.collision=mrt"}},
      {"numerics.les.model", {"numerics.les.model=smagorinsky"}},
      {"numerics.les.constant", {"numerics.les=smagorinsky", "numerics.les.constant=0.2"}},
      {"numerics.wall_model", {"numerics.collision=moments", "numerics.wall_model=log_law"}},
      {"boundaries.FACE.wall_model", {"numerics.collision=moments", "boundaries.y_min.wall_model=log_law"}},
      {"bodies[].wall_model", {"numerics.collision=moments", circle, "bodies.a.wall_model=log_law"}},
      {"numerics.magic", {"numerics.magic=0.1"}},
      {"numerics.lattice_velocity", {"numerics.lattice_velocity=0.013"}},
      {"numerics.tau", {"numerics.tau=0.61"}},
      {"numerics.time_step", {"numerics.time_step=0.0013"}},
      {"boundaries.FACE.scale", {"boundaries.y_max.scale=" + folder.write("a.csv", "0,1\n1,0.5\n")}},
      {"bodies[].name", {circle, "bodies.a.name=b"}},
      {"bodies[].shape", {circle, "bodies.a={shape: box, min: [0.3, 0.3], max: [0.7, 0.7]}"}},
      {"bodies[].center", {circle, "bodies.a.center=[0.4, 0.5]"}},
      {"bodies[].motion.displacement",
       {circle, "bodies.a.motion={}", "bodies.a.motion.displacement=[0.01 * t, 0]"}},
      {"bodies[].motion.angle",
       {circle, "bodies.a.motion.angle=[[0, 0], [9, 1]]", "bodies.a.motion.angle.1.1=2"}},
      {"bodies[].motion.free", {circle, "bodies.a.motion={free: true, mass: 1}", "bodies.a.motion.free=[x]"}},
      {"bodies[].points", {polygon, "bodies.a.points.0=[0.1, 0.2]"}},
      {"bodies[].file", {foil, "bodies.a.file=" + folder.write("b.dat", "0.6 0.2\n0.2 0.5\n0.2 0.2\n")}},
      {"bodies[].naca", {"bodies.a={shape: polygon, naca: 0030, translate: [0, 0.5]}", "bodies.a.naca=2430"}},
      {"bodies[].unit", {polygon, "bodies.a.unit=ft"}},
      {"bodies[].scale", {polygon, "bodies.a.scale=1.1"}},
      {"bodies[].translate", {polygon, "bodies.a.translate=[0.1, 0]"}},
      {"bodies[].rotate.degrees", {polygon, "bodies.a.rotate.degrees=6"}},
      {"bodies[].rotate.center", {polygon, "bodies.a.rotate.center=[0.5, 0.5]"}},
      {"bodies[].rotate.axis", {mesh, "bodies.a.rotate.axis=[1, 0, 0]"}},
      {"bodies[].parts[].translate", {parts, "bodies.a.parts.0.translate=[0.1, 0]"}},
      {"bodies[].parts[].rotate.degrees", {parts, "bodies.a.parts.0.rotate.degrees=6"}},
      {"bodies[].parts[].rotate.center", {parts, "bodies.a.parts.0.rotate.center=[0.5, 0.5]"}},
      {"bodies[].parts[].rotate.axis", {parts, "bodies.a.parts.0.rotate.axis=[0, 0, -1]"}},
      {"bodies[].mesh", {mesh, "bodies.a.mesh=" + tetrahedron("0.6")}},
      {"bodies[].voxels",
       {raw + "solid: 2}", "bodies.a.voxels=" + folder.write("b.raw", "\2\1\1\1\1\1\1\1")}},
      {"bodies[].cells", {raw + "solid: 2}", "bodies.a.cells=[2, 4]"}},
      {"bodies[].solid", {raw + "solid: 2}", "bodies.a.solid=3"}},
      {"bodies[].threshold", {raw + "threshold: 2}", "bodies.a.threshold=3"}},
      {"bodies[].channel", {picture, "bodies.a.channel=2"}},
      {"refine[].spacing", {refined(circle), "refine.0.spacing=0.04"}},
      {"refine[].shape", {refined(circle), refined("{shape: box, min: [0.3, 0.3], max: [0.7, 0.7]}")}},
      {"refine[].center", {refined(circle), "refine.0.center=[0.4, 0.5]"}},
      {"refine[].points", {refined(polygon), "refine.0.points.0=[0.1, 0.2]"}},
      {"refine[].file",
       {refined(foil), "refine.0.file=" + folder.write("c.dat", "0.6 0.2\n0.2 0.5\n0.2 0.2\n")}},
      {"refine[].naca", {refined("{shape: polygon, naca: '0012'}"), "refine.0.naca='0030'"}},
      {"refine[].unit", {refined(polygon), "refine.0.unit=ft"}},
      {"refine[].scale", {refined(polygon), "refine.0.scale=1.1"}},
      {"refine[].translate", {refined(polygon), "refine.0.translate=[0.1, 0]"}},
      {"refine[].rotate.degrees", {refined(polygon), "refine.0.rotate.degrees=6"}},
      {"refine[].rotate.center", {refined(polygon), "refine.0.rotate.center=[0.5, 0.5]"}},
      {"refine[].rotate.axis", {refined(mesh), "refine.0.rotate.axis=[1, 0, 0]"}},
      {"refine[].mesh", {refined(mesh), "refine.0.mesh=" + tetrahedron("0.6")}},
      {"refine[].solid", {refined(mesh), "refine.0.solid=none"}},
      {"species[].name", {"species.a={diffusivity: 0.01}", "species.a.name=b"}},
      {"openings[].name", {jet, "openings.a.name=b"}},
      {"openings[].normal", {jet, "openings.a.normal=[0.1, 1]"}},
      {"openings[].scale", {jet, "openings.a.scale=cos(t)"}},
      {"boundaries.FACE.turbulence.intensity",
       {fan, "boundaries.x_max=outflow", "boundaries.x_min.turbulence.intensity=0.1"}},
      {"boundaries.FACE.turbulence.length",
       {fan, "boundaries.x_max=outflow", "boundaries.x_min.turbulence.length=0.4"}},
      {"boundaries.FACE.turbulence.seed",
       {fan, "boundaries.x_max=outflow", "boundaries.x_min.turbulence.seed=2"}},
      {"openings[].turbulence.intensity",
       {nozzle, "boundaries.x_max=outflow", "openings.a.turbulence.intensity=0.1"}},
      {"openings[].turbulence.length",
       {nozzle, "boundaries.x_max=outflow", "openings.a.turbulence.length=0.4"}},
      {"openings[].turbulence.seed", {nozzle, "boundaries.x_max=outflow", "openings.a.turbulence.seed=2"}},
      {"initial.perturbation.amplitude", {eddies, "initial.perturbation.amplitude=0.02"}},
      {"initial.perturbation.length", {eddies, "initial.perturbation.length=0.4"}},
      {"initial.perturbation.seed", {eddies, "initial.perturbation.seed=2"}},
      {"initial.from", {"initial.from=earlier"}}};
  const std::string cavity = R"(parameters: {U: 0.1}
domain: {size: [1, 1], cells: [8, 8]}
fluid: {viscosity: 0.01}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: {type: wall, velocity: [U, 0]}}
run: {steps: 1})";
  for (const TableEntry& entry : entries_of(case_keys())) {
    if (entry.key->physics != Key::Physics::derived) continue;
    SCOPED_TRACE(entry.path);
    ASSERT_TRUE(changes.contains(entry.path)) << "a derived key needs an example here";
    const Overrides& after = changes.at(entry.path);
    EXPECT_NE(compared_on_resume(load_text(cavity, {after.begin(), after.end() - 1})),
              compared_on_resume(load_text(cavity, after)));
  }
}

// The file lists what a released version stored in its checkpoint of this case.
TEST(KeyTable, GivesTheEntriesThatCheckpointsHold) {
  const Job job = load_job(OSTRO_SOURCE_DIR "/tests/case/format_1.yaml", {"numerics.outlets=absorbing"});
  std::string lines;
  for (const auto& [key, value] : job.physics) lines += key + " = " + value + "\n";
  EXPECT_EQ(lines, read_small_file(OSTRO_SOURCE_DIR "/tests/case/format_1_physics.txt", 1, {}));
}

TEST(KeyTable, ACaseThatIsOnlyWrittenDifferentlyIsTheSame) {
  EXPECT_EQ(load_text(channel_case, {"domain.origin=[0 mm, -0]", "fluid={viscosity: 1 cP, density: 1 g/L}",
                                     "numerics.precision=FP32", "boundaries.x_min.ramp=5000 ms",
                                     "boundaries.x_min.repeat=no", "boundaries.x_min.scale=2/2",
                                     "boundaries.x_max=pressure", "boundaries.y_min.velocity=[0, 0 km/h]",
                                     "bodies.cylinder.radius=5 cm", "bodies.cylinder.spin=0 rpm",
                                     "bodies.cylinder.inside=Solid", "forcing.acceleration=[0, 0]",
                                     "numerics.outlets=auto"})
                .physics,
            load_text(channel_case).physics);
}

TEST(Manual, ListsEveryKeyAndThoseThatChangeBetweenSteps) {
  const std::string manual = read_small_file(OSTRO_SOURCE_DIR "/docs/reference/case-format.md", 1, {});
  for (const TableEntry& entry : entries_of(case_keys())) {
    EXPECT_TRUE(manual.find("`" + entry.path + "`") != std::string::npos) << entry.path;
    if (!entry.key->live_member) continue;
    const std::size_t row = manual.find("\n| `" + entry.sections.at(0)->name, manual.find("# Between steps"));
    ASSERT_NE(row, std::string::npos) << entry.path;
    EXPECT_TRUE(mentions(manual.substr(row, manual.find('\n', row + 1) - row), "`" + entry.key->name + "`"));
  }
  const std::size_t start = manual.find("```yaml\n") + 8;
  EXPECT_EQ(load_text(manual.substr(start, manual.find("```", start) - start)).flow.bodies.size(), 1U);
}

}  // namespace
}  // namespace ostro
