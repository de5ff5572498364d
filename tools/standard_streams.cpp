#include "tools/standard_streams.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "core/error.hpp"

namespace ostro {
namespace {

[[noreturn]] void fail_on_output(int error_number) {
  throw Error(ExitCode::machine_failure,
              fmt::format("cannot write standard output: {}", std::generic_category().message(error_number)));
}

}  // namespace

void reserve_standard_streams() {
  // open() takes the lowest free descriptor. Writing to these still fails, as it did to the closed ones.
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (::fcntl(descriptor, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
}

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    fail_on_output(errno);
}

void finish_standard_output() {
  if (std::fflush(stdout) != 0) fail_on_output(errno);
  if (std::ferror(stdout) != 0) fail_on_output(EIO);  // The reason has been lost since.
  struct stat status {};
  if (::fstat(STDOUT_FILENO, &status) != 0 || !S_ISREG(status.st_mode)) return;
  if (::fsync(STDOUT_FILENO) != 0 && errno != EINVAL) fail_on_output(errno);
  // Closing a copy reports what closing the stream would, and leaves it to a program that called this one.
  if (const int copy = ::dup(STDOUT_FILENO); copy >= 0 && ::close(copy) != 0) fail_on_output(errno);
}

}  // namespace ostro
