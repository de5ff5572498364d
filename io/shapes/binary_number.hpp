// Numbers as binary files store them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace ostro {

struct BinaryNumber {
  enum class Kind : std::uint8_t { unsigned_integer, signed_integer, floating };
  Kind kind = Kind::unsigned_integer;
  std::size_t bytes = 1;
  std::endian order = std::endian::little;

  /// Returns whether load() knows this size and kind.
  [[nodiscard]] bool is_known() const {
    return bytes == 4 || bytes == 8 || (kind != Kind::floating && (bytes == 1 || bytes == 2));
  }

  /// Returns the number that starts at `place`, which need not be aligned.
  [[nodiscard]] double load(const char* place) const {
    if (kind == Kind::floating) return bytes == 4 ? load_as<float>(place) : load_as<double>(place);
    const bool is_signed = kind == Kind::signed_integer;
    switch (bytes) {
      case 1:
        return is_signed ? load_as<std::int8_t>(place) : load_as<std::uint8_t>(place);
      case 2:
        return is_signed ? load_as<std::int16_t>(place) : load_as<std::uint16_t>(place);
      case 4:
        return is_signed ? load_as<std::int32_t>(place) : load_as<std::uint32_t>(place);
      default:
        return is_signed ? load_as<std::int64_t>(place) : load_as<std::uint64_t>(place);
    }
  }

 private:
  template <class T>
  [[nodiscard]] double load_as(const char* place) const {
    std::array<char, sizeof(T)> stored{};
    std::memcpy(stored.data(), place, sizeof(T));
    if (order != std::endian::native) std::ranges::reverse(stored);
    return double(std::bit_cast<T>(stored));
  }
};

}  // namespace ostro
