#include "io/support/file_patterns.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <charconv>

#include "io/support/files.hpp"

namespace ostro {
namespace {

bool matches_pattern(std::string_view file, std::string_view pattern) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos || !file.starts_with(pattern.substr(0, star))) return file == pattern;
  const std::size_t after_number = file.find_first_not_of("0123456789", star);
  return after_number != std::string_view::npos && after_number > star &&
         matches_pattern(file.substr(after_number), pattern.substr(star + 1));
}

/// Ostro's copy of a case states its format and its name, and has no blank lines or comments before the
/// picks.
bool looks_like_resolved_case(const std::string& text) {
  const std::string keys = "\n" + text.substr(0, text.find("# Ostro picked these keys"));
  const auto holds = [&](const char* part) { return keys.find(part) != std::string::npos; };
  return holds("\nformat: ") && holds("\nname: ") && !holds("\n\n") && !holds("\n#");
}

}  // namespace

std::vector<std::string> files_matching(const std::filesystem::path& root, const std::string& pattern) {
  if (pattern.find('*') == std::string::npos)
    return name_is_taken(root / pattern) ? std::vector{pattern} : std::vector<std::string>();
  const std::filesystem::path folder = std::filesystem::path(pattern).parent_path();
  const std::string wanted = std::filesystem::path(pattern).filename().string();
  std::vector<std::string> names;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(root / folder, absent))
    if (const std::filesystem::path file = entry.path().filename(); matches_pattern(file.native(), wanted))
      names.push_back(folder / file);
  return names;
}

std::string padded_step(std::int64_t step) { return fmt::format("{:09}", step); }

std::set<std::int64_t> steps_on_disk(const std::filesystem::path& root, const std::string& pattern) {
  std::set<std::int64_t> steps;
  for (const std::string& name : files_matching(root, pattern)) {
    std::int64_t step = 0;
    std::from_chars(name.data() + pattern.find('*'), name.data() + name.size(), step);
    steps.insert(step);
  }
  return steps;
}

bool is_checkpoint(const std::filesystem::path& file) {
  constexpr std::string_view magic = "OSTROCKP";
  return size_and_time_of(file).size > 0 && File(file, O_RDONLY).head(magic.size()) == magic;
}

bool looks_like_output(const std::filesystem::path& file) {
  if (size_and_time_of(file).size < 0) return false;
  const std::string head = File(file, O_RDONLY).head(1 << 14), ending = file.extension().string();
  const auto holds = [&](const char* part) { return head.find(part) != std::string::npos; };
  if (ending == ".ckpt") return is_checkpoint(file);
  if (ending == ".yaml") return looks_like_resolved_case(head);
  if (ending == ".json") return holds("\"format\":") && holds("\"status\":");
  if (ending == ".csv")
    return head.starts_with("time,step,") || holds(",fluid_cells,") || head.starts_with("variant,");
  if (ending == ".html") return holds(R"(<meta name="generator" content="Ostro">)");
  if (ending == ".png") return holds("iTXtOstro ");
  return head.starts_with("# Ostro study") || holds("<VTKFile ");
}

}  // namespace ostro
