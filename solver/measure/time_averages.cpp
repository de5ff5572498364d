#include "solver/measure/time_averages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "setup/estimate/hydrostatics.hpp"
#include "solver/level/field_bytes.hpp"
#include "solver/level_places.hpp"

namespace ostro {
namespace {

constexpr std::int64_t averages_version = 1;

CellBox owned_among(const FieldView& block, const CellBox& cells) {
  return common_cells(moved_by(block.owned, block.origin), cells);
}

}  // namespace

void TimeAverages::allocate() {
  if (field_ != nullptr) return;
  const Device& device = level_.device();
  const int planes = AveragePlane::count_for(level_.domain().dimensions) + (reader_.has_motion() ? 1 : 0);
  double bytes = 0;
  for (const Block& block : level_.blocks()) bytes += double(sizeof(double) * planes * block.stride());
  if (bytes > 0.97 * double(device.free_bytes())) {
    throw Error(
        ExitCode::machine_failure,
        fmt::format("time averages need {:.1f} GB of memory beside the flow's, and {} has {:.1f} GB free; "
                    "use fewer cells, or ask for no mean fields and no profiles",
                    bytes / 1e9, device.name(), double(device.free_bytes()) / 1e9));
  }
  field_ = &level_.add_field({.name = "time_averages", .unit = "lattice units", .components = planes});
}

void TimeAverages::clear() {
  if (field_ != nullptr) level_.remove_field(*field_);
  field_ = nullptr;
  samples_ = 0;
}

std::vector<BlockAverages> TimeAverages::blocks() const {
  std::vector<BlockAverages> blocks(level_.blocks().size());
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    blocks[block].block = level_.view(block);
    if (field_ == nullptr) continue;
    blocks[block].values = field_->doubles(block, 0);
    blocks[block].planes = AveragePlane::count_for(level_.domain().dimensions);
    blocks[block].counts_samples = reader_.has_motion();
  }
  return blocks;
}

FieldSource TimeAverages::source(const std::vector<int>& planes) const { return source_of(blocks(), planes); }

FieldSource TimeAverages::walls() const {
  std::vector<BlockAverages> all = blocks();
  for (BlockAverages& own : all) own.counts_samples = false;
  return source_of(std::move(all), {});
}

FieldSource TimeAverages::source_of(std::vector<BlockAverages> all, const std::vector<int>& planes) const {
  return {[this, planes, all = std::move(all)](const Patch& to, const CellBox& cells) {
            for (const BlockAverages& own : all) {
              ReadAverages task{own, to, double(samples_), int(planes.size())};
              std::ranges::copy(planes, task.chosen);
              reader_.grid().kernels->for_each(owned_among(own.block, cells), task);
            }
          },
          1 + int(planes.size())};
}

void TimeAverages::add_sample() {
  allocate();
  const double weight = 1 / double(++samples_);
  const std::vector<BlockAverages> all = blocks();
  reader_.pieces().for_each_piece(
      reader_.with_moving_bodies(reader_.flow()), {level_.share()}, 0,
      [&](const Patch& piece, const CellBox&) {
        for (const BlockAverages& own : all)
          reader_.grid().kernels->for_each(owned_among(own.block, piece.box), AddSample{piece, own, weight});
      });
}

/// Gives, for each plane across the axis, this rank's number of active fluid cells and then the sums of their
/// averages.
std::vector<double> TimeAverages::sum_planes(int axis, double mean_weight) {
  constexpr int planes = 1 + AveragePlane::count;
  std::vector<double> sums(std::size_t{planes} * level_.domain().cells[axis]), lines;
  const auto add_piece = [&](const Patch& piece, const CellBox&) {
    const Int3 size = piece.box.extents();
    const int a = (axis + 1) % 3, b = (axis + 2) % 3, along = size[a] > size[b] ? a : b;
    CellBox starts = piece.box;
    starts.end[along] = starts.begin[along] + 1;
    const Patch summed = reader_.pieces().spare().patch(starts, planes);
    reader_.grid().kernels->for_each(starts, SumLines{piece, summed, along, mean_weight});
    lines.resize(planes * summed.plane_size);
    level_.device().download(lines.data(), summed.data, lines.size() * sizeof(double));
    const Patch on_host(lines.data(), starts);
    for_each_cell(starts, [&](Int3 cell) {
      for (int plane = 0; plane < planes; ++plane) sums[planes * cell[axis] + plane] += on_host(plane, cell);
    });
  };
  std::vector<int> all(AveragePlane::count);
  std::iota(all.begin(), all.end(), 0);
  reader_.pieces().for_each_piece(reader_.with_ghost_marks(source(all)), {level_.share()}, 0, add_piece);
  return sums;
}

std::vector<PlaneAverage> TimeAverages::over_planes(int axis) {
  const Domain &domain = level_.domain(), &whole = whole_case(level_.flow()).domain;
  if (axis < 0 || axis >= domain.dimensions)
    throw Error(ExitCode::bad_input, fmt::format("a {}D case has no axis {}", domain.dimensions, axis));
  // Where nothing tells a plane's cells apart, their time means differ by chance, which is fluctuation too.
  bool is_uniform = level_.flow().bodies.empty();
  for (int other = 0; other < domain.dimensions; ++other)
    is_uniform &= other == axis || whole.periodic[other];
  std::vector<double> sums = sum_planes(axis, is_uniform ? double(samples_) : 0);
  const std::vector<double> by_rank = level_.ranks().gather<double>(sums);
  for (std::size_t k = sums.size(); k < by_rank.size(); ++k) sums[k % sums.size()] += by_rank[k];
  level_.ranks().broadcast(sums);

  using Plane = AveragePlane;
  const Units& units = level_.units();
  const double stress = units.velocity() * units.velocity() / double(std::max<std::int64_t>(1, samples_));
  std::vector<PlaneAverage> profile(domain.cells[axis]);
  for (int index = 0; index < domain.cells[axis]; ++index) {
    const double* sum = &sums[std::size_t{1 + Plane::count} * index];
    const auto mean = [&](int plane) { return sum[1 + plane] / sum[0]; };
    PlaneAverage& average =
        profile[index] = {domain.center_of(index * axis_step(axis))[axis], std::int64_t(sum[0])};
    if (average.fluid_cells == 0 || samples_ == 0) continue;
    Vec3 center = center_of_face(whole, 2 * axis);
    center[axis] = average.position;
    const auto [u, v, w] = average.velocity =
        units.velocity() * Vec3{mean(Plane::u), mean(Plane::v), mean(Plane::w)};
    average.pressure = units.pressure_of(mean(Plane::density), center);
    const std::array planes{Plane::uu, Plane::vv, Plane::ww, Plane::uv, Plane::vw, Plane::uw};
    const std::array products{u * u, v * v, w * w, u * v, v * w, u * w};
    for (int k = 0; k < 6; ++k) {
      const double value = stress * mean(planes[k]) - (is_uniform ? products[k] : 0);
      average.reynolds_stress[k] = k < 3 ? std::max(value, 0.0) : value;
    }
  }
  return profile;
}

std::vector<PlaneAverage> average_over_planes(std::deque<TimeAverages>& levels, int axis) {
  std::vector<PlaneAverage> profile = levels.front().over_planes(axis);
  std::vector<double> volumes(profile.size());
  std::ranges::transform(profile, volumes.begin(), &PlaneAverage::fluid_cells);
  for (auto level = levels.begin() + 1; level != levels.end(); ++level) {
    const LevelPlan& plan = level->plan();
    int index = plan.first[axis];
    for (const PlaneAverage& fine : level->over_planes(axis)) {
      const int coarse = index++ >> plan.halvings;
      if (fine.fluid_cells == 0) continue;
      const double added = double(fine.fluid_cells) * plan.cell_share();
      volumes[coarse] += added;
      const auto blend = [share = added / volumes[coarse]](auto& mean, auto value) {
        mean += share * (value - mean);
      };
      PlaneAverage& average = profile[coarse];
      average.fluid_cells = std::int64_t(std::ceil(volumes[coarse]));
      blend(average.velocity, fine.velocity);
      blend(average.pressure, fine.pressure);
      for (int k = 0; k < 6; ++k) blend(average.reynolds_stress[k], fine.reynolds_stress[k]);
    }
  }
  return profile;
}

void TimeAverages::save(const ByteWriter& write) const {
  const std::array header{averages_version, samples_};
  if (level_.ranks().is_first()) write(std::as_bytes(std::span(header)));
  if (samples_ > 0) save_field(level_, *field_, write);
}

void TimeAverages::load(const ByteReader& read) {
  Ranks& ranks = level_.ranks();
  std::vector<std::int64_t> header(2);
  if (ranks.is_first()) read(std::as_writable_bytes(std::span(header)));
  ranks.broadcast(header);
  if (header[0] != averages_version || header[1] < 0)
    throw Error(ExitCode::bad_input, "the saved time averages are damaged, or from a newer version of Ostro");
  clear();
  if (header[1] == 0) return;

  allocate();
  try {
    load_field(level_, *field_, read);
  } catch (...) {
    clear();
    throw;
  }
  samples_ = header[1];
}

}  // namespace ostro
