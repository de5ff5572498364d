#include "solver/measure/scalar_averages.hpp"

#include <algorithm>

namespace ostro {
namespace {

/// Adds the planes that AddScalarSample needs among moving bodies.
FieldSource with_sample_counts(FieldSource scalar, const FlowReader& reader, const TimeAverages& of_flow) {
  if (!reader.has_motion()) return scalar;
  const FieldSource counts = reader.with_moving_bodies(of_flow.source({AveragePlane::samples}));
  return {[read = std::move(scalar.read), counts](const Patch& to, const CellBox& cells) {
            read(to, cells);
            counts.read(to.from_plane(2), cells);
          },
          4};
}

}  // namespace

void ScalarAverages::allocate() {
  const std::size_t count = scalar_names(levels_.flow()).size();
  while (means_.size() < count) means_.emplace_back(levels_.coarsest().device(), mesh_.places);
}

void ScalarAverages::clear() {
  if (!means_.empty()) levels_.coarsest().device().wait();
  means_.clear();
  samples_ = blank_temperature_ = 0;
}

FieldSource ScalarAverages::source(int level, int scalar) const {
  return cells_.source(level, scalar, samples_ > 0 ? means_[scalar].data() : nullptr);
}

void ScalarAverages::add_sample(const std::function<const double*(int scalar)>& center_values,
                                double blank_temperature, const std::deque<TimeAverages>& of_flow) {
  allocate();
  const double weight = 1 / ++samples_;
  blank_temperature_ += weight * (blank_temperature - blank_temperature_);
  for (int scalar = 0; scalar < std::ssize(means_); ++scalar) {
    const double* values = center_values(scalar);
    for (int level = 0; level < levels_.size(); ++level) {
      FlowReader& reader = readers_[level];
      const auto add_piece = [&](const Patch& piece, const CellBox&) {
        reader.grid().kernels->for_each(
            piece.box,
            AddScalarSample{piece, mesh_.boxes[level], means_[scalar].data(), weight, reader.has_motion()});
      };
      reader.pieces().for_each_piece(
          with_sample_counts(cells_.present(level, scalar, values), reader, of_flow[level]),
          {levels_[level].share()}, 0, add_piece);
    }
  }
}

void ScalarAverages::for_each_slab_of(int level, int scalar, const CellBox& cells,
                                      const SlabVisitor& visit) const {
  const PaddedBox& box = mesh_.boxes[level];
  std::vector<double> means;
  for_each_slab(cells, 1 << 19, [&](const CellBox& slab) {
    const Place first = box.place_of(slab.begin);
    means.resize(box.place_of(slab.end - Int3{1, 1, 1}) + 1 - first);
    levels_[level].device().download(means.data(), means_[scalar].data() + first,
                                     means.size() * sizeof(double));
    visit(slab, means);
  });
}

template <class Visit>
void ScalarAverages::for_each_value(int level, int scalar, const CellBox& slab, const Visit& visit) const {
  const PaddedBox& box = mesh_.boxes[level];
  const Place first = box.place_of(slab.begin);
  for_each_cell(slab, [&](Int3 cell) {
    if (const Place place = box.place_of(cell); cells_.has_value(scalar, place)) visit(cell, place - first);
  });
}

std::vector<double> ScalarAverages::over_planes(int scalar, int axis) const {
  std::vector<double> profile(levels_.flow().domain.cells[axis]);
  if (samples_ == 0) return profile;
  const auto for_each_fluid_cell = [&](const auto& visit) {
    for (int level = 0; level < levels_.size(); ++level) {
      const LevelPlan& plan = levels_[level].plan();
      for_each_slab_of(level, scalar, levels_[level].share(),
                       [&](const CellBox& slab, std::span<double> means) {
                         for_each_value(level, scalar, slab, [&](Int3 cell, std::size_t entry) {
                           if (cells_.is_fluid(mesh_.boxes[level].place_of(cell)))
                             visit(std::size_t((plan.first[axis] + cell[axis]) >> plan.halvings),
                                   plan.cell_share(), means[entry]);
                         });
                       });
    }
  };
  // An exact sum has a limited range, so the values count in units of the largest.
  Ranks& ranks = levels_.coarsest().ranks();
  double largest = 0;
  for_each_fluid_cell([&](std::size_t, double, double mean) { largest = std::max(largest, std::abs(mean)); });
  largest = std::ranges::max(ranks.each(largest));
  if (largest == 0) largest = 1;
  std::vector<ExactSum> own(2 * profile.size()), sums(own.size());
  for_each_fluid_cell([&](std::size_t plane, double size, double mean) {
    own[2 * plane].add(size);
    own[2 * plane + 1].add(size * mean / largest);
  });
  const std::vector<ExactSum> all = ranks.gather_on_all<ExactSum>(own);
  for (std::size_t k = 0; k < all.size(); ++k) sums[k % sums.size()].add(all[k]);
  for (std::size_t plane = 0; plane < profile.size(); ++plane) {
    const double size = sums[2 * plane].value();
    profile[plane] = size > 0 ? largest * (sums[2 * plane + 1].value() / size) : NAN;
  }
  return profile;
}

void ScalarAverages::save(const ByteWriter& write) const {
  Ranks& ranks = levels_.coarsest().ranks();
  const std::array header{samples_, blank_temperature_};
  if (ranks.is_first()) write(std::as_bytes(std::span(header)));
  for (int scalar = 0; samples_ > 0 && scalar < std::ssize(means_); ++scalar) {
    for (int level = 0; level < levels_.size(); ++level) {
      write_in_order(
          ranks, levels_[level].row_spans(), write, [&](const CellBox& cells, const ByteWriter& out) {
            for_each_slab_of(level, scalar, cells, [&](const CellBox& slab, std::span<double> means) {
              std::vector<double> packed;
              for_each_value(level, scalar, slab,
                             [&](Int3, std::size_t entry) { packed.push_back(means[entry]); });
              if (!packed.empty()) out(std::as_bytes(std::span(packed)));
            });
          });
    }
  }
}

void ScalarAverages::load(const ByteReader& read) {
  Ranks& ranks = levels_.coarsest().ranks();
  std::vector<double> header(2);
  if (ranks.is_first()) read(std::as_writable_bytes(std::span(header)));
  ranks.broadcast(header);
  clear();
  if (!(header[0] > 0)) return;
  allocate();
  for (int scalar = 0; scalar < std::ssize(means_); ++scalar) {
    for (int level = 0; level < levels_.size(); ++level) {
      read_in_order(ranks, levels_[level].row_spans(), read, [&](const CellBox& cells, const ByteReader& in) {
        for_each_slab_of(level, scalar, cells, [&](const CellBox& slab, std::span<double> means) {
          std::vector<double> packed;
          for_each_value(level, scalar, slab, [&](Int3, std::size_t) { packed.push_back(0); });
          if (packed.empty()) return;
          in(std::as_writable_bytes(std::span(packed)));
          auto next = packed.begin();
          for_each_value(level, scalar, slab, [&](Int3, std::size_t entry) { means[entry] = *next++; });
          levels_[level].device().upload(means_[scalar].data() + mesh_.boxes[level].place_of(slab.begin),
                                         means.data(), means.size_bytes());
        });
      });
    }
  }
  samples_ = header[0];
  blank_temperature_ = header[1];
}

}  // namespace ostro
