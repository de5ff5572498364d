// The keys for turbulence, starts, statistics and pictures.
#include "tests/case/sample_case.hpp"

namespace ostro {
namespace {

using Refusals = std::vector<std::pair<std::string, std::string>>;

void expect_refusals(const std::string& text, const Refusals& refusals) {
  for (const auto& [assignment, message] : refusals)
    EXPECT_TRUE(mentions(refusal_of(text, {assignment}), message));
}

TEST(Plan, ReadsTheEddyViscosity) {
  EXPECT_FALSE(load_text(channel_case, {"numerics.les=none"}).flow.numerics.smagorinsky);
  EXPECT_EQ(load_text(channel_case, {"numerics.les=Smagorinsky"}).flow.numerics.smagorinsky, 0.1);
  const Job job = load_text(channel_case, {"numerics.les=smagorinsky", "numerics.les.constant=0.17",
                                           "numerics.derivative_order=4"});
  EXPECT_EQ(job.flow.numerics.smagorinsky, 0.17);
  EXPECT_EQ(job.flow.numerics.derivative_order, 4);
  expect_refusals(channel_case,
                  {{"numerics.les=smagorinski", "did you mean 'smagorinsky'"},
                   {"numerics.les={model: none, constant: 0.1}", "does not go with 'none'"},
                   {"numerics.les={model: smagorinsky, constant: 17}", "at most 1"},
                   {"numerics.les.constant=0.1", "numerics.les.model: is missing"},
                   {"numerics.derivative_order=3", "numerics.derivative_order: cannot be '3'"}});
}

TEST(Plan, TheLatticeSuitsTheCollision) {
  EXPECT_EQ(load_text(periodic_cube, {"numerics.collision=cumulant"}).flow.numerics.lattice, "D3Q27");
  EXPECT_EQ(load_text(periodic_cube, {"numerics.collision=regularised"}).flow.numerics.lattice, "D3Q19");
  EXPECT_TRUE(
      mentions(refusal_of(periodic_cube, {"numerics={collision: cumulant, lattice: d3q19}"}), "D3Q27"));
}

TEST(Plan, ReadsTheStart) {
  const Case flow = load_text(channel_case, {"initial={velocity: potential, pressure: consistent, "
                                             "perturbation: {amplitude: 2 cm/s, length: 0.1, seed: 7}}"})
                        .flow;
  EXPECT_TRUE(flow.potential_start && flow.consistent_pressure && !flow.initial_pressure);
  const Perturbation eddies = flow.perturbation.value_or(Perturbation{});
  EXPECT_EQ(eddies.amplitude, 0.02);
  EXPECT_EQ(eddies.length, 0.1);
  EXPECT_EQ(eddies.seed, 7U);
  EXPECT_FALSE(load_text(channel_case, {"initial.perturbation=0"}).flow.perturbation);
  expect_refusals(periodic_square, {{"initial.velocity=potential", "no face or opening has one"},
                                    {"initial.velocity=potental", "did you mean 'potential'"},
                                    {"initial.velocity=1", "[x, y], or potential"},
                                    {"initial.pressure=consistant", "did you mean 'consistent'"},
                                    {"initial.perturbation={amplitude: 1, length: 0.01}", "two cells"},
                                    {"initial.perturbation={amplitude: 1, seed: 0.5}", "whole number"}});
}

TEST(Plan, OnlyWhatDecidesThePopulationsIsPhysics) {
  const auto plain = load_text(channel_case).physics;
  for (const char* assignment : {"numerics.les=smagorinsky", "initial.velocity=potential",
                                 "initial.pressure=consistent", "initial.perturbation=0.01"})
    EXPECT_NE(load_text(channel_case, {assignment}).physics, plain) << assignment;
  for (const char* assignment : {"numerics.les=none", "numerics.derivative_order=6", "initial.perturbation=0",
                                 "output.fields=[vorticity]"})
    EXPECT_EQ(load_text(channel_case, {assignment}).physics, plain) << assignment;
}

TEST(Plan, ReadsStatistics) {
  const Job first = load_text(
      channel_case, {"run.confidence={bodies.cylinder.cd: 0.5%}", "run.confidence.bodies.cylinder.cl=1e-3",
                     "statistics={from: 3, every_steps: 20, profiles: [{name: across, along: y}]}",
                     "expect=[{quantity: a, value: 1, tolerance: 0, at: 500 ms}]"});
  for (const Job& job : {first, load_text(first.resolved_yaml)}) {
    ASSERT_EQ(job.run.confidence.size(), 2U);
    EXPECT_EQ(job.run.confidence[0].half_width, 0.005);
    EXPECT_TRUE(job.run.confidence[0].relative && !job.run.confidence[1].relative);
    EXPECT_EQ(job.run.confidence[1].quantity, "bodies.cylinder.cl");
    EXPECT_EQ(job.averages.every.steps, 20);
    EXPECT_EQ(job.averages.profiles.at(0).axis, 1);
    EXPECT_EQ(job.expectations.at(0).at, 0.5);
    EXPECT_TRUE(job.warnings.empty());
  }
  expect_refusals(channel_case, {{"run.confidence=1%", "must be a map of quantities"},
                                 {"run.confidence={bodies.cylindre.cd: 1%}", "did you mean 'cylinder'"},
                                 {"run.confidence={bodies: {cylinder: {cd: 1%}}}", "as one key"},
                                 {"run.confidence={bodies.cylinder.cd: 0,5%}", "decimal comma"},
                                 {"run.confidence={bodies.cylinder.cd: 0}", "above 0"},
                                 {"statistics.profiles.p={along: z}", "a 2D case has no z"}});
}

TEST(Plan, WarnsOfAveragesWithoutSamples) {
  const auto warning = [](const Overrides& overrides) {
    return load_text(channel_case, overrides).warnings.at(0);
  };
  EXPECT_TRUE(mentions(warning({"statistics.every=1", "output.surfaces=false"}), "nothing is averaged"));
  EXPECT_TRUE(
      mentions(warning({"run.until=5", "statistics.from=6", "output.fields=mean_velocity"}), "no samples"));
  EXPECT_TRUE(mentions(
      warning({"run.until=5", "statistics={from: 4, every: 2}", "output.images.a={field: mean_pressure}"}),
      "one sample at most"));
  EXPECT_TRUE(mentions(warning({"run.until=5", "expect=[{quantity: a, value: 1, tolerance: 0, at: 6}]"}),
                       "cannot meet it"));
}

TEST(Plan, ReadsImagesAndFilters) {
  const OutputSettings output =
      load_text(periodic_cube, {"output={every: 2, filter: box7, report: no, fields: [q_criterion]}",
                                "output.views.v={filter: binomial5}", "output.images.a={field: velocity}",
                                "output.images.b={field: reynolds_stress, component: xy, slice: {x: 0.25}, "
                                "range: [-1, 2], colours: diverging, width: 640, every_steps: 5}"})
          .output;
  EXPECT_TRUE(output.filter == Filter::box7 && output.views.at(0).filter == Filter::binomial5 &&
              !output.report);
  const ImageSeries& usual = output.images.at(0);
  EXPECT_TRUE(usual.normal == 2 && !usual.component && !usual.range && usual.every.seconds == 2);
  EXPECT_EQ(usual.region.box.begin, (Int3{0, 0, 16}));
  EXPECT_EQ(usual.region.extents(), (Int3{32, 32, 1}));
  const ImageSeries& chosen = output.images.at(1);
  EXPECT_TRUE(chosen.normal == 0 && chosen.component == 3 && chosen.colors == ColorMap::diverging &&
              chosen.width == 640 && chosen.every.steps == 5);
  EXPECT_EQ(chosen.range, (std::array{-1.0, 2.0}));
  EXPECT_EQ(chosen.region.box.begin, (Int3{8, 0, 0}));
  EXPECT_EQ(load_text(periodic_square, {"output.images.a={field: vorticity, component: z}"})
                .output.images.at(0)
                .region.box.end,
            (Int3{32, 32, 1}));
}

TEST(Plan, RefusesPicturesThatCannotBeDrawn) {
  expect_refusals(periodic_cube,
                  {{"output.fields=[stream_function]", "a 3D flow has no stream_function"},
                   {"output.images.a={field: stream_function}", "a 3D flow has no"},
                   {"output.images.a={field: velocity, component: xy}", "x, y, z, magnitude"},
                   {"output.images.a={field: pressure, component: x}", "a single number"},
                   {"output.images.a={field: reynolds_stress}", "give its 'component'"},
                   {"output.images.a={field: speed}", "did you mean 'velocity'"},
                   {"output.images.a={field: velocity, slice: {x: 0, y: 0}}", "one of x, y and z"},
                   {"output.images.a={field: velocity, range: [1, 1]}", "must rise"},
                   {"output.images.a={field: velocity, range: 1}", "[low, high]"}});
  expect_refusals(periodic_square, {{"output.images.a={field: velocity, component: z}", "x, y, magnitude"},
                                    {"output.images.a={field: velocity, slice: {x: 0.5}}", "whole plane"}});
}

}  // namespace
}  // namespace ostro
