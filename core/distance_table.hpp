// The signed distance from a body's surface, in its own frame and in cells. It is negative in the solid.
//
// Spheres, cylinders and boxes have formulas. Other shapes are tabulated in cubic bricks. The array starts
// with one word for each brick, whose two lowest bits are its level. At level 0 the other bits hold the one
// value of the whole brick. At a higher level they tell where its samples start, which cut each side into
// 2^level parts.
#pragma once

#include "core/portable.hpp"
#include "core/vector.hpp"

namespace ostro {

/// It does not own its memory. geometry/moving/distance_field.hpp makes it.
struct DistanceTable {
  using Point = Triple<float>;
  enum class Form : std::uint8_t { sphere, cylinder, box, bricks };

  /// From `outer_band` outside to `inner_band` inside, a distance is right to a few hundredths of a cell.
  /// Bricks round off its kinks by up to a quarter of a cell, so a plate thinner than half a cell may have no
  /// negative values. Farther off it has the right sign, lies past the band, and is no larger than the true
  /// one.
  static constexpr float outer_band = 4, inner_band = 6;
  static constexpr float sample_unit = 1.0F / 1024;

  const void* data = nullptr;  ///< The one array of the table. Only bricks have one.
  /// The solid lies within this ball, unless the fluid is inside the shape. Of a shape without ends, the ball
  /// holds the part in the domain.
  Point ball_center;
  float ball_radius = 0;
  bool is_complement = false;

  Form form = Form::sphere;
  Point origin;     ///< The centre of a cylinder or a box, or the low corner of the bricks.
  Point half_size;  ///< A cylinder has its radius in x and half its length in y.
  Point axis;       ///< A cylinder's axis, of unit length.
  Point period;     ///< The bricks repeat along each axis for which this is not 0.
  Int3 bricks;      ///< Their number along z is 1 in 2D, where they are squares.
  float bricks_per_cell = 0;
  bool is_planar = false;

  /// Both back ends give the same bits. In 2D the point's z is 0.
  OSTRO_INLINE float operator()(Point own) const { return read(own).distance; }

  /// The direction in which the distance rises. It has unit length, or is zero on a ridge or past the bands.
  [[nodiscard]] OSTRO_INLINE Point normal(Point own) const { return direction_of(read(own).slope); }

 private:
  struct Value {
    float distance;
    Point slope;  ///< It may have any length. The compiler drops it where only the distance is used.
  };

  static OSTRO_INLINE Point direction_of(Point vector) {
    return 1 / ::sqrtf(dot(vector, vector) + 1e-20F) * vector;
  }
  static OSTRO_INLINE float sign_of(float value) { return value < 0 ? -1.0F : 1.0F; }

  [[nodiscard]] OSTRO_INLINE Value read(Point own) const {
    if (form == Form::bricks) return read_bricks(own - origin);
    const Value value = read_formula(own);
    return is_complement ? Value{-value.distance, -value.slope} : value;
  }

  [[nodiscard]] OSTRO_INLINE Value read_formula(Point own) const {
    if (form == Form::sphere) {
      const Point arm = own - ball_center;
      return {::sqrtf(dot(arm, arm)) - ball_radius, arm};
    }
    const Point arm = own - origin;
    if (form == Form::box) {
      const Point signs{sign_of(arm.x), sign_of(arm.y), sign_of(arm.z)};
      const Value value = from_corner(Point{signs.x * arm.x, signs.y * arm.y, signs.z * arm.z} - half_size);
      return {value.distance, {signs.x * value.slope.x, signs.y * value.slope.y, signs.z * value.slope.z}};
    }
    const float height = dot(arm, axis), side = sign_of(height);
    const Point across = arm - height * axis;
    const Value value =
        from_corner({::sqrtf(dot(across, across)) - half_size.x, side * height - half_size.y, -1e9F});
    return {value.distance, value.slope.x * direction_of(across) + side * value.slope.y * axis};
  }

  /// The distance from the octant in which no coordinate is positive.
  static OSTRO_INLINE Value from_corner(Point point) {
    const float most = larger(point.x, larger(point.y, point.z));
    if (most <= 0) return {most, {float(point.x == most), float(point.y == most), float(point.z == most)}};
    const Point beyond{larger(point.x, 0.0F), larger(point.y, 0.0F), larger(point.z, 0.0F)};
    return {::sqrtf(dot(beyond, beyond)), beyond};
  }

  /// A point outside the bricks reads the nearest point in them.
  [[nodiscard]] OSTRO_INLINE Value read_bricks(Point point) const {
    Int3 brick;
    unroll<3>([&]<int along>() OSTRO_LAMBDA {
      if (period[along] > 0) point[along] -= period[along] * ::floorf(point[along] / period[along]);
      const float place = smaller(larger(0.0F, point[along] * bricks_per_cell), float(bricks[along]));
      brick[along] = smaller(int(place), bricks[along] - 1);
      point[along] = place - float(brick[along]);
    });
    const auto* words = static_cast<const std::int32_t*>(data);
    const std::int32_t word = words[(brick.z * bricks.y + brick.y) * bricks.x + brick.x];
    if ((word & 3) == 0) return {sample_unit * float(word >> 2), {}};

    const int parts = 1 << (word & 3), row = parts + 1, plane = is_planar ? 0 : row * row;
    point = float(parts) * point;
    const Int3 low{smaller(int(point.x), parts - 1), smaller(int(point.y), parts - 1),
                   smaller(int(point.z), parts - 1)};
    const Point share = point - Point{float(low.x), float(low.y), float(low.z)};
    const std::int16_t* first =
        static_cast<const std::int16_t*>(data) + (word >> 2) + (low.z * plane + low.y * row + low.x);
    const auto along_x = [&](int offset) OSTRO_LAMBDA {
      const auto rise = float(first[offset + 1] - first[offset]);
      return Value{float(first[offset]) + share.x * rise, {rise, 0, 0}};
    };
    const Value value = blend<2>(blend<1>(along_x(0), along_x(row), share.y),
                                 blend<1>(along_x(plane), along_x(plane + row), share.y), share.z);
    return {sample_unit * value.distance, value.slope};
  }

  template <int along>
  static OSTRO_INLINE Value blend(const Value& low, const Value& high, float share) {
    const float rise = high.distance - low.distance;
    Value value{low.distance + share * rise, low.slope + share * (high.slope - low.slope)};
    value.slope[along] = rise;
    return value;
  }
};

}  // namespace ostro
