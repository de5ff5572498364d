// The moving bodies of one level at one step, as kernels see them, in that level's cells and steps. A cell's
// centre has whole coordinates. Pointers are to the device's memory.
#pragma once

#include "core/distance_table.hpp"
#include "core/pose.hpp"

namespace ostro {

/// What does not change as a body moves.
struct MovingShape {
  DistanceTable distance;
  int body = 0;  ///< Its number in Case::bodies.
  bool is_free = false;
  bool is_light = false;  ///< See core_share in boundary/immersed_wall.hpp.
};

/// How a point lies to one body.
struct NearBody {
  static constexpr float far = 1e9F;

  int index = -1;        ///< In the frame; -1 if no body is near.
  float distance = far;  ///< As in DistanceTable.
  Vec3 arm;              ///< From the pivot to the point, or to its periodic image.

  /// The part of a cell round the point that the body fills.
  [[nodiscard]] OSTRO_INLINE float solid_share() const {
    return smaller(larger(0.5F - distance, 0.0F), 1.0F);
  }
};

OSTRO_INLINE Triple<float> narrowed(Vec3 a) { return {float(a.x), float(a.y), float(a.z)}; }
OSTRO_INLINE Vec3 widened(Triple<float> a) { return {a.x, a.y, a.z}; }

struct BodyFrame {
  const MovingShape* shapes = nullptr;
  const BodyState* states = nullptr;
  int count = 0;
  Vec3 period;  ///< The whole domain's length along each periodic axis, and 0 along the others.

  /// The states of a batch's steps follow each other.
  [[nodiscard]] OSTRO_INLINE BodyFrame after(int steps) const {
    return {shapes, states + std::int64_t{steps} * count, count, period};
  }

  /// The shortest of the periodic images of a vector.
  [[nodiscard]] OSTRO_INLINE Vec3 shortest(Vec3 vector) const {
    unroll<3>([&]<int axis>() OSTRO_LAMBDA {
      if (period[axis] > 0) vector[axis] -= period[axis] * ::rint(vector[axis] / period[axis]);
    });
    return vector;
  }

  /// A body that is surely farther off than `reach` is not looked up.
  [[nodiscard]] OSTRO_INLINE NearBody measure(int index, Vec3 point,
                                              float reach = DistanceTable::outer_band) const {
    const DistanceTable& table = shapes[index].distance;
    const BodyState& state = states[index];
    const Vec3 to_ball = state.rotation(widened(table.ball_center));
    const Vec3 from_ball = shortest(point - state.position - to_ball), arm = from_ball + to_ball;
    const double most = table.ball_radius + reach;
    if (!table.is_complement && dot(from_ball, from_ball) > most * most) return {};
    return {index, table(narrowed(state.rotation.inverse()(arm))), arm};
  }

  [[nodiscard]] OSTRO_INLINE NearBody nearest(Vec3 point, float reach = DistanceTable::outer_band) const {
    NearBody best;
    for (int index = 0; index < count; ++index) {
      if (const NearBody near = measure(index, point, reach); near.distance < best.distance) best = near;
    }
    return best;
  }

  /// These two are of the body's material at the point, and need a body to be near.
  [[nodiscard]] OSTRO_INLINE Vec3 velocity(const NearBody& near) const {
    return states[near.index].velocity_at(near.arm);
  }
  [[nodiscard]] OSTRO_INLINE Vec3 normal(const NearBody& near) const {
    const Rotation& rotation = states[near.index].rotation;
    return rotation(widened(shapes[near.index].distance.normal(narrowed(rotation.inverse()(near.arm)))));
  }
};

/// A force and its torque about the pivot, in fixed point, so that the order of its terms does not matter.
struct LoadSum {
  using Count = unsigned long long;
  static constexpr int size = 6;
  static constexpr double force_counts = 0x1p42, torque_counts = 0x1p36;

  Count counts[size] = {};

  OSTRO_INLINE void add(Vec3 arm, Vec3 added) {
    const Vec3 turning = cross(arm, added);
    unroll<3>([&]<int axis>() OSTRO_LAMBDA {
      counts[axis] += counted(added[axis] * force_counts);
      counts[3 + axis] += counted(turning[axis] * torque_counts);
    });
  }
  [[nodiscard]] OSTRO_INLINE Vec3 force() const { return part(0) / force_counts; }
  [[nodiscard]] OSTRO_INLINE Vec3 torque() const { return part(3) / torque_counts; }

 private:
  /// A term that is not finite must give the same bits everywhere.
  static OSTRO_INLINE Count counted(double term) {
    return term > -0x1p60 && term < 0x1p60 ? Count(::llrint(term)) : 0;
  }
  [[nodiscard]] OSTRO_INLINE Vec3 part(int first) const {
    using Signed = long long;
    return {double(Signed(counts[first])), double(Signed(counts[first + 1])),
            double(Signed(counts[first + 2]))};
  }
};

}  // namespace ostro
