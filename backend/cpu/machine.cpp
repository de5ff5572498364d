#include "backend/cpu/machine.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace ostro::cpu {
namespace {

/// The text after the colon on the line of a /proc file that starts with `key`.
std::string entry_of(const char* path, const std::string& key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(key)) continue;
    const std::size_t start = line.find_first_not_of(": \t", key.size());
    if (start != std::string::npos) return line.substr(start);
  }
  return {};
}

}  // namespace

std::vector<std::string> supported_targets() {
  std::vector<std::string> targets;
#if defined(__x86_64__)
  // Every processor with these has F16C too.
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512dq")) {
    targets.emplace_back("avx512");
  }
  if (avx2) targets.emplace_back("avx2");
#endif
  targets.emplace_back("portable");
  return targets;
}

std::string processor_name() {
  const std::string name = entry_of("/proc/cpuinfo", "model name");
  return name.empty() ? "CPU" : name;
}

std::int64_t cache_bytes() {
  const std::int64_t bytes = std::max(sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE));
  std::int64_t kibibytes = 0;  // Of one cache complex, where the C library gives that of the whole package.
  if (std::ifstream("/sys/devices/system/cpu/cpu0/cache/index3/size") >> kibibytes) return kibibytes << 10;
  return bytes > 0 ? bytes : std::int64_t{8} << 20;
}

std::int64_t available_memory() {
  const std::string kibibytes = entry_of("/proc/meminfo", "MemAvailable");
  std::int64_t bytes =
      kibibytes.empty() ? sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) : std::stoll(kibibytes) << 10;
  // A scheduler or a container may set a limit on the process's control group, or on any above it.
  for (std::string group = entry_of("/proc/self/cgroup", "0:");; group.erase(group.rfind('/'))) {
    std::int64_t limit = 0;
    if (std::ifstream("/sys/fs/cgroup" + group + "/memory.max") >> limit) bytes = std::min(bytes, limit);
    if (group.find('/') == std::string::npos) return bytes;
  }
}

}  // namespace ostro::cpu
