#include "run/monitors/snapshots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "io/fields/buried_cells.hpp"
#include "io/fields/image_writer.hpp"
#include "io/fields/mesh_writer.hpp"
#include "io/fields/pieces.hpp"
#include "io/support/file_patterns.hpp"
#include "io/support/level_grids.hpp"
#include "io/support/text.hpp"
#include "io/surface/moving_walls.hpp"
#include "solver/measure/field_kinds.hpp"
#include "solver/simulation.hpp"

namespace ostro {
namespace {

constexpr const char* diverged_stem = "fields/diverged";

/// What follows a stem: in the files that an index may list, and last in the pieces that those join.
std::vector<const char*> snapshot_endings(const Case& flow) {
  if (is_refined(flow)) return {".vtm", "_*.vtu"};
  return {".vti", ".pvti", "_*.vti"};
}

std::vector<const char*> listed_endings(const Case& flow) {
  std::vector<const char*> endings = snapshot_endings(flow);
  endings.pop_back();
  return endings;
}

std::vector<const char*> snapshot_endings(const Case& flow, const SnapshotSeries& series) {
  return series.is_of_bodies() ? std::vector{".vtp"} : snapshot_endings(flow);
}

std::vector<const char*> listed_endings(const Case& flow, const SnapshotSeries& series) {
  return series.is_of_bodies() ? std::vector{".vtp"} : listed_endings(flow);
}

std::vector<SnapshotSeries> series_with_bodies(const Job& job, const Scaling& scaling) {
  std::vector<SnapshotSeries> series = snapshot_series(job, scaling);
  if (!series.empty() && job.output.surfaces && has_moving_bodies(job.flow))
    series.push_back({moving_series_name});
  return series;
}

/// The bytes of one cell's fields, and of its `solid`.
template <class Real>
std::int64_t bytes_of_fields(const Case& flow, const std::vector<std::string>& fields) {
  std::int64_t bytes = 1;
  for (const FieldKind& kind : field_kinds(flow))
    bytes += std::ranges::count(fields, kind.name) * kind.components_3d * std::int64_t{sizeof(Real)};
  return bytes;
}

bool is_plain_field(const std::string& name) {
  return name == "velocity" || name == "pressure" || name == "solid";
}

/// Reads the steps off the files on the disk, for a checkpoint that does not know the series.
std::vector<std::int64_t> steps_before(std::int64_t end, const SnapshotSeries& series, const Case& flow,
                                       const std::filesystem::path& folder) {
  std::set<std::int64_t> steps;
  for (const char* ending : listed_endings(flow, series))
    steps.merge(steps_on_disk(folder, series.stem("*") + ending));
  return {steps.begin(), steps.lower_bound(end)};
}

template <class Real>
ImagePiece<Real> copy_piece(Simulation& simulation, const Region& whole, const CellBox& points, Filter filter,
                            const std::vector<std::string>& names) {
  ImagePiece<Real> piece{whole, points};
  const Region part = part_of(whole, points);
  FlowField<Real> plain = simulation.field<Real>(part);
  piece.solid = std::move(plain.solid);
  if (filter != Filter::none) plain = {};
  for (const FieldKind& kind : field_kinds(simulation.flow())) {
    const std::string& name = kind.name;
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

double SnapshotSeries::cells(const Case& flow) const {
  return is_refined(flow) ? estimate_mesh_cells(flow, region, cutout) : double(volume(region.extents()));
}

// A mesh also has the fields and the positions of its corners, and lists those of each cell.
double SnapshotSeries::file_bytes(const Case& flow, double cell_bytes) const {
  constexpr double corners_of_cell = 1.15, tag_bytes = 1024;
  const double list_bytes = 5 + 4 * (1 << flow.domain.dimensions);
  if (is_refined(flow)) cell_bytes += corners_of_cell * (cell_bytes + 3 * sizeof(float)) + list_bytes;
  return cell_bytes * cells(flow) + tag_bytes;
}

std::vector<SnapshotSeries> snapshot_series(const Job& job, const Scaling& scaling) {
  if (job.output.fields.empty()) return {};
  const Cadence every(job.output.every, scaling.units.time_step);
  std::vector<SnapshotSeries> series{
      {main_series_name, job.output.region, every, job.output.filter, job.output.cutout}};
  for (const View& view : job.output.views) {
    const Cadence own(view.every, scaling.units.time_step);
    series.push_back({"views/" + file_name_for(view.name), view.region, own.is_set() ? own : every,
                      view.filter, view.cutout});
  }
  for (SnapshotSeries& one : series)
    if (volume(one.region.box.extents()) == 0) one.region.box = {{}, job.flow.domain.cells};
  return series;
}

std::vector<std::string> snapshot_names(const Job& job, const Scaling& scaling) {
  std::vector<std::string> names;
  for (const char* ending : listed_endings(job.flow)) names.push_back(std::string(diverged_stem) + ending);
  if (is_refined(job.flow)) {
    for (int halvings = 0; halvings <= finest_halvings(job.flow); ++halvings)
      names.push_back(mesh_file_name(diverged_stem, halvings));
  } else {
    for (int rank = 0; rank < job.flow.execution.ranks->count(); ++rank)
      names.push_back(fmt::format("{}_{}.vti", diverged_stem, rank));
  }
  for (const SnapshotSeries& series : series_with_bodies(job, scaling)) {
    names.push_back(series.index_name());
    for (const char* ending : snapshot_endings(job.flow, series)) names.push_back(series.stem("*") + ending);
  }
  return names;
}

Snapshots::Snapshots(OwnFiles& files, const Job& job, const Scaling& scaling)
    : files_(files),
      job_(job),
      ranks_(*job.flow.execution.ranks),
      time_step_(scaling.units.time_step),
      series_(series_with_bodies(job, scaling)) {}

const char* Snapshots::listed_ending() const {
  return is_refined(job_.flow) ? ".vtm" : ranks_.count() > 1 ? ".pvti" : ".vti";
}

void Snapshots::list(SnapshotSeries& series, std::int64_t step, const char* ending) const {
  const std::size_t folder_of_index = series.name.rfind('/') + 1;
  series.index_rows +=
      fmt::format("    <DataSet timestep=\"{:.12g}\" part=\"0\" file=\"{}{}\"/>\n", double(step) * time_step_,
                  xml_text(series.stem(padded_step(step)).substr(folder_of_index)), ending);
  series.index_is_stale = true;
}

void Snapshots::write_indexes() {
  files_.commit();  // No index lists a snapshot before that has its name.
  const Stopwatch writing;
  for (SnapshotSeries& series : series_) {
    if (!std::exchange(series.index_is_stale, false)) continue;
    files_.write_text(
        series.index_name(),
        "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n" +
            series.index_rows + "  </Collection>\n</VTKFile>\n");
  }
  seconds_between_indexes_ = std::max(0.5, 20 * writing.seconds());
  since_indexes_ = {};
}

void Snapshots::write_indexes_if_due() {
  if (since_indexes_.seconds() >= seconds_between_indexes_) write_indexes();
}

void Snapshots::reopen_series(SnapshotSeries& series, const std::vector<std::int64_t>& steps) {
  std::set<std::string> kept;
  for (const std::int64_t step : steps) {
    const std::string stem = (files_.root() / series.stem(padded_step(step))).string();
    const char* found = nullptr;
    for (const char* ending : listed_endings(job_.flow, series))
      if (path_exists(stem + ending)) found = ending;
    if (found == nullptr) continue;
    series.steps.push_back(step);
    list(series, step, found);
    kept.insert(padded_step(step));
  }
  series.index_is_stale = series.index_is_stale || path_exists(files_.root() / series.index_name());
  write_indexes();
  const std::size_t step_at = series.stem("").size();
  for (const char* ending : snapshot_endings(job_.flow, series))
    for (const std::string& name : files_matching(files_.root(), series.stem("*") + ending))
      if (!kept.contains(name.substr(step_at, name.find_first_of("._", step_at) - step_at)))
        files_.remove(name);
}

void Snapshots::reopen(const RunLedger& ledger) {
  if (ranks_.is_first())
    for (const char* ending : snapshot_endings(job_.flow))
      for (const std::string& name : files_matching(files_.root(), std::string(diverged_stem) + ending))
        files_.remove(name);
  for (SnapshotSeries& series : series_) {
    const auto known = ledger.snapshots.find(series.name);
    if (ranks_.is_first())
      reopen_series(series, known == ledger.snapshots.end()
                                ? steps_before(ledger.step, series, job_.flow, files_.root())
                                : known->second);
    ranks_.broadcast(series.steps);
  }
}

std::int64_t Snapshots::next_pause(std::int64_t step) const {
  std::int64_t next = no_step;
  for (const SnapshotSeries& series : series_) next = std::min(next, series.cadence.next_after(step));
  return next;
}

template <class Real>
void Snapshots::submit_levels(Simulation& simulation, const std::string& stem, SnapshotSeries& series,
                              const std::vector<std::string>& fields,
                              const std::function<void()>& add_to_index) {
  if (!series.mesh)
    series.mesh =
        std::make_shared<const LevelMesh>(job_.flow, series.region, series.cutout, buried_cells(simulation));
  const std::int64_t bytes = 2 * series.mesh->cell_count() * bytes_of_fields<Real>(job_.flow, fields);
  writer_.wait_for_room(bytes);
  const auto flow = std::make_shared<MeshFields<Real>>(simulation, *series.mesh, fields, series.filter);
  if (!ranks_.is_first()) return;
  writer_.submit(bytes, [this, stem, add_to_index, flow, mesh = series.mesh, time = simulation.time()] {
    flow->fill_corners(*mesh);
    for (const int halvings : halvings_in(*mesh))
      files_.stage(mesh_file_name(stem, halvings),
                   [&](NewFile& file) { write_mesh_file(file, *mesh, *flow, halvings, time); });
    files_.commit();  // The .vtm must not have its name before the files that it joins.
    files_.stage_text(stem + ".vtm", joined_mesh_text(*mesh, stem));
    if (add_to_index) add_to_index();
  });
}

template <class Real>
void Snapshots::submit(Simulation& simulation, const std::string& stem, SnapshotSeries& series,
                       const std::vector<std::string>& fields, const std::function<void()>& add_to_index) {
  if (simulation.level_count() > 1)
    return submit_levels<Real>(simulation, stem, series, fields, add_to_index);
  const Region& region = series.region;
  const CellBox points = piece_points(region, simulation.shares().at(ranks_.rank()));
  const std::int64_t bytes = volume(points.extents()) * bytes_of_fields<Real>(job_.flow, fields);
  writer_.wait_for_room(bytes);
  const auto piece = std::make_shared<const ImagePiece<Real>>(
      copy_piece<Real>(simulation, region, points, series.filter, fields));
  const FileContent content = [this, piece, time = simulation.time()](NewFile& file) {
    write_image_piece(file, job_.flow.domain, *piece, time);
  };
  if (ranks_.count() == 1)
    return writer_.submit(bytes, [this, stem, content, add_to_index] {
      files_.stage(stem + ".vti", content);
      if (add_to_index) add_to_index();
    });

  // Only the first rank keeps the list. It reserves the pieces' names, and hears later what they hold.
  const auto piece_name = [stem](int rank) { return fmt::format("{}_{}.vti", stem, rank); };
  std::vector<PieceFile> pieces;
  for (int rank = 0; ranks_.is_first() && rank < ranks_.count(); ++rank) {
    const CellBox box = piece_points(region, simulation.shares()[rank]);
    if (volume(box.extents()) == 0) continue;
    pieces.push_back({std::filesystem::path(piece_name(rank)).filename().string(), box});
    files_.reserve(piece_name(rank));
  }
  files_.commit();
  ranks_.barrier();
  const auto stamp = std::make_shared<FileStamp>();
  writer_.submit(bytes, [this, content, stamp, has_points = !piece->solid.empty(),
                         file = files_.root() / piece_name(ranks_.rank())] {
    if (has_points) *stamp = write_atomically(file, content);
    ++written_;
  });
  const auto join =
      [this, stem, piece_name, add_to_index,
       text = joined_image_text(job_.flow.domain, *piece, pieces)](const std::vector<FileStamp>& stamps) {
        for (int rank = 0; rank < std::ssize(stamps); ++rank)
          if (stamps[rank].size >= 0) files_.record(piece_name(rank), stamps[rank]);
        files_.stage_text(stem + ".pvti", text);
        if (add_to_index) add_to_index();
      };
  unpublished_.push_back({stamp, join});
}

void Snapshots::publish() {
  if (unpublished_.empty()) return;
  for (const std::int64_t whole = std::ranges::min(ranks_.each(written_.load())); published_ < whole;
       ++published_) {
    const Unpublished& next = unpublished_.front();
    const std::vector<FileStamp> stamps = ranks_.each(*next.own_piece);
    if (ranks_.is_first()) writer_.submit(0, [join = next.join, stamps] { join(stamps); });
    unpublished_.pop_front();
  }
}

void Snapshots::keep_up() {
  writer_.submit(0, [this] { write_indexes_if_due(); });
}

void Snapshots::drain() {
  writer_.finish();
  publish();
  writer_.finish();
}

void Snapshots::finish() {
  drain();
  write_indexes();
}

void Snapshots::write_moving_bodies(Simulation& simulation) {
  SnapshotSeries& series = series_.back();
  const std::int64_t step = simulation.step();
  if (!series.is_of_bodies() || (!series.steps.empty() && series.steps.back() >= step)) return;
  series.steps.push_back(step);
  if (!ranks_.is_first()) return;
  if (!surfaces_) {
    std::vector<Domain> grids;
    for (const Body& body : job_.flow.bodies)
      grids.push_back(body.moves() ? moving_body_grid(job_.flow, body) : job_.flow.domain);
    surfaces_.emplace(job_.flow, grids);
  }
  writer_.submit(0, [this, &series, &surfaces = *surfaces_, step, states = simulation.body_states(),
                     time = simulation.time()] {
    files_.stage(series.stem(padded_step(step)) + ".vtp",
                 [&](NewFile& file) { surfaces.write(file, states, time); });
    list(series, step, ".vtp");
  });
}

void Snapshots::write(SnapshotSeries& series, Simulation& simulation) {
  write_moving_bodies(simulation);
  if (series.is_of_bodies()) return;
  if (!series.steps.empty() && series.steps.back() == simulation.step()) return;
  series.steps.push_back(simulation.step());
  const std::string stem = series.stem(padded_step(simulation.step()));
  const auto add_to_index = [this, &series, step = simulation.step()] {
    list(series, step, listed_ending());
    write_indexes_if_due();
  };
  if (job_.flow.numerics.precision == "fp64") {
    submit<double>(simulation, stem, series, job_.output.fields, add_to_index);
  } else {
    submit<float>(simulation, stem, series, job_.output.fields, add_to_index);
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
  SnapshotSeries whole{.region = {{{}, job_.flow.domain.cells}}};
  std::string stem = diverged_stem;
  std::vector<std::string> computed = scalar_names(job_.flow);
  computed.insert(computed.end(), {"velocity", "pressure"});
  const auto is_computed = [&](const std::string& name) {
    return name == "solid" || std::ranges::count(computed, name) > 0;
  };
  // Derived and smoothed fields would spread the ruin. And a replay may have stopped short of snapshots that
  // were written before the divergence showed.
  if (!series_.empty() && series_[0].region.extents() == whole.region.extents() &&
      series_[0].cells(job_.flow) == whole.cells(job_.flow) && series_[0].filter == Filter::none &&
      std::ranges::all_of(job_.output.fields, is_computed) &&
      (series_[0].steps.empty() || series_[0].steps.back() < simulation.step())) {
    write(series_[0], simulation);
    stem = series_[0].stem(padded_step(simulation.step()));
  } else {
    submit<float>(simulation, stem, whole, computed, {});
  }
  finish();
  return stem + listed_ending();
}

void Snapshots::save(RunLedger& ledger) {
  drain();
  for (const SnapshotSeries& series : series_) ledger.snapshots[series.name] = series.steps;
}

}  // namespace ostro
