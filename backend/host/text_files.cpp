#include "backend/host/text_files.hpp"

#include <fstream>
#include <sstream>

namespace ostro::host {

std::optional<std::int64_t> number_in_file(const std::filesystem::path& file) {
  std::int64_t number = 0;
  if (std::ifstream(file) >> number) return number;
  return std::nullopt;
}

std::string entry_in_file(const std::filesystem::path& file, std::string_view key) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(key)) continue;
    const std::size_t start = line.find_first_not_of(": \t", key.size());
    if (start != std::string::npos && start > key.size()) return line.substr(start);
  }
  return {};
}

std::optional<std::int64_t> number_in_file(const std::filesystem::path& file, std::string_view key) {
  std::int64_t number = 0;
  if (std::istringstream(entry_in_file(file, key)) >> number) return number;
  return std::nullopt;
}

}  // namespace ostro::host
