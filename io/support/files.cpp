#include "io/support/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>
#include <utility>
#include <vector>

#include "core/error.hpp"

namespace ostro {

void fail_on_file(std::string_view action, const std::filesystem::path& file, int error_number) {
  std::string message =
      fmt::format("cannot {} {}: {}", action, file.string(), std::generic_category().message(error_number));
  if (error_number == ENOSPC || error_number == EDQUOT || error_number == EFBIG)
    message += ". Make room on the disk, then go on from the last checkpoint with --resume";
  throw Error(ExitCode::machine_failure, message);
}

Digest::Digest() : state_(XXH3_createState(), XXH3_freeState) {
  if (!state_) throw std::bad_alloc();
  XXH3_64bits_reset(state_.get());
}

void Digest::add(std::span<const std::byte> bytes) {
  XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
}
std::uint64_t Digest::value() const { return XXH3_64bits_digest(state_.get()); }
std::uint64_t digest_of_text(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

File::File(const std::filesystem::path& path, int flags, const std::filesystem::path& known_as)
    : path_(known_as.empty() ? path : known_as), descriptor_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail_on_file((flags & O_ACCMODE) == O_RDONLY ? "read" : "write", path_, errno);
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

std::string File::head(std::int64_t count) const {
  std::string text(std::min(count, size()), '\0');
  read(0, std::as_writable_bytes(std::span(text)));
  return text;
}

std::uint64_t File::digest(std::int64_t count) const {
  Digest digest;
  std::vector<std::byte> buffer(std::min<std::int64_t>(count, 4 << 20));
  for (std::int64_t offset = 0; offset < count; offset += std::ssize(buffer)) {
    const auto piece = std::span(buffer).first(std::min<std::int64_t>(std::ssize(buffer), count - offset));
    read(offset, piece);
    digest.add(piece);
  }
  return digest.value();
}

void File::truncate(std::int64_t size) {
  if (::ftruncate(descriptor_, size) != 0) fail_on_file("write", path_, errno);
}

void File::sync() {
  // EINVAL: this file system has nothing to wait for.
  if (::fsync(descriptor_) != 0 && errno != EINVAL) fail_on_file("write", path_, errno);
}

void File::close() {
  // Linux frees the descriptor whatever close() returns, so it is never tried again.
  if (::close(std::exchange(descriptor_, -1)) != 0 && errno != EINTR) fail_on_file("write", path_, errno);
}

// A file system without locks gives another error. Running unlocked there is better than not running.
bool File::try_lock() { return ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

FileStamp size_and_time_of(const std::filesystem::path& file) {
  struct stat status {};
  if (::stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  return {status.st_size, std::int64_t{status.st_mtim.tv_sec} * 1'000'000'000 + status.st_mtim.tv_nsec};
}

NewFile::NewFile(std::filesystem::path file)
    : path_(std::move(file)), partial_(path_.string() + std::string(partial_suffix)) {
  make_directories(path_.parent_path());
  ::unlink(partial_.c_str());
  file_ = File(partial_, O_WRONLY | O_CREAT | O_EXCL, path_);
}

NewFile::~NewFile() {
  if (!partial_.empty()) ::unlink(partial_.c_str());
}

void NewFile::write(std::span<const std::byte> bytes) {
  digest_.add(bytes);
  file_.write(bytes);
}

FileStamp NewFile::finish() {
  file_.sync();
  file_.close();
  FileStamp stamp = size_and_time_of(partial_);
  stamp.digest = digest();
  return stamp;
}

void NewFile::publish() {
  rename_file(partial_, path_);
  partial_.clear();
}

std::string file_text(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return std::move(text).str();
}

FileStamp write_atomically(const std::filesystem::path& file, const FileContent& content) {
  NewFile written(file);
  content(written);
  const FileStamp stamp = written.finish();
  written.publish();
  sync_folder(file.parent_path());
  return stamp;
}

void write_text_file(const std::filesystem::path& file, std::string_view text) {
  if (create_text_file(file, text)) return;
  if (size_and_time_of(file).size != std::ssize(text) || File(file, O_RDONLY).head(std::ssize(text)) != text)
    throw Error(ExitCode::bad_input, "is in the way, and is left as it is. Move it, or choose another --out",
                {file.string()});
}

bool create_text_file(const std::filesystem::path& file, std::string_view text) {
  if (name_is_taken(file)) return false;
  make_directories(file.parent_path());
  File created(file, O_WRONLY | O_CREAT | O_EXCL);
  try {
    created.write(text);
    created.sync();
    created.close();
  } catch (const Error&) {
    ::unlink(file.c_str());
    throw;
  }
  return true;
}

void rename_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (::rename(from.c_str(), to.c_str()) != 0) fail_on_file("write", to, errno);
}

void remove_file(const std::filesystem::path& file) {
  if (::unlink(file.c_str()) != 0 && errno != ENOENT) fail_on_file("remove", file, errno);
}

void sync_folder(const std::filesystem::path& folder) {
  File(nearest_existing(folder), O_RDONLY | O_DIRECTORY).sync();
}

void make_directories(const std::filesystem::path& folder) {
  std::error_code error;
  if (!folder.empty()) std::filesystem::create_directories(folder, error);
  if (error) fail_on_file("create", folder, error.value());
}

bool path_exists(const std::filesystem::path& path) { return ::access(path.c_str(), F_OK) == 0; }

bool name_is_taken(const std::filesystem::path& path) {
  struct stat status {};
  return ::lstat(path.c_str(), &status) == 0;
}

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
