#include <fstream>

#include "report/picture/frame_series.hpp"
#include "report/picture/pictures.hpp"
#include "tests/picture/scratch.hpp"
#include "tests/support/thread_ranks.hpp"

namespace ostro::picture {
namespace {

using test::DecodedPicture;
using test::ScratchFolder;

/// The pressure step * (x + 2 y) / 30 on a unit square, with a frame every ten steps.
struct RampSeries {
  explicit RampSeries(OwnFiles& folder, ImageSeries settings = {}) : own(folder) {
    flow.domain = {2, {16, 16, 1}, {}, 1.0 / 16};
    settings.name = "ramp";
    settings.field = "pressure";
    settings.region.box.end = flow.domain.cells;
    files = std::make_unique<FrameSeries>(settings, flow, folder, Cadence(10));
    files->set_bodies(flow, std::vector<float>(256));
  }

  void add(std::initializer_list<int> steps, double offset = 0) const {
    for (const int step : steps) {
      NamedField<double> field;
      for_each_cell(files->layout().region.box, [&](Int3 cell) {
        field.values.push_back(offset + step * dot(flow.domain.center_of(cell), {1, 2, 0}) / 30);
      });
      files->add(step, step * 0.1, field);
    }
    own.commit();
  }

  OwnFiles& own;
  Case flow;
  std::unique_ptr<FrameSeries> files;
};

std::map<std::string, std::string> files_under(const std::filesystem::path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
    if (entry.is_regular_file() && entry.path().filename() != own_list_name)
      files[entry.path().lexically_relative(folder).string()] = file_text(entry.path());
  return files;
}

TEST(Frames, ShowEachValueInItsPlaceAndColor) {
  const ScratchFolder scratch;
  OwnFiles own(scratch.path);
  const RampSeries ramp(own, {.range = {{1e7, 1e7 + 3}}, .width = 700});
  ramp.add({30}, 1e7);  // At this pressure, single precision would lose the ramp.
  const DecodedPicture picture(scratch.path / "images/ramp/frame_000000030.png");
  EXPECT_EQ(picture.width, 700);
  const SliceLayout& layout = ramp.files->layout();
  for (const double x : {0.1, 0.5, 0.9})
    for (const double y : {0.1, 0.37, 0.9}) {
      const Rgb seen = picture.at(layout.left + int(x * layout.across.pixels),
                                  layout.top + int((1 - y) * layout.up.pixels));
      const Rgb wanted = sequential_color((x + 2 * y) / 3);
      for (int channel = 0; channel < 3; ++channel)
        EXPECT_NEAR(seen[channel], wanted[channel], 4) << x << " " << y;
    }
}

TEST(Frames, ShareOneRangeAndFormAnAnimation) {
  const ScratchFolder scratch;
  OwnFiles own(scratch.path);
  const RampSeries ramp(own);
  ramp.add({0, 10, 20, 30});
  ramp.files->finish();
  const auto still = read_png(scratch.path / "images/ramp.png");
  const auto early = read_png(scratch.path / "images/ramp/frame_000000010.png");
  if (!still || !early) FAIL();
  EXPECT_EQ(still->frames, 4);
  EXPECT_EQ(early->note(look_keyword), still->note(look_keyword));
  EXPECT_EQ(DecodedPicture(scratch.path / "images/ramp.png").pixels,
            DecodedPicture(scratch.path / "images/ramp/frame_000000030.png").pixels);

  // The standard asks for one control and one data chunk a frame, numbered without a gap.
  const std::string bytes = file_text(scratch.path / "images/ramp.png");
  const auto number_at = [&](std::size_t at) {
    return png_get_uint_32(reinterpret_cast<png_const_bytep>(&bytes[at]));
  };
  std::uint32_t sequence = 0;
  for (std::size_t at = 8; at < bytes.size(); at += 12 + number_at(at)) {
    if (bytes[at + 4] != 'f') continue;
    EXPECT_EQ(bytes.substr(at + 4, 4), sequence % 2 == 0 ? "fcTL" : "fdAT");
    EXPECT_EQ(number_at(at + 8), sequence++);
  }
  EXPECT_EQ(sequence, 8U);
}

TEST(Frames, AreThoseOfAnUnbrokenRunAfterAResume) {
  const ScratchFolder unbroken, resumed;
  OwnFiles unbroken_files(unbroken.path), resumed_files(resumed.path);
  const RampSeries whole(unbroken_files), first(resumed_files), second(resumed_files);
  whole.add({0, 10, 20, 30, 40});
  whole.files->finish();
  first.add({0, 10, 20, 25, 50});
  first.files->finish();
  EXPECT_FALSE(second.files->reopen(25));
  second.add({30, 40});
  second.files->finish();
  EXPECT_TRUE(files_under(resumed.path) == files_under(unbroken.path));
}

TEST(Frames, SurviveDamagedFiles) {
  const ScratchFolder scratch;
  OwnFiles own(scratch.path);
  const RampSeries first(own), second(own);
  first.add({0, 10, 20});
  for (const char* name : {"frame_000000010.png", "values/values_000000010.png"})
    std::filesystem::resize_file(scratch.path / "images/ramp" / name, 60);
  std::filesystem::remove(scratch.path / "images/ramp/frame_000000000.png");
  EXPECT_TRUE(second.files->reopen(20));
  second.files->finish();
  EXPECT_EQ(read_png(scratch.path / "images/ramp.png").value_or(Png()).frames, 2);
}

// The file holds the ramp at step 30, as the first format stored it.
TEST(Frames, ValuesOfFormat1StillOpen) {
  const Png png =
      read_png(OSTRO_SOURCE_DIR "/tests/picture/values_format_1.png", PngContent::pixels).value_or(Png());
  const SliceValues values = slice_values_from(png).value_or(SliceValues());
  ASSERT_EQ(values.codes.size(), 256U);
  EXPECT_EQ(values.time, 3);
  for (int y = 0; y < 16; ++y)
    for (int x = 0; x < 16; ++x)
      EXPECT_NEAR(values.span.low + values.codes[16 * y + x] * values.code_size(), (x + 2 * y + 1.5) / 16,
                  1e-4);
}

void run_with_pictures(const std::filesystem::path& folder, Ranks& ranks) {
  Job job = parse_job(R"(
domain: {size: [0.24, 0.16], spacing: 0.01}
fluid: {viscosity: 1e-3}
numerics: {time_step: 0.01}
boundaries: {x_min: {type: velocity, velocity: [0.03, 0]}, x_max: {type: pressure, pressure: 0}, y_min: wall, y_max: wall}
bodies: [{name: rod, shape: circle, center: [0.08, 0.08], radius: 0.03}]
run: {steps: 25}
output: {images: [{name: curl, field: vorticity, every_steps: 10, width: 300}, {name: last, field: velocity, width: 64}]}
execution: {backend: cpu, threads: 1, steps_per_pass: 1}
)",
                      "rod.yaml");
  job.flow.execution.ranks = &ranks;
  Simulation simulation(job.flow);
  OwnFiles own(folder);
  Pictures pictures(job, own, simulation.scaling().units.time_step);
  while (simulation.step() < 25) {
    pictures.write_due(simulation);
    simulation.advance(std::min<std::int64_t>(pictures.next_pause(simulation.step()), 25) -
                       simulation.step());
  }
  pictures.finish(simulation);
}

TEST(Pictures, AreTheSameFromAnyNumberOfRanks) {
  const ScratchFolder alone, shared;
  run_with_pictures(alone.path, Ranks::alone());
  const auto files = files_under(alone.path);
  for (const char* name : {"curl.png", "last.png", "curl/frame_000000000.png", "curl/frame_000000025.png"})
    EXPECT_TRUE(files.contains(std::string("images/") + name)) << name;
  EXPECT_EQ(files.size(), 2U + 2 * 4);
  test::ThreadRanks::run(3, [&](Ranks& ranks) { run_with_pictures(shared.path, ranks); });
  EXPECT_TRUE(files_under(shared.path) == files);
}

}  // namespace
}  // namespace ostro::picture
