// Where the points of moving bodies lie in a block, and what they add to its cells and tiles.
#pragma once

#include "backend/motion/motion_kernels.hpp"
#include "backend/transport/loops.hpp"

namespace ostro {

OSTRO_INLINE int exchange_shared(int* word, int value) {
#ifdef __CUDA_ARCH__
  return atomicExch(word, value);
#else
  return __atomic_exchange_n(word, value, __ATOMIC_RELAXED);
#endif
}

OSTRO_INLINE int read_shared(const int* word) {
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile int*>(word);
#else
  return __atomic_load_n(word, __ATOMIC_RELAXED);
#endif
}

template <class Real>
OSTRO_INLINE int nearest_whole(Real value) {
#ifdef __CUDA_ARCH__
  return int(::rint(value));
#else
  return int(std::lrint(value));
#endif
}

OSTRO_INLINE void claim_tile(const BodyTiles& tiles, std::uint32_t tile, int owner) {
  int* word = tiles.owners + tile;
  if (const int seen = read_shared(word); seen == owner || seen == BodyTiles::several_owners) return;
  const int last = exchange_shared(word, owner);
  if (last == BodyTiles::no_owner) {
    tiles.list[take_number(tiles.listed)] = tile;
  } else if (last != owner) {
    exchange_shared(word, BodyTiles::several_owners);
  }
}

/// A value for each of a marker's cells along x. A CPU works on them all at once.
template <class Real>
struct RowValues {
  Real of[marker_width];

  RowValues() = default;
  OSTRO_INLINE explicit RowValues(Real all) : of{all, all, all, all} {}

  /// `value(x)` gives each.
  template <class Value>
  static OSTRO_INLINE RowValues from(const Value& value) {
    RowValues made;
    unroll<marker_width>([&]<int x>() OSTRO_LAMBDA { made.of[x] = value(x); });
    return made;
  }
  friend OSTRO_INLINE RowValues operator+(const RowValues& a, const RowValues& b) {
    return from([&](int x) OSTRO_LAMBDA { return a.of[x] + b.of[x]; });
  }
  friend OSTRO_INLINE RowValues operator-(const RowValues& a, const RowValues& b) {
    return from([&](int x) OSTRO_LAMBDA { return a.of[x] - b.of[x]; });
  }
  friend OSTRO_INLINE RowValues operator*(const RowValues& a, const RowValues& b) {
    return from([&](int x) OSTRO_LAMBDA { return a.of[x] * b.of[x]; });
  }
  [[nodiscard]] OSTRO_INLINE Real sum() const { return (of[0] + of[1]) + (of[2] + of[3]); }
};

/// A cell that holds no flow has no weight, and the place of one that does.
template <class Real>
struct MarkerRow {
  RowValues<Real> phi;
  Place places[marker_width];
  bool is_whole;  ///< Whether the places follow each other.
};

/// The cells of a block round one image of a point.
template <int dimensions>
struct PointCells {
  static constexpr int depth = dimensions == 3 ? marker_width : 1;

  int along[3][marker_width] = {};  ///< By axis. A cell that the block does not hold is -1.
  bool is_owned = true;             ///< Each point's load counts in one block.

  /// Calls visit(row) for each row along x that holds some flow.
  template <class Real, class Visit>
  OSTRO_INLINE void for_each_row(const MotionJob& job, const Real (&phi)[3][marker_width],
                                 const Visit& visit) const {
    const GridLayout& layout = job.sweep.layout;
    const bool is_in_line = along[0][0] >= 0 && along[0][marker_width - 1] == along[0][0] + marker_width - 1;
    for (int z = 0; z < depth; ++z) {
      for (int y = 0; y < marker_width; ++y) {
        if (along[2][z] < 0 || along[1][y] < 0) continue;
        const Real of_row = dimensions == 3 ? phi[2][z] * phi[1][y] : phi[1][y];
        unsigned open = 0;
        unroll<marker_width>([&]<int x>() OSTRO_LAMBDA {
          const Int3 cell{along[0][x], along[1][y], along[2][z]};
          if (cell.x >= 0 && (job.closed == nullptr || !has_cell(job.closed, layout, cell))) open |= 1U << x;
        });
        if (open == 0) continue;
        const auto place_at = [&](int x) OSTRO_LAMBDA {
          return job.sweep.target.place_of(layout, {x, along[1][y], along[2][z]});
        };
        MarkerRow<Real> row;
        row.is_whole = is_in_line && open == (1U << marker_width) - 1;
        int some_x = 0;
        unroll<marker_width>([&]<int x>() OSTRO_LAMBDA {
          const bool is_open = (open >> x & 1U) != 0;
          row.phi.of[x] = is_open ? of_row * phi[0][x] : 0;
          some_x = is_open ? along[0][x] : some_x;
        });
        const Place last = place_at(some_x);
        unroll<marker_width>([&]<int x>() OSTRO_LAMBDA {
          row.places[x] = row.is_whole            ? last - (marker_width - 1 - x)
                          : (open >> x & 1U) != 0 ? place_at(along[0][x])
                                                  : last;
        });
        visit(row);
      }
    }
  }

  OSTRO_INLINE void claim_tiles(const BodyTiles& tiles, int owner) const {
    constexpr int tile_x = BodyTiles::extents(dimensions).x, tile_y = BodyTiles::extents(dimensions).y,
                  tile_z = BodyTiles::extents(dimensions).z;
    const auto starts_tile = [&](int axis, int k, int width) OSTRO_LAMBDA {
      const int* cells = along[axis];
      return cells[k] >= 0 && (k == 0 || cells[k - 1] < 0 || cells[k - 1] / width != cells[k] / width);
    };
    for (int z = 0; z < depth; ++z) {
      for (int y = 0; y < marker_width; ++y) {
        if (!starts_tile(2, z, tile_z) || !starts_tile(1, y, tile_y)) continue;
        const std::uint32_t row =
            (along[2][z] / tile_z * tiles.counts.y + along[1][y] / tile_y) * tiles.counts.x;
        unroll<marker_width>([&]<int x>() OSTRO_LAMBDA {
          if (starts_tile(0, x, tile_x)) claim_tile(tiles, row + along[0][x] / tile_x, owner);
        });
      }
    }
  }
};

/// A point at the step's end. A block with halos across a periodic face may hold it more than once.
template <int dimensions, class Real>
class PlacedPoint {
 public:
  Vec3 arm;
  Real phi[3][marker_width] = {};

  OSTRO_INLINE PlacedPoint(const MotionJob& job, const BodyPoint& point) {
    const BodyState& state = job.bodies.states[point.shape];
    arm = state.rotation(widened(point.position));
    const Vec3 position = state.position + arm;
    unroll<dimensions>([&]<int axis>() OSTRO_LAMBDA {
      // A body that has run away, or whose position is no number, reaches no cell.
      const bool is_near = position[axis] > -0x1p30 && position[axis] < 0x1p30;
      const double whole = is_near ? ::floor(position[axis]) : -0x1p30;
      marker_kernel(Real(position[axis] - whole), phi[axis]);
      const int own = int(whole) - job.sweep.origin[axis], period = int(job.bodies.period[axis]);
      const int cells = job.sweep.layout.cells[axis];
      const bool wraps = job.sweep.layout.periodic[axis];
      first_[axis] = period == 0 ? own : wraps ? modulo(own, period) : modulo(own + 2, period) - 2;
      end_[axis] = first_[axis] < -2 ? first_[axis] : wraps ? cells : cells + 1;
      step_[axis] = period == 0 ? 1 << 30 : period;
    });
  }

  /// Calls visit(cells) for each image that reaches the block.
  template <class Visit>
  OSTRO_INLINE void for_each_image(const MotionJob& job, const Visit& visit) const {
    for (int z = first_.z; z < end_.z; z += step_.z) {
      for (int y = first_.y; y < end_.y; y += step_.y) {
        for (int x = first_.x; x < end_.x; x += step_.x) visit(cells_round(job, {x, y, z}));
      }
    }
  }

 private:
  static OSTRO_INLINE PointCells<dimensions> cells_round(const MotionJob& job, Int3 own) {
    const GridLayout& layout = job.sweep.layout;
    PointCells<dimensions> cells;
    unroll<dimensions>([&]<int axis>() OSTRO_LAMBDA {
      const int size = layout.cells[axis], origin = job.sweep.origin[axis];
      unroll<marker_width>([&]<int k>() OSTRO_LAMBDA {
        const int cell = own[axis] + k - 1;
        cells.along[axis][k] = cell >= 0 && cell < size ? cell
                               : layout.periodic[axis]  ? modulo(cell, size)
                                                        : -1;
      });
      const int nearest = job.level_periodic[axis]
                              ? own[axis]
                              : smaller(larger(own[axis] + origin, 0), job.level_cells[axis] - 1) - origin;
      cells.is_owned = cells.is_owned && nearest >= job.owned.begin[axis] && nearest < job.owned.end[axis];
    });
    return cells;
  }

  Int3 first_, end_{1, 1, 1}, step_{1, 1, 1};
};

/// Its items are the points and then, if a body has the fluid inside it, the tiles.
template <int dimensions>
struct WeighPoint {
  MotionJob job;

  [[nodiscard]] std::int64_t count() const {
    return job.point_count + (job.has_complement ? volume(job.tiles.counts) : 0);
  }

  OSTRO_INLINE void operator()(std::uint32_t item) const {
    if (item >= std::uint32_t(job.point_count)) return find_complement(item - job.point_count);
    const BodyPoint point = job.points[item];
    const PlacedPoint<dimensions, float> placed(job, point);
    placed.for_each_image(job, [&](const PointCells<dimensions>& cells) OSTRO_LAMBDA {
      cells.claim_tiles(job.tiles, point.shape + 1);
      if (point.area == 0) return;
      const float counts = float(SkinCell::weight_counts) * point.area;
      cells.for_each_row(job, placed.phi, [&](const MarkerRow<float>& row) OSTRO_LAMBDA {
        unroll<marker_width>([&]<int x>() OSTRO_LAMBDA {
          if (const auto weight = nearest_whole(counts * row.phi.of[x]); weight != 0)
            fetch_and_add(&job.skin[row.places[x]].weight, weight);
        });
      });
    });
  }

 private:
  OSTRO_INLINE void find_complement(std::uint32_t tile) const {
    // No cell of a tile lies over 3.9 cells from its middle, and a body reaches half a cell past its surface.
    constexpr float reach = 4.5;
    const Vec3 middle = to_real(job.tiles.first_cell(tile, dimensions) + job.sweep.origin) +
                        0.5 * to_real(BodyTiles::extents(dimensions) - Int3{1, 1, 1});
    for (int shape = 0; shape < job.bodies.count; ++shape) {
      if (job.bodies.shapes[shape].distance.is_complement &&
          job.bodies.measure(shape, middle).distance < reach)
        claim_tile(job.tiles, tile, shape + 1);
    }
  }
};

}  // namespace ostro
