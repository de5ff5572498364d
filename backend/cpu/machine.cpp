#include "backend/cpu/machine.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "backend/host/control_groups.hpp"
#include "backend/host/text_files.hpp"

namespace ostro::cpu {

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
  const std::string name = host::entry_in_file("/proc/cpuinfo", "model name");
  return name.empty() ? "CPU" : name;
}

std::int64_t cache_bytes() {
  const std::int64_t bytes = std::max(sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE));
  std::int64_t kibibytes = 0;  // Of one cache complex, where the C library gives that of the whole package.
  if (std::ifstream("/sys/devices/system/cpu/cpu0/cache/index3/size") >> kibibytes) return kibibytes << 10;
  return bytes > 0 ? bytes : std::int64_t{8} << 20;
}

std::int64_t available_memory() {
  const std::optional<std::int64_t> kibibytes = host::number_in_file("/proc/meminfo", "MemAvailable");
  const std::int64_t bytes = kibibytes ? *kibibytes << 10 : sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  return std::min(bytes, host::ControlGroups::own().free_bytes().value_or(bytes));
}

std::int64_t resident_memory() {
  return host::number_in_file("/proc/self/status", "VmRSS").value_or(0) << 10;
}

std::int64_t peak_resident_memory() {
  return host::number_in_file("/proc/self/status", "VmHWM").value_or(0) << 10;
}

}  // namespace ostro::cpu
