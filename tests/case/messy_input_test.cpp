// Cases as people write them give the clean case's job, or a message that names the cause.
#include <numbers>

#include "tests/case/sample_case.hpp"

namespace ostro {
namespace {

std::string edited(const std::string& from, const std::string& to) {
  EXPECT_TRUE(mentions(channel_case, from));
  return replaced(channel_case, from, to);
}

std::string as_utf16(const std::string& ascii, bool big_endian) {
  std::string bytes;
  for (const char letter : ascii) bytes += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
  return bytes;
}

TEST(MessyInput, GivesTheCleanResult) {
  const Job clean = load_text(channel_case);
  for (const std::string& text :
       {"\xEF\xBB\xBF" + channel_case,
        edited("\n", "\r\n"),
        edited("\n", "\r"),
        edited("\n", " \t\n"),
        "# 5 \xB5m\n" + channel_case,
        "```yaml\n" + channel_case + "```\n",
        "---\n" + channel_case + "...\n",
        channel_case + "---\n",
        edited(" ", "\u00a0"),
        edited(": ", ":\t"),
        edited("wall", "WALL"),
        edited("fluid:", "Fluid:"),
        edited("x_min", "X-Min"),
        edited("center", "centre"),
        edited("0.005", "'0.005'"),
        edited("0.005", "5 mm"),
        edited("0.005", "5mm"),
        edited("0.005", "5000 \u00b5m"),
        edited("0.005", "+.005"),
        edited("0.005", "!!float 5E-3"),
        edited("0.005", "H/82"),
        edited("100000", "1e5"),
        edited("100000", "0100000"),
        edited("100000", "100000.0"),
        edited("1.0e-3", "1000 cSt"),
        edited("1.0e-3", "10 cm\u00b2/s"),
        edited("H: 0.41", "H: 41 CM"),
        edited("Um: 0.3", "Um: 1.08 km/h"),
        edited("ramp: 5", "ramp: 5000 ms"),
        edited("\"4*Um*y*(H-y)/H^2\"", "\u201c4*Um*y*(H-y)/H**2\u201d"),
        edited("y_min: wall\n  y_max: wall", "y_min: &w {type: wall}\n  y_max: *w"),
        "round: &c {shape: circle, radius: 9}\n" + edited("shape: circle", "<<: *c"),
        channel_case + "probes:\n  # - {name: a}\nnumerics:\n"}) {
    SCOPED_TRACE(text);
    ASSERT_EQ(refusal_of(text), "(accepted)");
    EXPECT_EQ(load_text(text).physics, clean.physics);
    EXPECT_EQ(load_text(text).run.length.steps, 100000);
  }
}

TEST(MessyInput, JsonIndentedWithTabsLoads) {
  const Job job = load_text(
      "{\n\t\"domain\": {\"size\":[1,1],\"cells\":[32,32]},\n\t\"fluid\": {\"viscosity\": 1e-2},\n\t\"run\": "
      "{\"steps\": 1},\n"
      "\t\"boundaries\": {\"x_min\": \"periodic\", \"x_max\": \"periodic\", \"y_min\": \"periodic\", "
      "\"y_max\": \"periodic\"}\n}");
  EXPECT_EQ(job.physics, load_text(periodic_square).physics);
}

TEST(MessyInput, UnitsHaveTheirDefinedValues) {
  const auto flow_with = [](const std::string& assignment) {
    return load_text(channel_case, {assignment}).flow;
  };
  EXPECT_DOUBLE_EQ(*flow_with("reference.velocity=30 km/h").reference.velocity, 30 / 3.6);
  EXPECT_EQ(flow_with("reference.velocity=2 m s^-1").reference.velocity, 2);
  EXPECT_EQ(flow_with("reference.length=2 in").reference.length, 0.0508);
  EXPECT_EQ(flow_with("fluid.viscosity=1 cSt").viscosity, 1e-6);
  EXPECT_EQ(flow_with("fluid.density=1.06 g/cm3").density, 1060);
  EXPECT_EQ(flow_with("boundaries.x_max.pressure=1 atm").faces[1].pressure(), 101325);
  EXPECT_EQ(flow_with("boundaries.x_max.pressure=(1+t) kPa").faces[1].pressure({}, 2), 3000);
  EXPECT_DOUBLE_EQ(flow_with("bodies.cylinder.spin=600 rpm").bodies[0].spin.z, 20 * std::numbers::pi);
}

TEST(MessyInput, ADynamicViscosityIsDividedByTheDensity) {
  for (const char* viscosity :
       {"3.5 cP", "3.5 mPa s", "3.5 mPa.s", "0.0035 Pa*s", "0.035 P", "mu", "mu / 1060"}) {
    const Job job = load_text(edited("Um: 0.3", "Um: 0.3, mu: 3.5 cP"),
                              {std::string("fluid.viscosity=") + viscosity, "fluid.density=1.06 g/cm3"});
    EXPECT_DOUBLE_EQ(job.flow.viscosity, 3.5e-3 / 1060) << viscosity;
    EXPECT_EQ(load_text(job.resolved_yaml).physics, job.physics);
  }
  EXPECT_TRUE(
      mentions(refusal_of(channel_case, {"parameters.mu=1 cP", "fluid={viscosity: 2 * mu, density: 998}"}),
               "divide it by the density"));
}

TEST(MessyInput, MessagesNameFileLineKeyAndCause) {
  const std::vector<std::pair<std::string, std::string>> slips{
      {edited("1.0e-3", "0,001"), "case.yaml:7: fluid.viscosity: '0,001' has a comma; write a decimal point"},
      {edited("radius: 0.05", "radius: 0,05"), "decimal comma"},
      {edited("[0.2, 0.2]", "[0,2, 0,2]"), "write decimal points"},
      {edited("100000", "100.000"), "may mean 100 or 100000"},
      {edited("100000", "10.5"), "whole number"},
      {edited("100000", "0x10"), "run.steps"},
      {edited("viscosity", "viscocity"),
       "case.yaml:7: fluid.viscocity: unknown key; did you mean 'viscosity'?"},
      {edited("viscosity", "kinematic_viscosity"), "did you mean 'viscosity'?"},
      {edited("  viscosity", "viscosity"), "did you mean 'fluid.viscosity'?"},
      {edited("run:", "  run:"), "not valid YAML"},
      {edited("y_max: wall", "y_max: No-Slip"), "did you mean 'wall'?"},
      {edited("100000", "100 000"), "no spaces in a number"},
      {edited("y_max: wall", "y_max: wal"), "did you mean 'wall'?"},
      {edited("  spacing: 0.005", "  spacing: 0.005\n  Spacing: 0.01"),
       "case.yaml:6: domain.spacing: is given twice, first on line 5"},
      {edited("H: 0.41", "H: 0.41, H: 1"), "given twice"},
      {edited("  spacing", "\tspacing"), "case.yaml:5: this line is indented with a tab"},
      {edited("steps: 1", "steps:1"), "a colon and a space"},
      {edited("radius: 0.05", "radius:0.05"), "a colon and a space"},
      {edited("1.0e-3", ""), "has no value"},
      {edited("  y_max: wall\n", ""), "lacks y_max"},
      {edited("H: 0.41", "H: W, W: H"), "in terms of itself"},
      {edited("Um: 0.3", "Um: 0.3, t: 1"), "meaning of its own"},
      {edited("Um: 0.3", "h: 3, Um: 2h"), "write *h"},
      {edited("0.005", "!include grid.yaml"), "tag"},
      {"Here is the case:\n```yaml\n" + channel_case + "```\n", "code fence"},
      {channel_case + "---\n" + channel_case, "second YAML document"},
      {edited("bodies:", "bodys: &unused"), "did you mean 'bodies'?"},
      {"format: 2\n" + channel_case, "update Ostro"},
      {"\xFF\xFE" + as_utf16(channel_case, false), "UTF-16"},
      {as_utf16(channel_case, true), "UTF-16"},
      {edited("0.005", "5000 \xB5m"), "case.yaml:5: '5000 \ufffdm' has a letter that is not in UTF-8"},
      {edited("0.005", "0.005\x1b"), "case.yaml:5: this is not a text file"},
      {"", "empty"},
      {"\x89PNG\r\n\x1a\n", "not a text file"}};
  for (const auto& [text, message] : slips) EXPECT_TRUE(mentions(refusal_of(text), message));
}

TEST(MessyInput, ImpossibleValuesAreRefused) {
  const std::vector<std::pair<std::string, std::string>> slips{
      {"fluid.viscosity=-1", "--set: fluid.viscosity: must be above 0"},
      {"fluid.viscosity=.nan", "fluid.viscosity"},
      {"fluid.viscosity=1e999", "fluid.viscosity"},
      {"fluid={viscosity: 1 mPa s}", "needs its 'density'"},
      {"fluid.viscosity=1 Pa", "or a dynamic viscosity"},
      {"fluid.density=x", "must be a constant"},
      {"domain.spacing=5 s", "is a time (s, ms, min), but this key takes a length"},
      {"domain.spacing=5 furlongs", "no known unit"},
      {"domain.spacing=H + 5 mm", "whole value"},
      {"domain.spacing=0.003",
       "nearest sizes that fit are [2.199, 0.408] and [2.202, 0.411], or keep the size with cells: [660, "
       "123]"},
      {"domain.cells=[220,50]", "cells are cubes"},
      {"domain.spacing=1e-12", "limits"},
      {"bodies.cylinder.spin=10 Hz", "rad/s"},
      {"bodies.cylinder.min=[0,0]", "does not go with 'circle'"},
      {"bodies.cylinder.shape=sphere", "use circle"},
      {"bodies.cylindre.radius=1", "did you mean 'cylinder'?"},
      {"bodies.Cylinder={shape: circle, center: [1, 0.2], radius: 0.1}", "this name too"},
      {"bodies.foil={shape: polygon, file: nowhere.dat}", "nowhere.dat"},
      {"bodies.foil={shape: polygon, points: [[0, 0], [1, 1], [2, 2]]}", "not on one line"},
      {"openings.in={type: flow_rate, flow_rate: 2 L/min, center: [0, 0.2], normal: [1, 0], radius: 0.1}",
       "per metre of span"},
      {"boundaries.y_min=periodic", "but y_max is not"},
      {"boundaries.y_min.velocity=[0,1]", "slides along itself"},
      {"boundaries.z_min=wall", "no z faces"},
      {"boundaries.x_max={type: outflow, sponge: 30}", "fill the domain"},
      {"initial.velocity=[t,0]", "x, y and z only"},
      {"initial.velocity=[z,0]", "the case is 2D"},
      {"numerics.tau=0.5", "must be above 0.5"},
      {"numerics={tau: 0.6, time_step: 1}", "together with 'tau'"},
      {"numerics.lattice=D3Q19", "use D2Q9"},
      {"probes.p={points: [[3, 0.1]]}", "outside the domain"},
      {"execution.blocks=[1,100]", "cannot make 100 blocks"},
      {"expect=[{quantity: time, value: 0, tolerance: 1%}]", "absolute tolerance"},
      {"parameters.um=1", "did you mean 'Um'?"},
      {"Um=1", "did you mean 'parameters.Um'?"},
      {"fluid.viscosity", "KEY=VALUE"}};
  for (const auto& [assignment, message] : slips)
    EXPECT_TRUE(mentions(refusal_of(channel_case, {assignment}), message));
}

TEST(MessyInput, TakesJsonAsProgramsWriteIt) {
  const Job job = load_text(R"({"$schema": "ostro.schema.json", "description": "\ud83c\udf0a \\ud83c\u00e9",
      "domain": {"size": [1, 1], "cells": [8.0, 8.0]}, "fluid": {"viscosity": 0.01}, "run": {"steps": 1},
      "boundaries": {"x_min": "wall", "x_max": "wall", "y_min": "wall", "y_max": "wall"},
      "numerics": {"derivative_order": 4.0}})");
  EXPECT_EQ(job.description, "\U0001F30A \\ud83c\u00e9");
  EXPECT_EQ(job.flow.numerics.derivative_order, 4);
}

TEST(MessyInput, AllFaultsComeAtOnceAndEachOnce) {
  std::string text = replaced(edited("viscosity", "viscocity"), "radius: 0.05", "radius: -1");
  text = replaced(replaced(text, "Um: 0.3", "Um: 1/0"), "y_min: wall", "y_min: periodic");
  const std::string message = refusal_of(text);
  const std::vector<std::string_view> lines = split_text(message, '\n');
  ASSERT_EQ(lines.size(), 4U) << message;
  EXPECT_TRUE(lines[0].starts_with("case.yaml:2: parameters.Um"));
  EXPECT_TRUE(lines[1].starts_with("case.yaml:7: fluid.viscocity"));
  EXPECT_TRUE(lines[2].starts_with("case.yaml:11: boundaries.y_min"));
  EXPECT_TRUE(lines[3].starts_with("case.yaml:14: bodies.cylinder.radius"));
}

TEST(MessyInput, ADecimalCommaThatStillFitsIsWarnedOf) {
  EXPECT_TRUE(mentions(load_text(periodic_cube + "forcing: {acceleration: [0,5, 1]}").warnings.at(0),
                       "decimal comma"));
  EXPECT_TRUE(load_text(periodic_cube + "forcing: {acceleration: [0,5,1]}").warnings.empty());
}

TEST(Limits, NoNameLeavesTheOutputFolder) {
  for (const std::string name : {"../up", "/root", "..", "a/b", "'a\\b'", "\"a\\0b\"", "\"a\\nb\"", "''"}) {
    for (const std::string& assignment :
         {"name=" + name, "bodies.cylinder.name=" + name, "probes=[{points: [[1, 0.1]], name: " + name + "}]",
          "output.views=[{name: " + name + "}]"}) {
      EXPECT_TRUE(mentions(refusal_of(channel_case, {assignment}), "name: ")) << assignment;
    }
  }
  EXPECT_EQ(parse_job(periodic_square, "...yaml").flow.name, "case");
}

TEST(Limits, GiveAQuickRefusal) {
  std::string aliases = "a0: &a0 [x, x, x, x]\n";
  for (int i = 1; i < 20; ++i) {
    aliases += replaced(replaced("aN: &aN [*aM, *aM, *aM, *aM]\n", "N", std::to_string(i)), "M",
                        std::to_string(i - 1));
  }
  EXPECT_TRUE(mentions(refusal_of(aliases), "300,000 values"));
  EXPECT_TRUE(mentions(refusal_of("a: &a [*a]"), "its own anchor"));
  EXPECT_TRUE(mentions(refusal_of("a: " + std::string(5000, '[') + std::string(5000, ']')), "limit of 32"));
  EXPECT_TRUE(mentions(refusal_of(",\n"), "stray comma"));
  EXPECT_TRUE(mentions(refusal_of(channel_case, {"probes.p={from: [0, 0], to: [1, 0], count: 1e9}"}),
                       "at most 100000"));
  ScratchFolder folder;
  const std::string large = folder.write("large.yaml", std::string(5'000'000, '#'));
  EXPECT_TRUE(mentions(refusal_of([&] { load_job(large); }), "limit of 4 MiB"));
  EXPECT_TRUE(mentions(refusal_of([&] { load_job(large + ".missing"); }), "No such file"));
}

}  // namespace
}  // namespace ostro
