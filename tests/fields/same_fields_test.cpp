// Starts, fields and averages of seeded random cases do not depend on how a case is run.
#include <cstring>
#include <map>

#include "backend/registry.hpp"
#include "solver/measure/field_kinds.hpp"
#include "tests/fields/flows.hpp"
#include "tests/support/thread_ranks.hpp"

namespace ostro::testing {
namespace {

struct FieldOutcome {
  std::string hash;
  std::map<std::string, std::vector<double>> fields;
  std::vector<std::byte> saved_averages;
  double enstrophy = 0;
  std::vector<PlaneAverage> profile;
};

/// With `earlier`, the averages go on from that run's, after its first sample.
FieldOutcome fields_of(unsigned seed, const Execution& execution, const FieldOutcome* earlier = nullptr) {
  Case flow = random_case(seed);
  flow.execution = execution;
  flow.numerics.derivative_order = 2 + 2 * int(seed / 3 % 3);
  flow.potential_start = seed % 2 == 0;
  flow.consistent_pressure = seed % 5 != 0;
  flow.perturbation = {.amplitude = 1e-3, .length = 7, .seed = seed};
  Simulation simulation(flow);
  FieldOutcome outcome;
  for (int sample = 0; sample < 2; ++sample) {
    simulation.advance(3);
    simulation.add_to_averages();
  }
  simulation.save_averages([&](std::span<const std::byte> bytes) {
    outcome.saved_averages.insert(outcome.saved_averages.end(), bytes.begin(), bytes.end());
  });
  if (earlier != nullptr) {
    simulation.clear_averages();
    simulation.load_averages([next = earlier->saved_averages.data()](std::span<std::byte> bytes) mutable {
      std::memcpy(bytes.data(), std::exchange(next, next + bytes.size()), bytes.size());
    });
  }
  simulation.advance(2);
  simulation.add_to_averages();

  const Domain& domain = flow.domain;
  const Region thinned{{{1, domain.cells.y / 3, 0}, domain.cells}, {2, 3, 2}};
  unsigned turn = seed;
  for (const FieldKind& kind : field_kinds()) {
    if (kind.components(domain.dimensions) == 0) continue;
    const std::string name(kind.name);
    outcome.fields[name] = whole_field(simulation, name).values;
    outcome.fields["filtered " + name] =
        simulation.gather_field<double>(name, thinned, Filter(1 + ++turn % 3)).values;
  }
  outcome.hash = simulation.state_hash();
  outcome.enstrophy = simulation.totals().enstrophy;
  outcome.profile = simulation.plane_averages(int(seed) % domain.dimensions);
  return outcome;
}

void expect_same_fields(unsigned seed, const FieldOutcome& plain, const FieldOutcome& other) {
  SCOPED_TRACE(fmt::format("seed {}", seed));
  EXPECT_EQ(other.hash, plain.hash);
  for (const auto& [name, values] : plain.fields) EXPECT_TRUE(other.fields.at(name) == values) << name;
  EXPECT_TRUE(other.saved_averages == plain.saved_averages);
  EXPECT_NEAR(other.enstrophy, plain.enstrophy, 1e-10 * plain.enstrophy);
  for (std::size_t k = 0; k < plain.profile.size(); ++k) {
    EXPECT_EQ(other.profile[k].fluid_cells, plain.profile[k].fluid_cells);
    EXPECT_NEAR(other.profile[k].reynolds_stress[3], plain.profile[k].reynolds_stress[3], 1e-15);
  }
}

FieldOutcome plain_fields_of(unsigned seed) {
  return fields_of(seed,
                   {.backend = Backend::cpu, .threads = 1, .steps_per_pass = 1, .storage = Storage::dense});
}

Execution varied_execution(unsigned seed, Backend backend) {
  return {.backend = backend,
          .threads = 2,
          .blocks = {1 + int(seed % 2), 1 + int(seed / 2 % 3), 1},
          .steps_per_pass = seed % 4 == 1 ? 1 : 2,
          .storage = seed % 4 == 1 ? Storage::sparse : Storage::dense};
}

/// Returns the seeds of cases for which this build has kernels.
std::vector<unsigned> field_seeds() {
  std::vector<unsigned> seeds;
  for (unsigned seed = 0; seeds.size() < 16; seed += 11) {
    const Numerics numerics = random_case(seed).numerics;
    const auto serves = [&](const KernelSet& set) {
      return set.lattice == numerics.lattice && set.collision == numerics.collision &&
             set.precision == numerics.precision;
    };
    if (std::ranges::any_of(kernel_sets(), serves)) seeds.push_back(seed);
  }
  return seeds;
}

TEST(SameFields, ForAnyThreadsBlocksAndStorage) {
  for (const unsigned seed : field_seeds()) {
    const FieldOutcome plain = plain_fields_of(seed);
    expect_same_fields(seed, plain, fields_of(seed, varied_execution(seed, Backend::cpu), &plain));
  }
}

TEST(SameFields, OnAnyRanks) {
  for (const unsigned seed : field_seeds()) {
    const Int3 cells = random_case(seed).domain.cells;
    const FieldOutcome plain = plain_fields_of(seed);
    test::ThreadRanks::run(std::min(2 + int(seed % 5), std::max(cells.y, cells.z)), [&](Ranks& ranks) {
      const FieldOutcome shared = fields_of(
          seed, {.backend = Backend::cpu, .threads = 1, .steps_per_pass = 1 + int(seed % 2), .ranks = &ranks},
          &plain);
      if (ranks.is_first()) expect_same_fields(seed, plain, shared);
    });
  }
}

TEST(GpuSameFields, AsOnTheCpu) {
  if (const std::string why = why_no_gpu(); !why.empty()) GTEST_SKIP() << why;
  for (const unsigned seed : field_seeds()) {
    const FieldOutcome plain = plain_fields_of(seed);
    expect_same_fields(seed, plain, fields_of(seed, varied_execution(seed, Backend::cuda), &plain));
  }
}

TEST(GpuSameFields, AroundAMovingBlade) {
  if (const std::string why = why_no_gpu(); !why.empty()) GTEST_SKIP() << why;
  const auto fields_on = [](Backend backend) {
    Case flow = exact_box(3, {24, 20, 16});
    flow.execution.backend = backend;
    flow.bodies = {{.name = "blade",
                    .shape = Box{{6, 9.9, 4}, {18, 10.2, 12}},
                    .center = {12, 10, 8},
                    .motion = Motion{.spin = {0.001, 0, 0.008}}}};
    Simulation simulation(flow);
    for (int sample = 0; sample < 2; ++sample) {
      simulation.advance(30);
      simulation.add_to_averages();
    }
    std::vector<std::vector<double>> fields{{simulation.totals().porosity}};
    for (const char* name : {"solid", "velocity", "q_criterion", "reynolds_stress"})
      fields.push_back(whole_field(simulation, name).values);
    return fields;
  };
  EXPECT_TRUE(fields_on(Backend::cuda) == fields_on(Backend::cpu));
}

TEST(GpuSameFields, InManyPiecesAndInTheDevicesMemory) {
  if (const std::string why = why_no_gpu(); !why.empty()) GTEST_SKIP() << why;
  Case flow = closed_box(3, {150, 131, 123});
  make_periodic(flow, 2);
  stir(flow, 0.01);
  flow.numerics.derivative_order = 6;
  flow.execution.steps_per_pass = 1;
  Simulation on_cpu(flow);
  flow.execution.backend = Backend::cuda;
  Simulation on_gpu(flow);
  EXPECT_TRUE(whole_field(on_gpu, "q_criterion", Filter::box7).values ==
              whole_field(on_cpu, "q_criterion", Filter::box7).values);
  EXPECT_NEAR(on_gpu.totals().enstrophy / on_cpu.totals().enstrophy, 1, 1e-10);

  const std::vector<double> wanted = whole_field(on_cpu, "vorticity").values;
  std::vector<double> lent(wanted.size());
  open_gpu()->download(lent.data(), on_gpu.device_field<double>("vorticity").get(),
                       lent.size() * sizeof(double));
  EXPECT_TRUE(lent == wanted);
}

}  // namespace
}  // namespace ostro::testing
