// The output folder of a run or a study: what may be written there, and what is in the way.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/support/own_files.hpp"

namespace ostro {

inline constexpr const char* resolved_case_name = "case.yaml";
/// Holds the earlier results while --resume computes them again.
inline constexpr const char* earlier_results_folder = "before_resume/";

class OutputFolder : public OwnFiles {
 public:
  /// This writes nothing. It throws Error: bad input if another run is using the folder, machine failure if
  /// it cannot be written.
  explicit OutputFolder(std::filesystem::path root);

  /// Returns whether an earlier run left files here.
  [[nodiscard]] bool holds_results() const;
  /// Throws Error (bad input) if a foreign file has one of these names. The first '*' in one stands for a
  /// step, from `first_step` on, and a second for any number.
  void refuse_foreign_files(const std::vector<std::string>& patterns, std::int64_t first_step = 0) const;

  /// Removes what earlier runs wrote, and nothing else. Names that begin with `spared` stay.
  void clear(const std::string& spared = {});
  /// Renames a file of anyone's to <stem><ending>, or with a number between them if that is taken. It stays
  /// Ostro's if it was. Returns the new name.
  std::string set_aside(const std::string& name, const std::string& stem, const std::string& ending);

  /// Returns whether the last run was stopped, or failed, before it had written all its files.
  [[nodiscard]] bool is_incomplete() const { return note("files") == "incomplete"; }
  void set_incomplete(bool incomplete) { set_note("files", incomplete ? "incomplete" : "complete"); }
};

}  // namespace ostro
