// The files are those of the kernel's admin guide (cgroup-v2, cgroup-v1/memory and scheduler/sched-bwc), and
// of cgroups(7) and proc(5).
#include "backend/host/control_groups.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>

#include "backend/host/text_files.hpp"

namespace ostro::host {
namespace {

namespace fs = std::filesystem;

bool comma_list_has(const std::string& list, const std::string& word) {
  return ("," + list + ",").find("," + word + ",") != std::string::npos;
}

/// From the lines "number:controllers:path". The one hierarchy of version 2 lists no controllers.
std::optional<fs::path> group_path(const fs::path& root, const std::string& controller) {
  std::ifstream file(root / "proc/self/cgroup");
  for (std::string number, controllers, path;
       std::getline(file, number, ':') && std::getline(file, controllers, ':') && std::getline(file, path);) {
    if (comma_list_has(controllers, controller)) return path;
  }
  return std::nullopt;
}

/// The folders from a hierarchy's mount down to the process's group. A container may have only a branch of
/// the hierarchy mounted.
std::vector<fs::path> group_folders(const fs::path& root, const std::string& controller) {
  const std::optional<fs::path> in_version_1 = group_path(root, controller);
  const std::optional<fs::path> group = in_version_1 ? in_version_1 : group_path(root, "");
  if (!group) return {};
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    // The line is: id parent device branch folder options [tags...] - type source controllers
    std::istringstream text(line);
    const std::vector<std::string> words{std::istream_iterator<std::string>(text), {}};
    if (words.size() < 10) continue;
    const std::string& type = words[words.size() - 3];
    if (in_version_1 ? type != "cgroup" || !comma_list_has(words.back(), controller) : type != "cgroup2")
      continue;
    const fs::path below = group->lexically_relative(words[3]);
    if (below.empty() || *below.begin() == "..") continue;
    std::vector<fs::path> folders{root / fs::path(words[4]).relative_path()};
    for (const fs::path& name : below) {
      if (name != ".") folders.push_back(folders.back() / name);
    }
    return folders;
  }
  return {};
}

/// Without a quota, version 2 holds "max" and version 1 holds -1.
std::optional<double> quota_of_group(const fs::path& group) {
  std::int64_t quota = 0, period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    quota = number_in_file(group / "cpu.cfs_quota_us").value_or(0);
    period = number_in_file(group / "cpu.cfs_period_us").value_or(0);
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return double(quota) / double(period);
}

/// Without a limit, version 2 holds "max" and version 1 a number near 2^63. Past memory.high a process is
/// not killed, but it crawls.
std::optional<std::int64_t> free_bytes_of_group(const fs::path& group) {
  constexpr std::int64_t no_limit = std::int64_t{1} << 62;
  std::int64_t limit = no_limit;
  for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"})
    limit = std::min(limit, number_in_file(group / name).value_or(no_limit));
  const fs::path statistics = group / "memory.stat";
  // This is how version 1 shows the limits of groups above the mounted branch.
  limit = std::min(limit, number_in_file(statistics, "hierarchical_memory_limit").value_or(no_limit));
  if (limit == no_limit) return std::nullopt;

  const std::optional<std::int64_t> current = number_in_file(group / "memory.current");
  std::int64_t used = current ? *current : number_in_file(group / "memory.usage_in_bytes").value_or(0);
  for (const std::string cache : {"active_file", "inactive_file"})
    used -= number_in_file(statistics, current ? cache : "total_" + cache).value_or(0);
  return std::clamp<std::int64_t>(limit - used, 0, limit);
}

}  // namespace

ControlGroups::ControlGroups(const fs::path& root)
    : cpu_groups_(group_folders(root, "cpu")), memory_groups_(group_folders(root, "memory")) {}

const ControlGroups& ControlGroups::own() {
  static const ControlGroups groups("/");
  return groups;
}

std::optional<CpuQuota> ControlGroups::cpu_quota() const {
  std::optional<CpuQuota> tightest;
  for (const fs::path& group : cpu_groups_) {
    const std::optional<double> cores = quota_of_group(group);
    if (cores && (!tightest || *cores < tightest->cores)) tightest = {*cores, group};
  }
  return tightest;
}

std::optional<std::int64_t> ControlGroups::free_bytes() const {
  std::optional<std::int64_t> least;
  for (const fs::path& group : memory_groups_) {
    if (const auto bytes = free_bytes_of_group(group)) least = std::min(*bytes, least.value_or(*bytes));
  }
  return least;
}

}  // namespace ostro::host
