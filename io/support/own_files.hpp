// The files that Ostro wrote in a folder, which are the only ones that it replaces or removes.
//
// The hidden list has a line for each write: the file's size, time, digest and name. A line is on the disk
// before its file takes the name, so a run that is killed leaves no file that is not listed. A file is
// Ostro's as long as it has the bytes of one of its lines. If its time is unchanged too, it need not be read.
#pragma once

#include <chrono>
#include <exception>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "io/support/files.hpp"

namespace ostro {

inline constexpr const char* own_list_name = ".ostro";

/// Names are relative to the folder. Threads may share one. Failures throw Error.
class OwnFiles {
 public:
  /// This does not touch the disk.
  explicit OwnFiles(std::filesystem::path root) : root_(std::move(root)) {}
  OwnFiles(const OwnFiles&) = delete;
  OwnFiles& operator=(const OwnFiles&) = delete;
  /// Commits the staged files, and ignores a failure.
  ~OwnFiles();

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  /// Reads and locks the list, if there is one, and writes nothing. Throws Error (bad input) if another run
  /// holds the lock.
  void open();
  /// Creates the folder and the list if need be, and locks them.
  void claim();
  /// Commits, and lets go of the lock.
  void close();

  /// Returns the names of all files that were ever listed, even if they are gone.
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] bool lists(const std::string& name) const;
  /// Returns whether the file is there, as Ostro left it.
  [[nodiscard]] bool is_own(const std::string& name) const;
  /// Returns whether a file that is not Ostro's, or has been changed, has the name.
  [[nodiscard]] bool is_foreign(const std::string& name) const;
  /// Throws Error with that code if the name is foreign.
  void refuse_foreign(const std::string& name, ExitCode code) const;
  /// Returns a word that the list keeps under a key, or an empty text.
  [[nodiscard]] std::string note(const std::string& key) const;

  // These take effect at the next commit. None replaces a foreign file.
  /// Writes the file under a temporary name. Waiting for the disk is slow, so files share a commit: one is
  /// made here if the last is half a second old.
  void stage(const std::string& name, const FileContent& content);
  void stage_text(const std::string& name, std::string_view text);
  /// Gives one of Ostro's files another name.
  void move(const std::string& from, const std::string& to);
  /// Lists a file that was written elsewhere.
  void record(const std::string& name, const FileStamp& stamp);
  /// Lists the file as it is now.
  void adopt(const std::string& name);
  /// Until the file is listed again, it counts as Ostro's if it begins with the first `bytes` that it has
  /// now.
  void let_grow(const std::string& name, std::int64_t bytes);
  /// Until the name is listed again, any file that takes it counts as Ostro's.
  void reserve(const std::string& name);
  /// This serves a folder whose list has only names, or was lost. It lists the files that have these names,
  /// are not listed, and begin as Ostro's of their kind do. A '*' stands for a number.
  void adopt_by_appearance(const std::vector<std::string>& patterns);
  void set_note(const std::string& key, const std::string& word);

  void commit();
  /// Stages and commits. The file that is replaced may be kept under another name.
  void write(const std::string& name, const FileContent& content, const std::string& keep_old_as = {});
  void write_text(const std::string& name, std::string_view text);

  /// Removes the file, unless it is foreign.
  void remove(const std::string& name);
  /// Removes those of Ostro's files that `choose` picks, and the folders that this leaves empty.
  void remove_all(const std::function<bool(const std::string& name)>& choose);
  /// Removes what interrupted writes left beside the files of these names.
  void remove_partial_files(const std::vector<std::string>& patterns) const;
  /// Shortens the list to the files that still exist.
  void forget_removed();

 private:
  struct Entry {
    FileStamp stamp;
    bool may_grow = false;
  };

  void open_list(int flags);
  void read_line(const std::string& line);
  void remember(const std::string& name, const Entry& entry);
  void enter(const std::string& name, const Entry& entry);
  /// Returns the entry whose size and digest the file has, or null.
  [[nodiscard]] const Entry* entry_of(const std::string& name) const;
  void queue(const std::string& name, const FileContent& content, const std::string& keep_old_as);

  std::filesystem::path root_;
  mutable std::recursive_mutex mutex_;
  File list_;
  std::int64_t list_bytes_ = 0;  ///< The list's length up to the end of its last whole line.
  bool has_heading_ = false;
  std::map<std::string, std::vector<Entry>> entries_;
  std::map<std::string, std::string> notes_;

  // The next commit writes these lines, makes these moves and publishes these files, in that order.
  std::string new_lines_;
  std::vector<std::pair<std::string, std::string>> moves_;
  std::map<std::string, std::unique_ptr<NewFile>> staged_;
  std::chrono::steady_clock::time_point last_commit_ = std::chrono::steady_clock::now();
  /// A commit that failed may have lost any thread's files, so every later commit throws this too.
  std::exception_ptr failure_;
};

}  // namespace ostro
