// A file that the case names, and errors about it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "core/error.hpp"

namespace ostro {

struct InputFile {
  std::filesystem::path path;
  Location where;

  /// Throws Error (bad input): "'path' problem".
  [[noreturn]] void refuse(std::string_view problem) const;
  /// Returns the size in bytes. Refuses a file that is missing, unreadable or empty.
  [[nodiscard]] std::uint64_t checked_size() const;
  /// Returns up to `count` bytes from `offset`.
  [[nodiscard]] std::string bytes(std::uint64_t offset, std::size_t count) const;
  /// Returns the extension in lower case, with its dot.
  [[nodiscard]] std::string extension() const;
};

}  // namespace ostro
