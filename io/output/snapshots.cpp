#include "io/output/snapshots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "io/output/fields/image_file.hpp"
#include "io/output/fields/pieces.hpp"
#include "solver/field_kinds.hpp"
#include "solver/simulation.hpp"

namespace ostro {
namespace {

constexpr const char* diverged_stem = "fields/diverged";
/// What follows a stem: in a whole snapshot, in one that joins pieces, and in those pieces.
constexpr std::array snapshot_endings{".vti", ".pvti", "_*.vti"};

std::string padded_step(std::int64_t step) { return fmt::format("{:09}", step); }

bool is_plain_field(const std::string& name) {
  return name == "velocity" || name == "pressure" || name == "solid";
}

void write_index(const std::filesystem::path& folder, const SnapshotSeries& series, double time_step) {
  const std::filesystem::path beside = std::filesystem::path(series.name).parent_path();
  const std::size_t shared = beside.empty() ? 0 : beside.string().size() + 1;
  const std::string start = xml_text(series.stem("").substr(shared));
  std::string text =
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n";
  for (const std::int64_t step : series.steps)
    text += fmt::format("    <DataSet timestep=\"{:.12g}\" part=\"0\" file=\"{}{}{}\"/>\n",
                        double(step) * time_step, start, padded_step(step),
                        series.joined_steps.contains(step) ? ".pvti" : ".vti");
  write_text_file(folder / series.index_name(), text + "  </Collection>\n</VTKFile>\n");
}

void reopen_series(const std::filesystem::path& folder, SnapshotSeries& series,
                   const std::vector<std::int64_t>& steps, double time_step) {
  std::set<std::string> kept;
  for (const std::int64_t step : steps) {
    const std::string stem = (folder / series.stem(padded_step(step))).string();
    const bool is_joined = path_exists(stem + ".pvti");
    if (!is_joined && !path_exists(stem + ".vti")) continue;
    series.steps.push_back(step);
    if (is_joined) series.joined_steps.insert(step);
    kept.insert(padded_step(step));
  }
  if (path_exists(folder / series.index_name()) || !series.steps.empty())
    write_index(folder, series, time_step);
  const std::size_t step_at = std::filesystem::path(series.stem("")).filename().string().size();
  for (const char* ending : snapshot_endings)
    for (const auto& file : files_named(folder / (series.stem("*") + ending))) {
      const std::string name = file.filename().string();
      const std::string step = name.substr(step_at, name.find_first_of("._", step_at) - step_at);
      if (!kept.contains(step) || name.ends_with(partial_suffix)) remove_file(file);
    }
}

template <class Real>
ImagePiece<Real> copy_piece(Simulation& simulation, const Region& whole, const CellBox& points, Filter filter,
                            const std::vector<std::string>& names) {
  ImagePiece<Real> piece{whole, points};
  const Region part = part_of(whole, points);
  FlowField<Real> plain = simulation.field<Real>(part);
  piece.solid = std::move(plain.solid);
  if (filter != Filter::none) plain = {};
  for (const FieldKind& kind : field_kinds()) {
    const std::string name(kind.name);
    if (name == "solid" || std::ranges::find(names, name) == names.end()) continue;
    if (filter != Filter::none || !is_plain_field(name)) {
      piece.fields.push_back(simulation.field<Real>(name, part, filter));
    } else {
      piece.fields.push_back(
          {name, part, 0, std::move(name == "velocity" ? plain.velocity : plain.pressure)});
    }
    piece.fields.back().components = kind.components(simulation.flow().domain.dimensions);
  }
  return piece;
}

}  // namespace

std::string SnapshotSeries::stem(const std::string& step) const {
  return fmt::format("{}/{}_{}", name, name.substr(name.rfind('/') + 1), step);
}

std::vector<SnapshotSeries> snapshot_series(const Job& job, const Scaling& scaling) {
  if (job.output.fields.empty()) return {};
  const Cadence every(job.output.every, scaling.units.time_step);
  std::vector<SnapshotSeries> series{{main_series_name, job.output.region, every, job.output.filter}};
  for (const View& view : job.output.views) {
    const Cadence own(view.every, scaling.units.time_step);
    series.push_back(
        {"views/" + file_name_for(view.name), view.region, own.is_set() ? own : every, view.filter});
  }
  for (SnapshotSeries& one : series)
    if (volume(one.region.box.extents()) == 0) one.region.box = {{}, job.flow.domain.cells};
  return series;
}

std::vector<std::string> snapshot_names(const Job& job, const Scaling& scaling) {
  std::vector<std::string> names, stems{diverged_stem};
  for (const SnapshotSeries& series : snapshot_series(job, scaling)) {
    names.push_back(series.index_name());
    stems.push_back(series.stem("*"));
  }
  for (const std::string& stem : stems)
    for (const char* ending : snapshot_endings) names.push_back(stem + ending);
  return names;
}

Snapshots::Snapshots(std::filesystem::path folder, const Job& job, const Scaling& scaling)
    : folder_(std::move(folder)),
      job_(job),
      ranks_(*job.flow.execution.ranks),
      time_step_(scaling.units.time_step),
      series_(snapshot_series(job, scaling)) {}

void Snapshots::reopen(const RunLedger& ledger) {
  if (ranks_.is_first())
    for (const char* ending : snapshot_endings)
      for (const auto& file : files_named(folder_ / (std::string(diverged_stem) + ending))) remove_file(file);
  for (SnapshotSeries& series : series_) {
    const auto known = ledger.snapshots.find(series.name);
    if (ranks_.is_first())
      reopen_series(folder_, series,
                    known == ledger.snapshots.end() ? std::vector<std::int64_t>() : known->second,
                    time_step_);
    ranks_.broadcast(series.steps);
  }
}

std::int64_t Snapshots::next_pause(std::int64_t step) const {
  std::int64_t next = no_step;
  for (const SnapshotSeries& series : series_) next = std::min(next, series.cadence.next_after(step));
  return next;
}

template <class Real>
void Snapshots::submit(Simulation& simulation, const std::string& stem, const Region& region, Filter filter,
                       const std::vector<std::string>& fields, const std::function<void()>& list) {
  const bool is_alone = ranks_.count() == 1;
  const auto piece_name = [&](int rank) {
    return is_alone ? stem + ".vti" : fmt::format("{}_{}.vti", stem, rank);
  };
  const CellBox points = piece_points(region, simulation.shares().at(ranks_.rank()));
  std::int64_t point_bytes = 1;
  for (const FieldKind& kind : field_kinds())
    point_bytes += std::ranges::count(fields, kind.name) * kind.components_3d * std::int64_t{sizeof(Real)};
  const std::int64_t bytes = volume(points.extents()) * point_bytes;
  writer_.wait_for_room(bytes);
  const auto piece =
      std::make_shared<const ImagePiece<Real>>(copy_piece<Real>(simulation, region, points, filter, fields));
  writer_.submit(bytes, [this, piece, file = folder_ / piece_name(ranks_.rank()), time = simulation.time(),
                         list_now = is_alone ? list : nullptr] {
    if (!piece->solid.empty())
      write_atomically(file, [&](const std::filesystem::path& partial) {
        write_image_file(partial, job_.flow.domain, *piece, time);
      });
    if (list_now) list_now();
    ++written_;
  });
  if (is_alone) return;

  std::vector<PieceFile> files;
  for (int rank = 0; ranks_.is_first() && rank < ranks_.count(); ++rank)
    if (const CellBox box = piece_points(region, simulation.shares()[rank]); volume(box.extents()) > 0)
      files.push_back({std::filesystem::path(piece_name(rank)).filename().string(), box});
  unpublished_.emplace_back(
      [file = folder_ / (stem + ".pvti"), text = joined_image_text(job_.flow.domain, *piece, files), list] {
        write_text_file(file, text);
        if (list) list();
      });
}

void Snapshots::publish() {
  if (unpublished_.empty()) return;
  for (const std::int64_t whole = std::ranges::min(ranks_.each(written_.load())); published_ < whole;
       ++published_) {
    if (ranks_.is_first()) writer_.submit(0, std::move(unpublished_.front()));
    unpublished_.pop_front();
  }
}

void Snapshots::finish() {
  writer_.finish();
  publish();
  writer_.finish();
}

void Snapshots::write(SnapshotSeries& series, Simulation& simulation) {
  if (!series.steps.empty() && series.steps.back() == simulation.step()) return;
  series.steps.push_back(simulation.step());
  if (ranks_.count() > 1) series.joined_steps.insert(simulation.step());
  const std::string stem = series.stem(padded_step(simulation.step()));
  const auto list = [this, series] { write_index(folder_, series, time_step_); };
  if (job_.flow.numerics.precision == "fp64") {
    submit<double>(simulation, stem, series.region, series.filter, job_.output.fields, list);
  } else {
    submit<float>(simulation, stem, series.region, series.filter, job_.output.fields, list);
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
  const Region whole{{{}, job_.flow.domain.cells}};
  std::string stem = diverged_stem;
  // Derived and smoothed fields would spread the ruin. And a replay may have stopped short of snapshots that
  // were written before the divergence showed.
  if (!series_.empty() && series_[0].region.extents() == whole.extents() &&
      series_[0].filter == Filter::none && std::ranges::all_of(job_.output.fields, is_plain_field) &&
      (series_[0].steps.empty() || series_[0].steps.back() < simulation.step())) {
    write(series_[0], simulation);
    stem = series_[0].stem(padded_step(simulation.step()));
  } else {
    submit<float>(simulation, stem, whole, Filter::none, {"velocity", "pressure"}, {});
  }
  finish();
  return stem + (ranks_.count() == 1 ? ".vti" : ".pvti");
}

void Snapshots::save(RunLedger& ledger) {
  finish();
  for (const SnapshotSeries& series : series_) ledger.snapshots[series.name] = series.steps;
}

}  // namespace ostro
