#include "solver/measure/scalar_sums.hpp"

#include <algorithm>
#include <tuple>

#include "setup/estimate/periodic_flow.hpp"

namespace ostro {
namespace {

struct PlacedVolumes {
  Filling filling = filled_with_fluid;
  int level = 0;
  Int3 cell;
  VolumeRun run;

  [[nodiscard]] auto line() const { return std::tuple(filling, level, cell.z, cell.y); }
};

/// This rank's volumes, line by line.
std::vector<PlacedVolumes> volumes_in_lines(const TransportMesh& mesh) {
  std::vector<PlacedVolumes> all;
  const auto add_whole_cell = [&](Filling filling, int level, Int3 cell) {
    const PaddedBox& box = mesh.boxes[level];
    if (!all.empty() && all.back().filling == filling && all.back().level == level &&
        all.back().cell + Int3{all.back().run.length, 0, 0} == cell) {
      ++all.back().run.length;
    } else {
      all.push_back({filling, level, cell, {box.place_of(cell), 1, std::pow(box.size, mesh.dimensions)}});
    }
  };
  for (int level = 0; level < std::ssize(mesh.boxes); ++level) {
    const PaddedBox& box = mesh.boxes[level];
    for_each_cell(box.owned, [&](Int3 cell) {
      if (mesh.roles[box.place_of(cell)] == PlaceRole::plain_fluid)
        add_whole_cell(filled_with_fluid, level, cell);
    });
  }
  for (const TransportMesh::PlainSolid& solid : mesh.plain_solids)
    add_whole_cell(solid.body, solid.level,
                   cell_at_place(mesh.boxes[solid.level], solid.place).value_or(Int3{}));
  for (const MeshNode& node : std::span(mesh.nodes).first(mesh.own_nodes))
    all.push_back({node.filling, node.level, node.cell, {node.place, 1, node.volume}});
  std::ranges::sort(
      all, {}, [](const PlacedVolumes& one) { return std::tuple(one.line(), one.cell.x, one.run.first); });
  return all;
}

struct FillingExtremes {
  double least = HUGE_VAL, most = -HUGE_VAL;
  Int3 row_of_most;
  Place place_of_most = 0;
  Vec3 position_of_most;
  bool is_finite = true;

  void add(const FillingExtremes& other) {
    const double lower = std::min(least, other.least);
    const bool both_finite = is_finite && other.is_finite;
    if (other.most > most || (other.most == most && comes_before(other.row_of_most, row_of_most)))
      *this = other;
    least = lower;
    is_finite = both_finite;
  }
  /// The sums count from the middle of the range and in units of it, so that no size of value is lost.
  [[nodiscard]] double middle() const { return least + (most - least) / 2; }
  [[nodiscard]] double width() const { return most > least ? most - least : 1; }
};

struct FillingSums {
  ExactSum volume, values, squares, flow, carried;

  void add(const FillingSums& other) {
    volume.add(other.volume);
    values.add(other.values);
    squares.add(other.squares);
    flow.add(other.flow);
    carried.add(other.carried);
  }

  void add_line(double size, const VolumeLineSums& line, const FillingExtremes& range) {
    const double width = range.width(), base = (line.base - range.middle()) / width;
    volume.add(size);
    values.add(line.values / width + size * base);
    squares.add(line.squares / width / width + base * (2 * line.values / width + size * base));
    flow.add(line.flow);
    carried.add(line.carried / width + line.flow * base);
  }
};

template <class Sums>
void add_over_ranks(Ranks& ranks, std::vector<Sums>& own) {
  const std::vector<Sums> all = ranks.gather_on_all<Sums>(own);
  std::ranges::fill(own, Sums{});
  for (std::size_t k = 0; k < all.size(); ++k) own[k % own.size()].add(all[k]);
}

ScalarSpread spread_of(const FillingExtremes& range, const FillingSums& sums, double cell_volume) {
  const double size = sums.volume.value(), width = range.width();
  if (size == 0) return {};
  const double mean = range.is_finite ? sums.values.value() / size : NAN;
  const double variance = sums.squares.value() / size - mean * mean;
  constexpr double least_lattice_speed = 1e-7;
  const bool flows = range.is_finite && std::abs(sums.flow.value()) > least_lattice_speed * size;
  return {.volume = size * cell_volume,
          .mean = range.middle() + width * mean,
          .variance = variance < 0 ? 0 : width * width * variance,
          .least = range.least,
          .greatest = range.most,
          .place_of_greatest = range.position_of_most,
          .bulk = range.middle() + width * (flows ? sums.carried.value() / sums.flow.value() : mean)};
}

}  // namespace

ScalarSums::ScalarSums(const Hierarchy& levels, FlowReaders& readers, const TransportMesh& mesh,
                       const float* excess)
    : levels_(levels), readers_(readers), mesh_(mesh), excess_(excess) {
  const std::vector<PlacedVolumes> all = volumes_in_lines(mesh);
  std::vector<VolumeRun> runs;
  std::vector<std::uint32_t> first_runs;
  for (std::uint32_t k = 0; k < all.size(); ++k) {
    if (k == 0 || all[k].line() != all[k - 1].line()) {
      lines_.push_back({all[k].filling, {all[k].level, all[k].cell.y, all[k].cell.z}});
      first_runs.push_back(k);
    }
    runs.push_back(all[k].run);
    lines_.back().volume += all[k].run.length * all[k].run.volume;
  }
  first_runs.push_back(std::uint32_t(all.size()));
  Device& device = levels.coarsest().device();
  runs_ = {device, runs};
  first_runs_ = {device, first_runs};
  sums_ = {device, lines_.size()};
  direction_ = periodic_drive(levels.flow()).value_or(PeriodicFlow()).direction;
  if (direction_ != Vec3{}) speeds_ = {device, mesh.places};
}

void ScalarSums::read_speeds() {
  for (int level = 0; direction_ != Vec3{} && level < levels_.size(); ++level) {
    FlowReader& reader = readers_[level];
    reader.pieces().for_each_piece(
        reader.flow(), {levels_[level].share()}, 0, [&](const Patch& piece, const CellBox&) {
          reader.grid().kernels->for_each(piece.box,
                                          PlaceSpeeds{piece, mesh_.boxes[level], direction_, speeds_.data()});
        });
  }
}

ScalarFigures ScalarSums::measure(const double* values, bool with_bodies) {
  const std::size_t fillings = 1 + (with_bodies ? levels_.flow().bodies.size() : 0);
  std::vector<VolumeLineSums> lines(
      std::ranges::lower_bound(lines_, Filling(fillings) - 1, {}, &Line::filling) - lines_.begin());
  readers_.front().grid().kernels->for_each(
      {{}, {int(lines.size()), 1, 1}},
      SumVolumeLines{runs_.data(), first_runs_.data(), values, speeds_.data(), sums_.data(), excess_});
  sums_.download(lines);

  Ranks& ranks = levels_.coarsest().ranks();
  std::vector<FillingExtremes> ranges(fillings);
  for (std::size_t k = 0; k < lines.size(); ++k) {
    const VolumeLineSums& line = lines[k];
    ranges[1 + lines_[k].filling].add(
        {line.least, line.most, lines_[k].row, line.place_of_most, {}, std::isfinite(line.squares)});
  }
  for (FillingExtremes& range : ranges)
    range.position_of_most = centroid_at_place(levels_, mesh_, range.place_of_most);
  add_over_ranks(ranks, ranges);

  std::vector<FillingSums> sums(fillings);
  for (std::size_t k = 0; k < lines.size(); ++k)
    sums[1 + lines_[k].filling].add_line(lines_[k].volume - lines[k].displaced, lines[k],
                                         ranges[1 + lines_[k].filling]);
  add_over_ranks(ranks, sums);

  const double cell_volume = std::pow(finest_spacing(levels_, mesh_), mesh_.dimensions);
  ScalarFigures figures{spread_of(ranges[0], sums[0], cell_volume)};
  for (std::size_t k = 1; k < fillings; ++k)
    figures.bodies.push_back(spread_of(ranges[k], sums[k], cell_volume));
  return figures;
}

}  // namespace ostro
