#include "io/output/folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "core/error.hpp"

namespace ostro {
namespace {

constexpr const char* list_name = ".ostro";
constexpr std::string_view list_heading =
    "# Ostro output folder, format 1. --overwrite removes these files:\n";

bool stays_inside(const std::filesystem::path& name) {
  return !name.empty() && name.is_relative() && std::find(name.begin(), name.end(), "..") == name.end();
}

bool matches_name(std::string_view file, std::string_view name) {
  const std::size_t star = name.find('*');
  if (star == std::string_view::npos || !file.starts_with(name.substr(0, star))) return file == name;
  const std::size_t after_number = file.find_first_not_of("0123456789", star);
  return after_number != std::string_view::npos && after_number > star &&
         matches_name(file.substr(after_number), name.substr(star + 1));
}

Error folder_in_use(const std::filesystem::path& root) {
  return {ExitCode::bad_input,
          fmt::format("another run is using {}. Wait for it to end, or choose another --out", root.string())};
}

}  // namespace

void remove_file(const std::filesystem::path& file) {
  if (::unlink(file.c_str()) != 0 && errno != ENOENT) fail_on_file("remove", file, errno);
}

OutputFolder::OutputFolder(std::filesystem::path root) : root_(std::move(root)) {
  const std::filesystem::path nearest = nearest_existing(root_);
  std::error_code unknown;
  if (!std::filesystem::is_directory(nearest, unknown)) fail_on_file("write to", root_, ENOTDIR);
  if (::access(nearest.c_str(), W_OK | X_OK) != 0) fail_on_file("write to", root_, errno);
  if (path_exists(root_ / list_name)) open_list(0);
}

void OutputFolder::open_list(int flags) {
  list_ = File(root_ / list_name, O_RDWR | O_APPEND | flags);
  if (!list_.try_lock()) throw folder_in_use(root_);
  std::string text(list_.size(), '\0');
  list_.read(0, std::as_writable_bytes(std::span(text)));
  for (std::size_t begin = 0, end = 0; (end = text.find('\n', begin)) != std::string::npos; begin = end + 1) {
    const std::string name = text.substr(begin, end - begin);
    if (!name.starts_with('#') && stays_inside(name)) owned_.insert(name);
  }
}

std::vector<std::filesystem::path> OutputFolder::files_named(const std::string& name) const {
  return ostro::files_named(root_ / name);
}

std::vector<std::filesystem::path> files_named(const std::filesystem::path& path) {
  const std::string wanted = path.filename().string();
  std::vector<std::filesystem::path> files;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(path.parent_path(), absent)) {
    const std::string file = entry.path().filename().string();
    if (matches_name(file, wanted) || matches_name(file, wanted + std::string(partial_suffix)))
      files.push_back(entry.path());
  }
  return files;
}

bool OutputFolder::holds_results() const {
  return std::any_of(owned_.begin(), owned_.end(),
                     [&](const auto& name) { return !files_named(name).empty(); });
}

void OutputFolder::refuse_foreign_files(const std::vector<std::string>& names) const {
  for (const std::string& name : names) {
    if (owned_.contains(name)) continue;
    const auto files = files_named(name);
    if (files.empty()) continue;
    throw Error(
        ExitCode::bad_input,
        fmt::format("{} is in the way, and is not on Ostro's list of its own files, so even --overwrite "
                    "leaves it alone. Move it, or choose another --out",
                    files.front().string()));
  }
}

void OutputFolder::claim() {
  if (list_.is_open()) return;
  make_directories(root_);
  open_list(O_CREAT);
  if (!owned_.empty())
    throw folder_in_use(root_);  // A whole run came and went while this one was setting up.
}

void OutputFolder::clear() {
  // Indexes go first, so that none ever lists a file that is gone.
  for (const bool indexes : {true, false})
    for (const std::string& name : owned_) {
      if (indexes != (name.ends_with(".pvd") || name.ends_with(".pvti") || name.ends_with(".json"))) continue;
      for (const auto& file : files_named(name)) remove_file(file);
    }
  for (const std::string& name : owned_)
    for (auto folder = std::filesystem::path(name).parent_path(); !folder.empty();
         folder = folder.parent_path())
      ::rmdir((root_ / folder).c_str());  // Fails, as it should, on a folder that holds a user's file.
  owned_.clear();
  list_.truncate(0);
}

void OutputFolder::declare(const std::vector<std::string>& names) {
  if (owned_.empty()) list_.truncate(0);
  const std::int64_t size = list_.size();
  std::string lines(size == 0 ? list_heading : "");
  for (const std::string& name : names)
    if (owned_.insert(name).second) lines += name + "\n";
  try {
    list_.write(lines);
  } catch (const Error&) {
    list_.truncate(size);
    throw;
  }
  list_.sync();
}

}  // namespace ostro
