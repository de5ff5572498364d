// One bit for each cell of a box.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "core/vector.hpp"

namespace ostro {

/// Every row starts on a word of its own, so threads may write different rows. Bits past a row's end stay 0.
class CellMask {
 public:
  using Word = std::uint32_t;
  static constexpr int word_bits = 32;

  CellMask() = default;
  explicit CellMask(Int3 extents)
      : extents_(extents),
        row_words_((extents.x + word_bits - 1) / word_bits),
        words_(std::size_t(row_words_) * extents.y * extents.z) {}

  [[nodiscard]] Int3 extents() const { return extents_; }
  [[nodiscard]] int row_words() const { return row_words_; }
  [[nodiscard]] std::span<Word> words() { return words_; }
  [[nodiscard]] std::span<const Word> words() const { return words_; }
  [[nodiscard]] std::span<Word> row(int y, int z) { return words().subspan(row_start(y, z), row_words_); }
  [[nodiscard]] std::span<const Word> row(int y, int z) const {
    return words().subspan(row_start(y, z), row_words_);
  }

  [[nodiscard]] bool operator[](Int3 cell) const { return (words_[word_of(cell)] & bit_of(cell)) != 0; }
  void set(Int3 cell) { words_[word_of(cell)] |= bit_of(cell); }
  void clear(Int3 cell) { words_[word_of(cell)] &= ~bit_of(cell); }

  [[nodiscard]] std::int64_t count() const {
    std::int64_t total = 0;
    for (const Word word : words_) total += word == 0 ? 0 : std::popcount(word);
    return total;
  }

 private:
  [[nodiscard]] std::size_t row_start(int y, int z) const {
    return (std::size_t(z) * extents_.y + y) * row_words_;
  }
  [[nodiscard]] std::size_t word_of(Int3 cell) const {
    return row_start(cell.y, cell.z) + cell.x / word_bits;
  }
  static Word bit_of(Int3 cell) { return Word{1} << (cell.x % word_bits); }

  Int3 extents_;
  int row_words_ = 0;
  std::vector<Word> words_;
};

}  // namespace ostro
