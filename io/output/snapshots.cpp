#include "io/output/snapshots.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <set>

#include "io/output/image_file.hpp"
#include "solver/simulation.hpp"

namespace ostro {
namespace {

std::string padded_step(std::int64_t step) { return fmt::format("{:09}", step); }

std::string xml_text(const std::string& text) {
  std::string escaped;
  for (const char letter : text) {
    const bool markup = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    escaped += markup ? fmt::format("&#{};", int(letter)) : std::string(1, letter);
  }
  return escaped;
}

void write_index(const std::filesystem::path& folder, const SnapshotSeries& series, double time_step) {
  const std::filesystem::path beside = std::filesystem::path(series.name).parent_path();
  const std::size_t shared = beside.empty() ? 0 : beside.string().size() + 1;
  const std::string pattern = xml_text(series.file_name("*").substr(shared));
  const std::size_t star = pattern.find('*');
  std::string text =
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n";
  for (const std::int64_t step : series.steps)
    text += fmt::format("    <DataSet timestep=\"{:.12g}\" part=\"0\" file=\"{}{}{}\"/>\n",
                        double(step) * time_step, pattern.substr(0, star), padded_step(step),
                        pattern.substr(star + 1));
  write_text_file(folder / series.index_name(), text + "  </Collection>\n</VTKFile>\n");
}

}  // namespace

std::string SnapshotSeries::file_name(const std::string& step) const {
  return fmt::format("{}/{}_{}.vti", name, name.substr(name.rfind('/') + 1), step);
}

std::vector<SnapshotSeries> snapshot_series(const Job& job, const Scaling& scaling) {
  if (job.output.fields.empty()) return {};
  const Cadence every(job.output.every, scaling.units.time_step);
  std::vector<SnapshotSeries> series{{main_series_name, job.output.region, every}};
  for (const View& view : job.output.views) {
    const Cadence own(view.every, scaling.units.time_step);
    series.push_back({"views/" + file_name_for(view.name), view.region, own.is_set() ? own : every});
  }
  for (SnapshotSeries& one : series)
    if (volume(one.region.box.extents()) == 0) one.region.box = {{}, job.flow.domain.cells};
  return series;
}

Snapshots::Snapshots(const OutputFolder& folder, const Job& job, const Scaling& scaling)
    : folder_(folder),
      job_(job),
      time_step_(scaling.units.time_step),
      series_(snapshot_series(job, scaling)) {}

void Snapshots::reopen(const RunLedger& ledger) {
  remove_file(folder_.root() / diverged_name);
  for (SnapshotSeries& series : series_) {
    std::set<std::filesystem::path> kept;
    if (const auto known = ledger.snapshots.find(series.name); known != ledger.snapshots.end())
      for (const std::int64_t step : known->second) {
        const auto file = folder_.root() / series.file_name(padded_step(step));
        if (!path_exists(file)) continue;
        series.steps.push_back(step);
        kept.insert(file);
      }
    if (path_exists(folder_.root() / series.index_name()) || !series.steps.empty())
      write_index(folder_.root(), series, time_step_);
    for (const auto& file : folder_.files_named(series.file_name("*")))
      if (!kept.contains(file)) remove_file(file);
  }
}

std::int64_t Snapshots::next_pause(std::int64_t step) const {
  std::int64_t next = no_step;
  for (const SnapshotSeries& series : series_) next = std::min(next, series.cadence.next_after(step));
  return next;
}

template <class Real>
void Snapshots::submit(const SnapshotSeries& series, Simulation& simulation) {
  const std::int64_t bytes = volume(series.region.extents()) * std::int64_t{4 * sizeof(Real) + 1};
  writer_.wait_for_room(bytes);
  const auto field = std::make_shared<const FlowField<Real>>(simulation.field<Real>(series.region));
  writer_.submit(bytes, [this, series, field, time = simulation.time()] {
    write_atomically(folder_.root() / series.file_name(padded_step(series.steps.back())),
                     [&](const std::filesystem::path& partial) {
                       write_image_file(partial, job_.flow.domain, *field, job_.output.fields, time);
                     });
    write_index(folder_.root(), series, time_step_);
  });
}

void Snapshots::write(SnapshotSeries& series, Simulation& simulation) {
  if (!series.steps.empty() && series.steps.back() == simulation.step()) return;
  series.steps.push_back(simulation.step());
  if (job_.flow.numerics.precision == "fp64") {
    submit<double>(series, simulation);
  } else {
    submit<float>(series, simulation);
  }
}

void Snapshots::write_due(Simulation& simulation) {
  for (SnapshotSeries& series : series_)
    if (series.cadence.is_due(simulation.step())) write(series, simulation);
}

void Snapshots::write_all(Simulation& simulation) {
  for (SnapshotSeries& series : series_) write(series, simulation);
}

std::string Snapshots::write_diverged(Simulation& simulation) {
  if (!series_.empty() && volume(series_[0].region.extents()) == volume(job_.flow.domain.cells)) {
    // A replay may have stopped short of snapshots that were written before the divergence showed.
    if (series_[0].steps.empty() || series_[0].steps.back() < simulation.step()) {
      write(series_[0], simulation);
      return series_[0].file_name(padded_step(simulation.step()));
    }
  }
  finish();
  const auto field = simulation.field<float>({{{}, job_.flow.domain.cells}});
  write_atomically(folder_.root() / diverged_name, [&](const std::filesystem::path& partial) {
    write_image_file(partial, job_.flow.domain, field, {"velocity", "pressure"}, simulation.time());
  });
  return diverged_name;
}

void Snapshots::save(RunLedger& ledger) {
  finish();
  for (const SnapshotSeries& series : series_) ledger.snapshots[series.name] = series.steps;
}

}  // namespace ostro
