// The limits that a container or a scheduler sets through Linux's control groups, of version 1 or 2.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace ostro::host {

struct CpuQuota {
  double cores = 0;             ///< Seconds of processor time in each second.
  std::filesystem::path group;  ///< All processes in this group share the quota.
};

/// A limit may be set on the process's own group or on any above it, and the tightest one counts.
class ControlGroups {
 public:
  /// Finds this process's groups. `root` is the folder that holds proc/ and sys/.
  explicit ControlGroups(const std::filesystem::path& root);
  static const ControlGroups& own();

  [[nodiscard]] std::optional<CpuQuota> cpu_quota() const;
  /// The limit less what the group holds now. Cached files do not count, since the kernel drops them.
  [[nodiscard]] std::optional<std::int64_t> free_bytes() const;

 private:
  std::vector<std::filesystem::path> cpu_groups_, memory_groups_;
};

}  // namespace ostro::host
