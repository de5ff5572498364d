// The moving bodies of one level: their tables and states on the device, and their part of its step.
#pragma once

#include "backend/motion/motion_kernels.hpp"
#include "solver/motion/free_bodies.hpp"

namespace ostro {

class LevelMotion {
 public:
  /// The case, the level and the kernels must outlive it.
  LevelMotion(const Case& whole, const Level& level, MotionKernels& kernels);

  /// `path(body, time)` gives a prescribed state in SI units. These steps are the level's own.
  void prepare_batch(int steps, const std::function<BodyState(int, double)>& path);
  /// Collective if a body is free.
  void drive_fluid(const PassInBatch& pass) const;
  /// Collective. Fetches the batch's loads and free states, and makes its end the present.
  void finish_batch(int steps);

  /// These two are of the last batch, in lattice units. Row 0 has the state at its start.
  [[nodiscard]] const BodyState& state(int row, std::size_t shape) const {
    return batch_[index(row) + shape];
  }
  [[nodiscard]] const LoadSum& load(int row, std::size_t shape) const { return loads_[index(row) + shape]; }

  [[nodiscard]] BodyFrame frame() const {
    return {shapes_on_device_.data(), states_.data(), count(), period_};
  }
  [[nodiscard]] BodyFrame host_frame() const {
    return {shapes_on_host_.data(), present_.data(), count(), period_};
  }
  [[nodiscard]] std::span<const LevelShape> shapes() const { return shapes_; }
  [[nodiscard]] const Level& level() const { return level_; }

  /// A checkpoint holds these two.
  [[nodiscard]] const std::vector<BodyState>& present() const { return present_; }
  [[nodiscard]] std::vector<double> memory() const { return free_ ? free_->memory() : std::vector<double>(); }
  void restart(std::span<const BodyState> present, std::span<const double> memory);

 private:
  struct BlockArrays {
    DeviceArray<std::uint32_t> closed;
    DeviceArray<SkinCell> skin;
    Int3 tile_counts;
    DeviceArray<int> owners;
    DeviceArray<std::uint32_t> list;
  };

  [[nodiscard]] int count() const { return int(shapes_.size()); }
  [[nodiscard]] std::size_t index(int row) const { return row * shapes_.size(); }
  void upload_shapes();
  void allocate_blocks();
  [[nodiscard]] MotionJob job_for(std::size_t block, const PassInBatch& pass, LoadSum* loads) const;
  void sum_over_ranks(LoadSum* loads) const;

  const Case& whole_;
  const Level& level_;
  MotionKernels& kernels_;
  std::vector<LevelShape> shapes_;
  Vec3 period_;
  std::vector<DeviceArray<std::byte>> tables_;
  std::vector<MovingShape> shapes_on_host_;
  DeviceArray<MovingShape> shapes_on_device_;
  DeviceArray<BodyPoint> points_;
  int markers_ = 0;
  std::vector<BlockArrays> blocks_;
  std::optional<FreeBodies> free_;

  /// These have a row for each step of a batch.
  DeviceArray<BodyState> states_;
  DeviceArray<LoadSum> actual_, predicted_;
  DeviceArray<std::uint32_t> listed_tiles_;
  std::vector<BodyState> present_, batch_;
  std::vector<LoadSum> loads_;
};

}  // namespace ostro
