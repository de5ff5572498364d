// Files that are either whole or absent. Every failure throws Error (machine failure).
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

struct XXH3_state_s;

namespace ostro {

/// Names the file, what could not be done to it, and the system's reason.
[[noreturn]] void fail_on_file(std::string_view action, const std::filesystem::path& file, int error_number);

/// The 64-bit XXH3 digest of all the bytes that were added.
class Digest {
 public:
  Digest();
  void add(std::span<const std::byte> bytes);
  [[nodiscard]] std::uint64_t value() const;

 private:
  std::shared_ptr<XXH3_state_s> state_;
};

std::uint64_t digest_of_text(std::string_view text);

/// An open file descriptor. Whoever writes to it must call close(), since the destructor reports nothing.
class File {
 public:
  File() = default;
  /// `flags` are those of open(2). Errors name the file as `known_as`, if that is given.
  File(const std::filesystem::path& path, int flags, const std::filesystem::path& known_as = {});
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  [[nodiscard]] bool is_open() const { return descriptor_ >= 0; }
  [[nodiscard]] std::int64_t size() const;
  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
  /// Fills `bytes` from `offset` on.
  void read(std::int64_t offset, std::span<std::byte> bytes) const;
  /// Returns the first `count` bytes, or all of a shorter file.
  [[nodiscard]] std::string head(std::int64_t count) const;
  /// Returns the digest of the first `count` bytes.
  [[nodiscard]] std::uint64_t digest(std::int64_t count) const;
  void truncate(std::int64_t size);
  /// Waits until the disk holds what was written.
  void sync();
  /// Network file systems and quotas may report a lost write only here, and only once.
  void close();
  /// Returns false if another holds the lock. The lock ends when the file is closed or the process ends.
  bool try_lock();

 private:
  std::filesystem::path path_;
  int descriptor_ = -1;
};

/// These facts tell a file from another that has taken its place.
struct FileStamp {
  std::int64_t size = -1;     ///< It is negative if there is no regular file.
  std::int64_t modified = 0;  ///< The time of the last change, in nanoseconds.
  std::uint64_t digest = 0;
};

/// Returns the file's stamp without reading it, so the digest is zero.
FileStamp size_and_time_of(const std::filesystem::path& file);

/// The ending of a file that is still being written.
inline constexpr std::string_view partial_suffix = ".ostro.part";

/// A file that is written under a temporary name, and is removed unless it is published.
class NewFile {
 public:
  explicit NewFile(std::filesystem::path file);
  NewFile(const NewFile&) = delete;
  NewFile& operator=(const NewFile&) = delete;
  ~NewFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
  /// Returns the digest of the bytes so far.
  [[nodiscard]] std::uint64_t digest() const { return digest_.value(); }
  /// Puts the bytes on the disk, and closes the file.
  FileStamp finish();
  /// Gives a finished file its true name, in place of whatever had it.
  void publish();

 private:
  std::filesystem::path path_, partial_;
  File file_;
  Digest digest_;
};

using FileContent = std::function<void(NewFile&)>;

/// Returns all the bytes of a file, or none if it cannot be read.
std::string file_text(const std::filesystem::path& file);

/// Replaces whatever has that name, so the caller must know that Ostro wrote that file. OwnFiles keeps track
/// of that.
FileStamp write_atomically(const std::filesystem::path& file, const FileContent& content);
/// Leaves alone a file that has that text already. Throws Error (bad input) if anything else has the name.
void write_text_file(const std::filesystem::path& file, std::string_view text);
/// Returns false, and writes nothing, if something has that name already.
bool create_text_file(const std::filesystem::path& file, std::string_view text);

void rename_file(const std::filesystem::path& from, const std::filesystem::path& to);
/// A file that is absent is no failure.
void remove_file(const std::filesystem::path& file);
void make_directories(const std::filesystem::path& folder);
/// Waits until the disk holds the names in the folder.
void sync_folder(const std::filesystem::path& folder);
/// Returns false also where the system will not say.
bool path_exists(const std::filesystem::path& path);
/// Returns true also for a link that leads nowhere.
bool name_is_taken(const std::filesystem::path& path);
/// Returns `path` itself, or the closest folder above it that exists.
std::filesystem::path nearest_existing(const std::filesystem::path& path);

/// Returns a user's name as one part of a path: what could leave the folder becomes %XX.
std::string file_name_for(std::string_view name);

}  // namespace ostro
