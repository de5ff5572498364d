// Preloaded into the program, this makes one thing happen once, to the first descriptor that writes to a file
// whose path holds $FAULT_FILE. $FAULT says what:
//
//   write, fsync, close   That call fails with EDQUOT, as it may on NFS and Lustre.
//   stop                  The program gets SIGTERM.
//   stall                 It gets SIGTERM, and the write takes a minute.
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

constexpr int none_yet = -1, spent = -2;
std::atomic<int> chosen = none_yet;

bool has_wanted_path(int descriptor) {
  std::array<char, 64> link{};
  std::array<char, 4096> path{};
  std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", descriptor);
  const char* wanted = std::getenv("FAULT_FILE");
  return wanted != nullptr && ::readlink(link.data(), path.data(), path.size() - 1) > 0 &&
         std::strstr(path.data(), wanted) != nullptr;
}

bool strikes(const char* fault, int descriptor) {
  const char* wanted = std::getenv("FAULT");
  return wanted != nullptr && descriptor >= 0 && std::strcmp(wanted, fault) == 0 &&
         chosen.compare_exchange_strong(descriptor, spent);
}

int quota_exceeded() {
  errno = EDQUOT;
  return -1;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

ssize_t write(int descriptor, const void* bytes, size_t count) {
  if (chosen == none_yet && has_wanted_path(descriptor)) chosen = descriptor;
  if (strikes("write", descriptor)) return quota_exceeded();
  const bool stalls = strikes("stall", descriptor);
  if (stalls || strikes("stop", descriptor)) std::raise(SIGTERM);
  if (stalls) ::sleep(60);
  return ::syscall(SYS_write, descriptor, bytes, count);
}

// The tests need not wait for the disk.
int fsync(int descriptor) { return strikes("fsync", descriptor) ? quota_exceeded() : 0; }

int close(int descriptor) {
  const bool fails = strikes("close", descriptor);
  int expected = descriptor;
  // A later descriptor of the file would not report the error.
  chosen.compare_exchange_strong(expected, spent);
  const int result = int(::syscall(SYS_close, descriptor));
  return fails ? quota_exceeded() : result;
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
