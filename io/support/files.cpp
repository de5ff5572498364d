#include "io/support/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "core/error.hpp"

namespace ostro {

void fail_on_file(std::string_view action, const std::filesystem::path& file, int error_number) {
  std::string message =
      fmt::format("cannot {} {}: {}", action, file.string(), std::generic_category().message(error_number));
  if (error_number == ENOSPC || error_number == EDQUOT || error_number == EFBIG)
    message += ". Make room on the disk, then go on from the last checkpoint with --resume";
  throw Error(ExitCode::machine_failure, message);
}

File::File(const std::filesystem::path& path, int flags)
    : path_(path), descriptor_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail_on_file((flags & O_ACCMODE) == O_RDONLY ? "read" : "write", path, errno);
}

File::File(File&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(path_, other.path_);
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

File::~File() {
  if (is_open()) ::close(descriptor_);
}

std::int64_t File::size() const {
  struct stat status {};
  if (::fstat(descriptor_, &status) != 0) fail_on_file("read", path_, errno);
  return status.st_size;
}

void File::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) fail_on_file("write", path_, count < 0 ? errno : ENOSPC);
    bytes = bytes.subspan(count);
  }
}

void File::read(std::int64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::pread(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) fail_on_file("read", path_, count < 0 ? errno : ENODATA);
    bytes = bytes.subspan(count);
    offset += count;
  }
}

void File::truncate(std::int64_t size) {
  if (::ftruncate(descriptor_, size) != 0) fail_on_file("write", path_, errno);
}

void File::sync() {
  // EINVAL: this file system has nothing to wait for.
  if (::fsync(descriptor_) != 0 && errno != EINVAL) fail_on_file("write", path_, errno);
}

// A file system without locks gives another error. Running unlocked there is better than not running.
bool File::try_lock() { return ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

void write_atomically(const std::filesystem::path& file,
                      const std::function<void(const std::filesystem::path&)>& write,
                      const std::filesystem::path& keep_old_as) {
  const std::filesystem::path partial = file.string() + std::string(partial_suffix);
  make_directories(file.parent_path());
  try {
    write(partial);
    File(partial, O_WRONLY).sync();
    if (!keep_old_as.empty() && ::rename(file.c_str(), keep_old_as.c_str()) != 0 && errno != ENOENT)
      fail_on_file("write", keep_old_as, errno);
    if (::rename(partial.c_str(), file.c_str()) != 0) fail_on_file("write", file, errno);
  } catch (...) {
    ::unlink(partial.c_str());
    throw;
  }
  File(nearest_existing(file.parent_path()), O_RDONLY | O_DIRECTORY).sync();
}

void write_text_file(const std::filesystem::path& file, std::string_view text) {
  write_atomically(file, [&](const std::filesystem::path& partial) {
    File(partial, O_WRONLY | O_CREAT | O_TRUNC).write(text);
  });
}

void make_directories(const std::filesystem::path& folder) {
  std::error_code error;
  if (!folder.empty()) std::filesystem::create_directories(folder, error);
  if (error) fail_on_file("create", folder, error.value());
}

bool path_exists(const std::filesystem::path& path) { return ::access(path.c_str(), F_OK) == 0; }

std::filesystem::path nearest_existing(const std::filesystem::path& path) {
  std::filesystem::path nearest = path;
  while (nearest.has_relative_path() && !path_exists(nearest)) nearest = nearest.parent_path();
  return nearest.empty() ? "." : nearest;
}

std::string file_name_for(std::string_view name) {
  std::string safe;
  for (const char letter : name) {
    const auto code = static_cast<unsigned char>(letter);
    const bool unsafe = code < ' ' || std::string_view("/\\%*").find(letter) != std::string_view::npos ||
                        (letter == '.' && safe.empty());
    safe += unsafe ? fmt::format("%{:02X}", code) : std::string(1, letter);
  }
  return safe;
}

}  // namespace ostro
