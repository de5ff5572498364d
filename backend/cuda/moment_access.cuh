// How a thread of the dense kernel reads and writes the moments of its two cells.
#pragma once

#include "backend/cuda/cell_pair.cuh"
#include "backend/moments/march.hpp"

namespace ostro::cuda {

template <Lattice L, class Codec>
struct PairAccess {
  using Stored = typename Codec::Stored;
  using Cell = CellMoments<L, Pair>;
  static constexpr int last = L::dimensions - 1;

  /// A column of pairs along the last axis, whose next layer is on its way from memory. The two cells follow
  /// each other, unless they are `apart`.
  template <bool apart>
  class Reader {
   public:
    /// The cells may lie past the grid's ends. Past an end of x that is not periodic the values do not
    /// matter, since the cell at that end is listed.
    OSTRO_DEVICE Reader(const Sweep& sweep, int low_x, int high_x, int y) : sweep_(sweep) {
      const GridLayout& layout = sweep.layout;
      const int width = round_up(layout.cells.x, 2);
      const auto wrapped = [&](int x) { return x < 0 ? x + width : x < width ? x : 0; };
      across_ = last == 1 ? Fetched{} : Fetched::at(y, layout.cells.y, layout.periodic.y);
      column_ = across_.index * layout.pitch() + wrapped(low_x);
      high_column_ = across_.index * layout.pitch() + wrapped(high_x);
    }

    [[nodiscard]] OSTRO_DEVICE int row() const { return across_.index; }
    [[nodiscard]] OSTRO_DEVICE Place place_in(int layer) const { return first_of(layer) + column_; }

    OSTRO_DEVICE void request(int layer) {
      const auto* first = static_cast<const Stored*>(sweep_.source.data);
      const Place start = first_of(fetched(layer).index);
      unroll<Cell::count>([&]<int k>() {
        const Stored* low = moment_at<k>(first + (start + column_), sweep_.source);
        if constexpr (apart) {
          next_[k].value[0] = __ldg(low);
          next_[k].value[1] = __ldg(moment_at<k>(first + (start + high_column_), sweep_.source));
        } else {
          next_[k] = __ldg(reinterpret_cast<const Loaded*>(low));
        }
      });
    }

    /// The lanes share out a row's lines, and bring them into the second cache. With few registers to spare,
    /// a request starts too late to hide main memory.
    OSTRO_DEVICE void prefetch(int first_x, int layer) const {
      constexpr int lines = int(sizeof(Stored)) / 2;
      const int lane = threadIdx.x % warp_size;
      if (lane >= lines * Cell::count) return;
      const Place place = first_of(fetched(layer).index) + across_.index * sweep_.layout.pitch() + first_x +
                          lane % lines * 32;
      asm volatile("prefetch.global.L2 [%0];" : : "l"(sweep_.source.direction<Stored>(lane / lines) + place));
    }

    /// Gives the layer that was requested last.
    [[nodiscard]] OSTRO_DEVICE Cell take(int layer) const {
      Cell m;
      unroll<Cell::count>([&]<int k>() { m.values[k] = unpack(next_[k]); });
      decode_moments<Codec>(m);
      if (across_.is_mirrored) mirror<1>(m);
      if (fetched(layer).is_mirrored) mirror<last>(m);
      return m;
    }

   private:
    /// Loaded values stay as they are until they are taken, or the thread would wait for them at once.
    using Whole = std::conditional_t<Codec::is_fixed_point, unsigned, float2>;
    using Loaded =
        std::conditional_t<apart, Packet<std::conditional_t<Codec::is_fixed_point, int, float>, 2>, Whole>;

    static OSTRO_DEVICE Pair unpack(float2 pair) { return {pair.x, pair.y}; }
    static OSTRO_DEVICE Pair unpack(unsigned word) {
      return {float(std::int16_t(word)), float(std::int16_t(word >> 16))};
    }
    template <class Number>
    static OSTRO_DEVICE Pair unpack(Packet<Number, 2> two) {
      return {float(two.value[0]), float(two.value[1])};
    }

    [[nodiscard]] OSTRO_DEVICE Fetched fetched(int layer) const {
      return Fetched::at(layer, sweep_.layout.cells[last], sweep_.layout.periodic[last]);
    }
    [[nodiscard]] OSTRO_DEVICE Place first_of(int layer) const {
      return layer * Place((last == 1 ? 1 : sweep_.layout.cells.y) * sweep_.layout.pitch());
    }

    const Sweep& sweep_;
    Fetched across_;
    Place column_, high_column_;
    Loaded next_[Cell::count];
  };

  /// Takes encoded moments.
  static OSTRO_DEVICE void store(const Buffer& target, Place place, const Cell& m) {
    Stored* first = static_cast<Stored*>(target.data) + place;
    unroll<Cell::count>([&]<int k>() {
      const Pair pair = m.values[k];
      if constexpr (Codec::is_fixed_point) {
        const unsigned word = __byte_perm(__float_as_uint(pair.low), __float_as_uint(pair.high), 0x5410);
        asm volatile("st.global.b32 [%0], %1;" : : "l"(moment_at<k>(first, target)), "r"(word));
      } else {
        asm volatile("st.global.v2.f32 [%0], {%1, %2};"
                     :
                     : "l"(moment_at<k>(first, target)), "f"(pair.low), "f"(pair.high));
      }
    });
  }

 private:
  /// The compiler would keep each moment's offset in two registers.
  template <int k, class Value>
  static OSTRO_DEVICE Value* moment_at(Value* first, const Buffer& buffer) {
    if constexpr (k == 0) return first;
    Value* address;
    asm("mad.wide.u32 %0, %1, %2, %3;"
        : "=l"(address)
        : "r"(unsigned(buffer.stride)), "n"(k * int(sizeof(Stored))), "l"(first));
    return address;
  }
};

}  // namespace ostro::cuda
