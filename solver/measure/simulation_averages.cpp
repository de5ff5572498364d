// Time averages.
//
// Saved averages hold, little-endian and without gaps: the version and the number of samples (int64); and
// unless that is zero, each fluid cell's doubles together (by z, y and x), as AveragePlane lists them.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "setup/hydrostatics.hpp"
#include "solver/level/engine.hpp"
#include "solver/measure/analysis.hpp"

namespace ostro {
namespace {

constexpr std::int64_t averages_version = 1, saved_slab_cells = 1 << 16;

void allocate_averages(Analysis& analysis) {
  if (!analysis.averages.empty()) return;
  Device& device = analysis.grid.device;
  const int planes = AveragePlane::count_for(analysis.split.dimensions);
  double bytes = 0;
  for (const FieldView& block : analysis.blocks)
    bytes += double(sizeof(double) * planes * block.populations.stride);
  if (bytes > 0.97 * double(device.free_bytes())) {
    throw Error(
        ExitCode::machine_failure,
        fmt::format("time averages need {:.1f} GB of memory beside the flow's, and {} has {:.1f} GB free; "
                    "use fewer cells, or ask for no mean fields and no profiles",
                    bytes / 1e9, device.name(), double(device.free_bytes()) / 1e9));
  }
  std::vector<DeviceArray<double>> averages;
  averages.reserve(analysis.blocks.size());
  for (const FieldView& block : analysis.blocks)
    averages.emplace_back(device, planes * block.populations.stride);
  analysis.averages = std::move(averages);
}

FieldSource first_averages(const Analysis& analysis, int count) {
  std::vector<int> planes(count);
  std::iota(planes.begin(), planes.end(), 0);
  return analysis.average_source(planes);
}

/// The averages of some of this rank's rows, on the host.
class SavedRows {
 public:
  SavedRows(Analysis& analysis, const CellBox& rows)
      : analysis_(analysis),
        planes_(AveragePlane::count_for(analysis.split.dimensions)),
        patch_(analysis.reader.spare().patch(rows, 1 + planes_)),
        values_((1 + planes_) * patch_.plane_size) {
    first_averages(analysis, planes_).read(patch_, rows);
    analysis.grid.device.download(values_.data(), patch_.data, values_.size() * sizeof(double));
  }

  /// Calls visit(value) in the saved order.
  template <class Visit>
  void for_each_value(const Visit& visit) {
    for (std::int64_t cell = 0; cell < patch_.plane_size; ++cell) {
      if (values_[cell] == solid_mark) continue;
      for (int plane = 1; plane <= planes_; ++plane) visit(values_[plane * patch_.plane_size + cell]);
    }
  }

  void upload() const {
    analysis_.grid.device.upload(patch_.data, values_.data(), values_.size() * sizeof(double));
    for (std::size_t block = 0; block < analysis_.blocks.size(); ++block) {
      analysis_.grid.kernels->for_each(owned_among(analysis_.blocks[block], patch_.box),
                                       WriteAverages{patch_, analysis_.averages_of(block)});
    }
  }

 private:
  Analysis& analysis_;
  int planes_;
  Patch patch_;
  std::vector<double> values_;
};

/// For each plane across the axis, this rank's number of fluid cells and then the sums of their averages.
std::vector<double> sum_planes(Analysis& analysis, int axis, double mean_weight) {
  constexpr int planes = 1 + AveragePlane::count;
  std::vector<double> sums(std::size_t{planes} * analysis.split.cells[axis]), lines;
  const auto add_piece = [&](const Patch& piece, const CellBox&) {
    const Int3 size = piece.box.extents();
    const int a = (axis + 1) % 3, b = (axis + 2) % 3, along = size[a] > size[b] ? a : b;
    CellBox starts = piece.box;
    starts.end[along] = starts.begin[along] + 1;
    const Patch summed = analysis.reader.spare().patch(starts, planes);
    analysis.grid.kernels->for_each(starts, SumLines{piece, summed, along, mean_weight});
    lines.resize(planes * summed.plane_size);
    analysis.grid.device.download(lines.data(), summed.data, lines.size() * sizeof(double));
    const Patch on_host(lines.data(), starts);
    for_each_cell(starts, [&](Int3 cell) {
      for (int plane = 0; plane < planes; ++plane) sums[planes * cell[axis] + plane] += on_host(plane, cell);
    });
  };
  analysis.reader.for_each_piece(first_averages(analysis, AveragePlane::count), {analysis.split.share()}, 0,
                                 add_piece);
  return sums;
}

}  // namespace

void Simulation::add_to_averages() {
  Analysis& analysis = analysis_of(*engine_);
  allocate_averages(analysis);
  const double weight = 1 / double(++analysis.samples);
  analysis.reader.for_each_piece(
      analysis.flow_source(), {engine_->share()}, 0, [&](const Patch& piece, const CellBox&) {
        for (std::size_t block = 0; block < analysis.blocks.size(); ++block) {
          analysis.grid.kernels->for_each(owned_among(analysis.blocks[block], piece.box),
                                          AddSample{piece, analysis.averages_of(block), weight});
        }
      });
}

void Simulation::clear_averages() {
  Analysis& analysis = analysis_of(*engine_);
  analysis.grid.device.wait();
  analysis.averages.clear();
  analysis.samples = 0;
}

std::int64_t Simulation::averaged_samples() const { return analysis_of(*engine_).samples; }

std::vector<PlaneAverage> Simulation::plane_averages(int axis) {
  const Domain& domain = flow().domain;
  if (axis < 0 || axis >= domain.dimensions)
    throw Error(ExitCode::bad_input, fmt::format("a {}D case has no axis {}", domain.dimensions, axis));
  Analysis& analysis = analysis_of(*engine_);
  // Where nothing tells a plane's cells apart, their time means differ by chance, which is fluctuation too.
  bool is_uniform = flow().bodies.empty();
  for (int other = 0; other < domain.dimensions; ++other)
    is_uniform &= other == axis || domain.periodic[other];
  std::vector<double> sums = sum_planes(analysis, axis, is_uniform ? double(analysis.samples) : 0);
  const std::vector<double> by_rank = engine_->ranks().gather<double>(sums);
  for (std::size_t k = sums.size(); k < by_rank.size(); ++k) sums[k % sums.size()] += by_rank[k];
  engine_->ranks().broadcast(sums);

  using Plane = AveragePlane;
  const Units& units = scaling().units;
  const double stress =
      units.velocity() * units.velocity() / double(std::max<std::int64_t>(1, analysis.samples));
  std::vector<PlaneAverage> profile(domain.cells[axis]);
  for (int index = 0; index < domain.cells[axis]; ++index) {
    const double* sum = &sums[std::size_t{1 + Plane::count} * index];
    const auto mean = [&](int plane) { return sum[1 + plane] / sum[0]; };
    PlaneAverage& average =
        profile[index] = {domain.center_of(index * axis_step(axis))[axis], std::int64_t(sum[0])};
    if (average.fluid_cells == 0 || analysis.samples == 0) continue;
    Vec3 center = center_of_face(domain, 2 * axis);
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

void Simulation::save_averages(const std::function<void(std::span<const std::byte>)>& write) {
  Analysis& analysis = analysis_of(*engine_);
  Ranks& ranks = engine_->ranks();
  const std::array header{averages_version, analysis.samples};
  if (ranks.is_first()) write(std::as_bytes(std::span(header)));
  if (analysis.samples == 0) return;
  std::vector<double> values;
  write_in_turn(ranks, engine_->stretches, write, [&](const CellBox& stretch, const ByteWriter& hand_over) {
    for_each_slab(stretch, saved_slab_cells, [&](const CellBox& rows) {
      values.clear();
      SavedRows(analysis, rows).for_each_value([&](double value) { values.push_back(value); });
      hand_over(std::as_bytes(std::span(values)));
    });
  });
}

void Simulation::load_averages(const std::function<void(std::span<std::byte>)>& read) {
  Ranks& ranks = engine_->ranks();
  std::vector<std::int64_t> header(2);
  if (ranks.is_first()) read(std::as_writable_bytes(std::span(header)));
  ranks.broadcast(header);
  if (header[0] != averages_version || header[1] < 0)
    throw Error(ExitCode::bad_input, "the saved time averages are damaged, or from a newer version of Ostro");
  clear_averages();
  if (header[1] == 0) return;

  Analysis& analysis = analysis_of(*engine_);
  allocate_averages(analysis);
  std::vector<double> values;
  try {
    read_in_turn(ranks, engine_->stretches, read, [&](const CellBox& stretch, const ByteReader& fetch) {
      for_each_slab(stretch, saved_slab_cells, [&](const CellBox& rows) {
        SavedRows saved(analysis, rows);
        values.clear();
        saved.for_each_value([&](double) { values.push_back(0); });
        fetch(std::as_writable_bytes(std::span(values)));
        std::size_t next = 0;
        saved.for_each_value([&](double& value) { value = values[next++]; });
        saved.upload();
      });
    });
  } catch (...) {
    clear_averages();
    throw;
  }
  analysis.samples = header[1];
}

}  // namespace ostro
