#include "report/picture/pictures.hpp"

#include <algorithm>
#include <utility>

#include "io/support/background.hpp"
#include "report/picture/default_series.hpp"
#include "report/picture/frame_series.hpp"

namespace ostro {
namespace {

using picture::FrameSeries;

std::vector<ImageSeries> series_of(const Job& job) {
  return job.output.images.empty() && job.output.report ? picture::default_series(job.flow)
                                                        : job.output.images;
}

}  // namespace

std::vector<std::string> picture_names(const Job& job) {
  std::vector<std::string> all;
  for (const ImageSeries& series : series_of(job)) {
    const picture::SeriesNames names(series.name);
    all.push_back(names.whole());
    if (!job.output.images.empty()) all.insert(all.end(), {names.frame("*"), names.values("*")});
  }
  return all;
}

struct Pictures::State {
  /// Only the drawing thread may use `files`, except for its constant members.
  struct Series {
    FrameSeries files;
    bool has_bodies = false;
    std::int64_t last_step = -1;
  };

  void submit(std::int64_t bytes, std::function<void()> task) {
    if (!is_first) return;
    if (!writer) writer = std::make_unique<BackgroundWriter>();
    writer->wait_for_room(bytes);
    writer->submit(bytes, std::move(task));
  }

  /// Returns the cells of the picture that have no value.
  static std::vector<float> gather_solid(const Series& one, Simulation& simulation) {
    const picture::SliceLayout& layout = one.files.layout();
    const bool is_temperature = one.files.kind().is_temperature();
    std::vector<float> solid = simulation
                                   .gather_field<float>(is_temperature ? temperature_mask_name : "solid",
                                                        layout.region, Filter::none, layout.halvings)
                                   .values;
    if (is_temperature)
      std::ranges::transform(solid, solid.begin(), [](float has_value) { return 1 - has_value; });
    return solid;
  }

  void gather_bodies(Series& one, Simulation& simulation) {
    if (std::exchange(one.has_bodies, true)) return;
    std::vector<float> solid = gather_solid(one, simulation);
    Case shapes;  // The simulation's own case may change or go while the other thread draws.
    shapes.domain = simulation.flow().domain;
    shapes.bodies = simulation.flow().bodies;
    submit(0, [&one, shapes = std::move(shapes), solid = std::move(solid)] {
      one.files.set_bodies(shapes, solid);
    });
  }

  void take_frame(Series& one, Simulation& simulation) {
    gather_bodies(one, simulation);
    const std::int64_t step = simulation.step();
    if (std::exchange(one.last_step, step) == step) return;
    const picture::SliceLayout& layout = one.files.layout();
    NamedField<double> field = simulation.gather_field<double>(one.files.settings().field, layout.region,
                                                               Filter::none, layout.halvings);
    picture::BodyPlaces places;
    if (has_moving_bodies(simulation.flow()))
      places = {simulation.body_states(), gather_solid(one, simulation)};
    const auto bytes = std::int64_t(field.values.size() * sizeof(double));
    submit(bytes, [&one, step, time = simulation.time(), field = std::move(field),
                   places = std::move(places)] { one.files.add(step, time, field, places); });
  }

  bool is_first = true;
  std::atomic<bool> cancelled = false, is_cut_short = false;
  std::vector<Series> series;
  std::unique_ptr<BackgroundWriter> writer;  ///< It comes last, so that it ends before what its tasks use.
};

Pictures::Pictures(const Job& job, OwnFiles& files, double time_step) : state_(std::make_unique<State>()) {
  state_->is_first = job.flow.execution.ranks->is_first();
  for (const ImageSeries& series : series_of(job)) {
    Cadence cadence(series.every, time_step);
    if (!cadence.is_set() && !job.output.images.empty()) cadence = Cadence(job.output.every, time_step);
    state_->series.push_back({FrameSeries(series, job.flow, files, cadence)});
  }
}

Pictures::~Pictures() = default;

void Pictures::resume(Simulation& simulation) {
  wait();
  for (State::Series& one : state_->series) {
    if (!one.files.cadence().is_set()) continue;
    const bool is_drawn = state_->is_first && one.files.reopen(simulation.step());
    one.last_step = simulation.flow().execution.ranks->any(is_drawn) ? simulation.step() : -1;
  }
  write_due(simulation);
}

std::int64_t Pictures::next_pause(std::int64_t step) const {
  std::int64_t next = no_step;
  for (const State::Series& one : state_->series) next = std::min(next, one.files.cadence().next_after(step));
  return next;
}

void Pictures::write_due(Simulation& simulation) {
  if (state_->writer) state_->writer->throw_if_failed();
  for (State::Series& one : state_->series)
    if (one.files.cadence().is_due(simulation.step())) state_->take_frame(one, simulation);
}

void Pictures::wait() {
  if (state_->writer) state_->writer->finish();
}

bool Pictures::finish(Simulation& simulation, const std::function<bool()>& gives_up) {
  State& state = *state_;
  for (State::Series& one : state.series) state.take_frame(one, simulation);
  if (state.series.empty()) return true;
  state.submit(0, [&state] {
    for (State::Series& one : state.series)
      if (!one.files.finish(state.cancelled)) state.is_cut_short = true;
  });
  Ranks& ranks = *simulation.flow().execution.ranks;
  while (ranks.any(state.writer && !state.writer->is_idle_soon()))
    if (gives_up && gives_up()) state.cancelled = true;
  wait();
  return !ranks.any(state.is_cut_short);
}

}  // namespace ostro
