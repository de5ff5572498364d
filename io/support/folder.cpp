#include "io/support/folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <utility>

#include "io/support/file_patterns.hpp"

namespace ostro {

OutputFolder::OutputFolder(std::filesystem::path root) : OwnFiles(std::move(root)) {
  const std::filesystem::path nearest = nearest_existing(this->root());
  std::error_code unknown;
  if (!std::filesystem::is_directory(nearest, unknown)) fail_on_file("write to", this->root(), ENOTDIR);
  if (::access(nearest.c_str(), W_OK | X_OK) != 0) fail_on_file("write to", this->root(), errno);
  open();
}

bool OutputFolder::holds_results() const {
  return std::ranges::any_of(names(), [&](const std::string& name) { return path_exists(root() / name); });
}

void OutputFolder::refuse_foreign_files(const std::vector<std::string>& patterns,
                                        std::int64_t first_step) const {
  constexpr int step_digits = 9;
  for (const std::string& pattern : patterns)
    for (const std::string& name : files_matching(root(), pattern)) {
      if (const std::size_t star = pattern.find('*'); star != std::string::npos) {
        std::int64_t step = 0;
        const char* end = std::from_chars(&name[star], name.data() + name.size(), step).ptr;
        if (end - &name[star] < step_digits || step < first_step) continue;
      }
      refuse_foreign(name, ExitCode::bad_input);
    }
}

void OutputFolder::clear(const std::string& spared) {
  remove_partial_files(names());
  const auto goes = [&](const std::string& name) { return spared.empty() || !name.starts_with(spared); };
  // The case goes last, since a kill must not leave results without it.
  remove_all([&](const std::string& name) { return goes(name) && name != resolved_case_name; });
  remove_all(goes);
  forget_removed();
}

std::string OutputFolder::set_aside(const std::string& name, const std::string& stem,
                                    const std::string& ending) {
  std::string aside = stem + ending;
  for (int number = 2; name_is_taken(root() / aside); ++number)
    aside = fmt::format("{}.{}{}", stem, number, ending);
  if (is_own(name)) {
    move(name, aside);
    commit();
  } else {
    rename_file(root() / name, root() / aside);
  }
  return aside;
}

}  // namespace ostro
