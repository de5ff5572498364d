#include <numbers>

#include "tests/case/sample_case.hpp"

namespace ostro {
namespace {

const std::string format_1_file = OSTRO_SOURCE_DIR "/tests/case/format_1.yaml";

void expect_flow_of_format_1(const Case& flow) {
  EXPECT_EQ(flow.name, "every key");
  EXPECT_EQ(flow.domain.cells, (Int3{40, 20, 20}));
  EXPECT_EQ(flow.domain.spacing, 0.05);
  EXPECT_EQ(flow.domain.periodic, (Bool3{false, false, true}));
  EXPECT_EQ(flow.density, 1000);
  EXPECT_EQ(flow.reference.drag_direction, (Vec3{0, 1, 0}));
  EXPECT_EQ(flow.numerics.collision, "bgk");
  EXPECT_EQ(flow.numerics.magic, 0.25);
  EXPECT_EQ(flow.numerics.time_step, 0.002);
  EXPECT_EQ(flow.faces[0].velocity[0]({0, 0.25, 0}), 0.75);
  EXPECT_DOUBLE_EQ(flow.faces[0].waveform(std::numbers::pi / 2), 1.1);
  EXPECT_EQ(flow.faces[1].type, BoundaryType::outflow);
  EXPECT_NEAR(flow.faces[1].pressure(), 13332.2, 0.05);
  EXPECT_EQ(flow.faces[1].sponge, 0.3);
  ASSERT_EQ(flow.bodies.size(), 4U);
  EXPECT_DOUBLE_EQ(flow.bodies[0].spin.z, 2 * std::numbers::pi);
  EXPECT_EQ(flow.bodies[1].center, (Vec3{1.1, -0.4, 0}));
  EXPECT_TRUE(flow.bodies[2].fluid_inside);
  EXPECT_EQ(std::get<Polygon>(flow.bodies[3].shape).points,
            (std::vector<Vec3>{{1.5, 0, 0}, {1.5, -0.2, 0}, {1.6, 0, 0}}));
  EXPECT_EQ(flow.openings.at(0).normal, (Vec3{0, -1, 0}));
  EXPECT_EQ(flow.openings.at(0).flow_rate(), 1e-3);
  EXPECT_EQ(flow.probes.at(1).points.at(3), (Vec3{1.5, 0, 0}));
  EXPECT_TRUE(flow.probes.at(0).every_step && !flow.probes.at(1).every_step && flow.probes.at(2).every_step);
  EXPECT_EQ(flow.execution.blocks, (Int3{2, 1, 1}));
  EXPECT_EQ(flow.execution.steps_per_pass, 0);
  EXPECT_EQ(flow.execution.storage, Storage::sparse);
}

void expect_format_1(const Job& job) {
  expect_flow_of_format_1(job.flow);
  EXPECT_EQ(job.description, "Text stays text: <b>&, \"quoted\"\nand on two lines");
  EXPECT_EQ(job.initial_from, std::filesystem::canonical(format_1_file).parent_path() / "earlier");
  EXPECT_EQ(job.run.length.seconds, 60);
  EXPECT_EQ(job.run.statistics_from, 30);
  EXPECT_EQ(job.output.fields, std::vector<std::string>{"velocity"});
  EXPECT_EQ(job.output.region.extents(), (Int3{20, 10, 10}));
  EXPECT_FALSE(job.output.surfaces);
  EXPECT_EQ(job.output.history_every.steps, 100);
  EXPECT_EQ(job.output.views.at(0).region.box.begin, (Int3{0, 0, 10}));
  EXPECT_EQ(job.output.views.at(0).region.extents(), (Int3{40, 20, 1}));
  EXPECT_EQ(job.output.views.at(1).region.box.begin, (Int3{6, 6, 0}));
  EXPECT_EQ(job.output.views.at(1).region.extents(), (Int3{10, 8, 5}));
  EXPECT_EQ(job.output.views.at(1).every.seconds, 10);
  EXPECT_EQ(job.checkpoint.every_minutes, 120);
  EXPECT_TRUE(job.expectations.at(0).relative && !job.expectations.at(1).relative);
  EXPECT_EQ(job.expectations.at(0).tolerance, 0.03);
  EXPECT_EQ(job.expectations.at(1).quantity, "flow.max_speed/(1)");
  EXPECT_EQ(job.warnings, std::vector<std::string>{});
}

TEST(Loader, ReadsFormat1) { expect_format_1(load_job(format_1_file)); }

TEST(Loader, ResolvedCaseLoadsToTheSameJobFromAnywhere) {
  const Job job = load_job(format_1_file);
  const Job again = parse_job(job.resolved_yaml, "/elsewhere/case.yaml");
  expect_format_1(again);
  EXPECT_EQ(again.physics, job.physics);
  // The picks are now given, so only the comment on them is gone.
  EXPECT_EQ(again.resolved_yaml, job.resolved_yaml.substr(0, job.resolved_yaml.find("# Ostro picked")));
}

TEST(Loader, FillsInDefaults) {
  const Job job = parse_job(periodic_cube, "folder/my cube.yaml");
  EXPECT_EQ(job.flow.name, "my cube");
  EXPECT_EQ(job.flow.numerics.lattice + job.flow.numerics.collision + job.flow.numerics.precision,
            "D3Q19trtfp32");
  EXPECT_EQ(job.output.region.extents(), (Int3{32, 32, 32}));
  EXPECT_EQ(job.output.fields.size(), 2U);
  EXPECT_TRUE(job.checkpoint.enabled);
}

TEST(Loader, FindsFilesBesideTheCaseInAnyScript) {
  ScratchFolder folder;
  const std::string place = "\u6d41\u308c d'eau\u00a0#1/";
  folder.write(place + "data/puls ation.csv", "t;f\n0;0,5\n1;1,5\n");
  folder.write(place + "foil.dat", "Foil\n1 0\n0 0.1\n0 -0.1\n1 0\n");
  const Job job =
      load_job(folder.write(place + "case.yaml", channel_case),
               {"boundaries.x_min.scale=data\\puls ation.csv", "boundaries.x_min.repeat=yes",
                "bodies.foil={shape: polygon, file: foil.dat, scale: 10 cm, translate: [1, 0.2]}"});
  for (const Job& loaded : {job, load_text(job.resolved_yaml)}) {
    EXPECT_EQ(loaded.flow.faces[0].waveform(10.25), 0.75);
    EXPECT_EQ(std::get<Polygon>(loaded.flow.bodies.at(1).shape).points.at(0), (Vec3{1.1, 0.2, 0}));
  }
}

TEST(Loader, PlacesMeshesAndReadsImages) {
  ScratchFolder folder;
  const std::string mesh = folder.write(
      "corner.obj", "v 0 0 0\nv 100 0 0\nv 0 100 0\nv 0 0 100\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n");
  const std::string image = folder.write("scan.raw", std::string("\2\1\1\1\1\1\1\2"));
  const Job job = load_text(
      periodic_cube, {"bodies.a={mesh: " + mesh + ", unit: mm, rotate: 90, translate: [0.5, 0.5, 0.5]}",
                      "bodies.b={voxels: " + image + ", cells: [2, 2, 2], solid: 2}"});
  EXPECT_LT(norm(job.flow.bodies.at(0).center - Vec3{0.45, 0.55, 0.55}), 1e-12);
  EXPECT_EQ(std::get<Voxels>(job.flow.bodies.at(1).shape).solid->count(), 2);
}

TEST(Loader, PhysicsChangesWithWhatDecidesThePopulationsOnly) {
  const auto clean = load_text(channel_case).physics;
  for (const char* same :
       {"run.until=3", "execution.threads=2", "output.every=1", "name=other", "domain.cells=[440,82]",
        "numerics.collision=trt", "fluid.density=1", "reference.area=2"}) {
    EXPECT_EQ(load_text(channel_case, {same}).physics, clean) << same;
  }
  for (const char* other : {"parameters.Um=0.4", "fluid.viscosity=2e-3", "bodies.cylinder.radius=0.04",
                            "bodies.cylinder.spin=1", "boundaries.x_min.ramp=4", "numerics.precision=fp64",
                            "reference.velocity=1", "boundaries.y_min=slip"}) {
    EXPECT_NE(load_text(channel_case, {other}).physics, clean) << other;
  }
}

TEST(Override, ReplacesAddsAndRemoves) {
  const Case flow = load_text(channel_case, {"bodies.cylinder.radius=0.04", "bodies.cylinder.center[1]=0.21",
                                             "parameters.Um=1.5", "boundaries.y_max.velocity=[2,0]",
                                             "Numerics.Precision=FP64", "boundaries.x_min.ramp=null"})
                        .flow;
  EXPECT_EQ(std::get<Sphere>(flow.bodies.at(0).shape).radius, 0.04);
  EXPECT_EQ(flow.bodies.at(0).center.y, 0.21);
  EXPECT_DOUBLE_EQ(flow.faces[0].velocity[0]({0, 0.205, 0}), 1.5);
  EXPECT_EQ(flow.faces[3].velocity[0](), 2);
  EXPECT_EQ(flow.numerics.precision, "fp64");
  EXPECT_EQ(flow.faces[0].waveform.ramp, 0);
  EXPECT_TRUE(load_text(channel_case, {"bodies.cylinder=null"}).flow.bodies.empty());
  EXPECT_TRUE(load_text(channel_case, {"output.fields=[]"}).output.fields.empty());
  EXPECT_FALSE(load_text(channel_case, {"checkpoint=false"}).checkpoint.enabled);
}

TEST(Override, DropsTheKeysThatExcludeIt) {
  const Job job = load_text(
      channel_case, {"domain.cells=[220,41]", "run.until=2", "numerics.tau=0.6", "numerics.time_step=1e-3",
                     "probes.p={from: [0, 0], to: [1, 0], count: 3}", "probes.p.points=[[1, 0.1]]"});
  EXPECT_EQ(job.flow.domain.spacing, 0.01);
  EXPECT_FALSE(job.run.length.steps || job.flow.numerics.tau);
  EXPECT_EQ(job.flow.probes.at(0).points.size(), 1U);
}

TEST(Loader, AnyTextComesBackFromTheResolvedCase) {
  for (const char* text :
       {"-", "- a", "null", "~", "", " a ", "a: b # c", "*a", "%", "[a], {b}", "?", R"(\"'\\)",
        R"(a\nb\tc\r\u0001\u007f\u0085)", R"(\u00a0\u2009\u3000\u200b\ufeff\u2028)", R"(\u201ca\u201d)",
        R"(\u6d41\U0001f30a)"}) {
    const Job job = load_text(periodic_square + "description: \"" + text + "\"\nforcing: {}\nbodies: []\n");
    const Job again = load_text(job.given_yaml);
    EXPECT_EQ(again.description, job.description) << job.given_yaml;
    EXPECT_EQ(again.given_yaml, job.given_yaml);
  }
  EXPECT_TRUE(mentions(refusal_of(periodic_square + R"(description: "\uffff")"), "not in UTF-8"));
}

// A study knows its finished runs by the bytes of their case.yaml.
TEST(Loader, TheResolvedCaseKeepsItsLayout) {
  EXPECT_EQ(load_text(channel_case,
                      {"parameters={H: 41 cm, Um: 0.3}", "forcing={}", "description=a, b",
                       "boundaries.x_min.velocity.0=max(y, Um)", "probes.p={points: [[1, 0], [2, 0]]}"})
                .given_yaml,
            R"yaml(format: 1
name: channel
parameters:
  H: 41 cm
  Um: 0.3
domain:
  size: [2.2, H]
  spacing: 0.005
fluid:
  viscosity: 1.0e-3
boundaries:
  x_min: {type: velocity, velocity: ["max(y, Um)", 0], ramp: 5}
  x_max: {type: pressure, pressure: 0}
  y_min: {type: wall}
  y_max: {type: wall}
bodies:
  - {name: cylinder, shape: circle, center: [0.2, 0.2], radius: 0.05}
run:
  steps: 100000
forcing: {}
description: "a, b"
probes:
  - {points: [[1, 0], [2, 0]], name: p}
)yaml");
}

}  // namespace
}  // namespace ostro
