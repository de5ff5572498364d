// The points by which cut cells are measured. Every cell holds the same ones, so the points with one number
// form a shifted copy of the grid, whose links never meet those of another copy.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "core/vector.hpp"

namespace ostro {

inline constexpr int points_per_cell = 256;

/// The offsets of the points from their cell's centre.
using CellPoints = std::array<Vec3, points_per_cell>;

const CellPoints& cell_points(int dimensions);

using Float3 = Triple<float>;

inline Float3 to_floats(Vec3 a) { return {float(a.x), float(a.y), float(a.z)}; }
inline Vec3 to_doubles(Float3 a) { return {a.x, a.y, a.z}; }

/// Some of the points of one cell.
class PointSet {
 public:
  static PointSet all() { return ~PointSet{}; }

  [[nodiscard]] bool operator[](int point) const { return (words_[point >> 6] >> (point & 63) & 1U) != 0; }
  void flip(int point) { words_[point >> 6] ^= std::uint64_t{1} << (point & 63); }
  void set(int point) { words_[point >> 6] |= std::uint64_t{1} << (point & 63); }

  [[nodiscard]] bool any() const { return (words_[0] | words_[1] | words_[2] | words_[3]) != 0; }
  [[nodiscard]] bool is_full() const { return !(~*this).any(); }
  [[nodiscard]] int count() const {
    int total = 0;
    for (const std::uint64_t word : words_) total += std::popcount(word);
    return total;
  }

  /// Calls visit(point) in rising order.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (int word = 0; word < int(words_.size()); ++word) {
      for (std::uint64_t rest = words_[word]; rest != 0; rest &= rest - 1)
        visit(64 * word + std::countr_zero(rest));
    }
  }

  friend PointSet operator~(PointSet a) {
    for (std::uint64_t& word : a.words_) word = ~word;
    return a;
  }
  friend PointSet operator&(PointSet a, const PointSet& b) {
    for (std::size_t word = 0; word < a.words_.size(); ++word) a.words_[word] &= b.words_[word];
    return a;
  }
  friend PointSet operator^(PointSet a, const PointSet& b) {
    for (std::size_t word = 0; word < a.words_.size(); ++word) a.words_[word] ^= b.words_[word];
    return a;
  }
  friend PointSet operator|(const PointSet& a, const PointSet& b) { return ~(~a & ~b); }
  friend PointSet operator-(const PointSet& a, const PointSet& b) { return a & ~b; }

 private:
  std::array<std::uint64_t, points_per_cell / 64> words_{};
};

}  // namespace ostro
