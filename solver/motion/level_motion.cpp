#include "solver/motion/level_motion.hpp"

#include "setup/motion/path.hpp"
#include "solver/level_places.hpp"
#include "streaming/cell_sets.hpp"

namespace ostro {
namespace {

/// Adds points two cells apart, so that every cell which the body covers in part lies within the reach of
/// one, in any pose. The cube has `half` cells on each side of its middle.
void add_core_points(const DistanceTable& distance, int dimensions, Triple<float> middle, int half, int shape,
                     std::vector<BodyPoint>& points) {
  const float corner = std::sqrt(float(dimensions)) * float(half);
  if (distance(middle) > corner + 0.6F) return;
  if (half == 1) return points.push_back({middle, 0, shape});
  for_each_cell({{}, {2, 2, dimensions - 1}}, [&](Int3 part) {
    Triple<float> next = middle;
    for (int axis = 0; axis < dimensions; ++axis) next[axis] += (float(part[axis]) - 0.5F) * float(half);
    add_core_points(distance, dimensions, next, half / 2, shape, points);
  });
}

FaceHold hold_of(const Case& whole, const LevelPlan& plan, int number) {
  const Face& face = whole.faces[number];
  const BoundaryKind& kind = face.kind();
  if (!kind.is_impermeable() || !lies_on_domain_face(whole.domain, plan, number)) return FaceHold::nothing;
  return face.is_resting_wall() && !has_wall_model(whole, face) ? FaceHold::all_flow : FaceHold::normal_flow;
}

}  // namespace

LevelMotion::LevelMotion(const Case& whole, const Level& level, MotionKernels& kernels)
    : whole_(whole), level_(level), kernels_(kernels), shapes_(shapes_on_level(whole, level)) {
  if (shapes_.empty()) return;
  for (int axis = 0; axis < whole.domain.dimensions; ++axis)
    period_[axis] = whole.domain.periodic[axis] ? whole.domain.cells[axis] * level.plan().substeps() : 0;
  upload_shapes();
  allocate_blocks();

  Device& device = level.device();
  const int rows = round_up(BatchRows::most_steps, level.plan().substeps());
  states_ = {device, index(rows + 1)};
  actual_ = {device, index(rows)};
  listed_tiles_ = {device, rows * blocks_.size()};
  if (std::ranges::any_of(shapes_on_host_, &MovingShape::is_free)) {
    free_.emplace(whole, level, shapes_);
    predicted_ = {device, index(rows)};
  }
  for (const LevelShape& shape : shapes_)
    present_.push_back(to_lattice(level, state_on_path(whole.bodies[shape.body], 0)));
  states_.upload(present_);
}

void LevelMotion::upload_shapes() {
  Device& device = level_.device();
  std::vector<MovingShape> on_device;
  std::vector<BodyPoint> points;
  for (int number = 0; number < count(); ++number) {
    const LevelShape& shape = shapes_[number];
    const bool is_free = whole_.bodies[shape.body].is_free();
    shapes_on_host_.push_back({shape.distance.table(), shape.body, is_free, shape.is_light});
    on_device.push_back({shape.distance.table(tables_.emplace_back(device, shape.distance.data).data()),
                         shape.body, is_free, shape.is_light});
    // A marker's weight must outlast its rounding.
    for (const SurfacePoint& marker : shape.markers)
      points.push_back({marker.position, std::max(marker.area, 0.01F), number});
  }
  markers_ = int(points.size());
  for (int number = 0; number < count(); ++number) {
    const DistanceTable& distance = shapes_on_host_[number].distance;
    if (distance.is_complement) continue;
    const auto half = int(std::bit_ceil(unsigned(distance.ball_radius) + 2));
    add_core_points(distance, whole_.domain.dimensions, distance.ball_center, half, number, points);
  }
  shapes_on_device_ = {device, on_device};
  points_ = {device, points};
}

// A ghost's values are spoilt during the steps, so only active cells are read or forced.
void LevelMotion::allocate_blocks() {
  Device& device = level_.device();
  const Int3 tile = BodyTiles::extents(whole_.domain.dimensions);
  for (const Block& block : level_.blocks()) {
    BlockArrays& arrays = blocks_.emplace_back();
    CellMask closed = cut_out(level_.vacant(), block.extent().stored);
    if (!level_.plan().is_alone())
      add_cells(closed, complement(cut_out(level_.plan().active, block.extent().stored)));
    if (closed.count() > 0) arrays.closed = {device, closed.words()};
    arrays.skin = {device, std::size_t(block.stride())};
    for (int axis = 0; axis < 3; ++axis)
      arrays.tile_counts[axis] = divide_up(block.extent().layout.cells[axis], tile[axis]);
    arrays.owners = {device, std::size_t(volume(arrays.tile_counts))};
    arrays.list = {device, arrays.owners.size()};
  }
}

void LevelMotion::prepare_batch(int steps, const std::function<BodyState(int, double)>& path) {
  if (shapes_.empty()) return;
  batch_ = present_;
  for (int row = 1; row <= steps; ++row) {
    const double time = double(level_.step() + row) * level_.units().time_step;
    for (const MovingShape& shape : shapes_on_host_)
      batch_.push_back(shape.is_free ? BodyState{} : to_lattice(level_, path(shape.body, time)));
  }
  states_.upload(batch_);
  Device& device = level_.device();
  device.zero(actual_.data(), index(steps) * sizeof(LoadSum));
  if (free_) device.zero(predicted_.data(), index(steps) * sizeof(LoadSum));
  if (!blocks_.empty()) device.zero(listed_tiles_.data(), steps * blocks_.size() * sizeof(std::uint32_t));
}

MotionJob LevelMotion::job_for(std::size_t block, const PassInBatch& pass, LoadSum* loads) const {
  const BlockArrays& arrays = blocks_[block];
  MotionJob job{.sweep = level_.pass_over(block, {}, pass.source, pass.row),
                .owned = level_.blocks()[block].view().owned,
                .closed = arrays.closed.data(),
                .level_cells = level_.domain().cells,
                .level_periodic = level_.domain().periodic,
                .bodies = frame().after(pass.row + 1),
                .before = frame().after(pass.row).states,
                .points = points_.data(),
                .markers = markers_,
                .point_count = int(points_.size()),
                .has_complement = std::ranges::any_of(
                    shapes_on_host_, [](const MovingShape& shape) { return shape.distance.is_complement; }),
                .core_viscosity = float(std::max((level_.scaling().tau - 0.5) / 3, least_core_viscosity)),
                .skin = arrays.skin.data(),
                .tiles = {arrays.tile_counts, arrays.owners.data(), arrays.list.data(),
                          listed_tiles_.data() + pass.row * blocks_.size() + block},
                .loads = loads};
  if (std::ranges::all_of(shapes_on_host_, &MovingShape::is_free)) return job;
  for (int face = 0; face < 2 * whole_.domain.dimensions; ++face)
    job.faces[face] = hold_of(whole_, level_.plan(), face);
  return job;
}

void LevelMotion::drive_fluid(const PassInBatch& pass) const {
  if (shapes_.empty()) return;
  const auto on_blocks = [&](void (MotionKernels::*kernel)(const MotionJob&), LoadSum* loads) {
    for (std::size_t block = 0; block < blocks_.size(); ++block)
      (kernels_.*kernel)(job_for(block, pass, loads));
  };
  LoadSum* actual = actual_.data() + index(pass.row);
  LoadSum* predicted = free_ ? predicted_.data() + index(pass.row) : nullptr;
  const MotionStep step{frame().after(pass.row), states_.data() + index(pass.row + 1), predicted, actual,
                        level_.rows().from(pass.row).force};

  if (free_) free_->move(step);
  on_blocks(&MotionKernels::weigh, nullptr);
  if (free_) {
    on_blocks(&MotionKernels::predict, predicted);
    sum_over_ranks(predicted);
    free_->accelerate(step);
  }
  on_blocks(&MotionKernels::pull, actual);
  on_blocks(&MotionKernels::apply, actual);
  if (free_) {
    sum_over_ranks(actual);
    free_->settle(step);
  }
}

void LevelMotion::sum_over_ranks(LoadSum* loads) const {
  if (level_.ranks().count() == 1) return;
  std::vector<std::uint64_t> counts(shapes_.size() * LoadSum::size);
  level_.device().download(counts.data(), loads, shapes_.size() * sizeof(LoadSum));
  level_.ranks().sum(counts);
  level_.device().upload(loads, counts.data(), shapes_.size() * sizeof(LoadSum));
}

void LevelMotion::finish_batch(int steps) {
  if (shapes_.empty()) return;
  loads_.resize(index(steps));
  actual_.download(loads_);
  if (free_) {
    states_.download(batch_);
  } else {
    level_.ranks().sum({reinterpret_cast<std::uint64_t*>(loads_.data()), loads_.size() * LoadSum::size});
  }
  std::copy(batch_.end() - count(), batch_.end(), present_.begin());
  states_.upload(present_);
}

void LevelMotion::restart(std::span<const BodyState> present, std::span<const double> memory) {
  std::ranges::copy(present, present_.begin());
  states_.upload(present_);
  if (free_) free_->set_memory(memory);
}

}  // namespace ostro
