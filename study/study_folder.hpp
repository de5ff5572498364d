// The output folder of a study: its tables, and a folder for each run.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "io/support/folder.hpp"
#include "run/run.hpp"

namespace ostro {

class StudyFolder {
 public:
  /// This writes nothing. `tables` are the files of this kind of study. Throws Error (bad input) if what the
  /// folder holds does not go with `earlier`.
  StudyFolder(const std::filesystem::path& root, std::vector<std::string> tables, EarlierRun earlier);

  [[nodiscard]] const std::filesystem::path& root() const { return folder_.root(); }

  OwnFiles& files() { return folder_; }

  /// Adds a run to the study, and writes nothing. Gives whether the run has ended already, as this very job.
  /// Throws Error (bad input) if its folder holds something else.
  bool admit(const std::string& run_folder, const Job& job);
  /// Throws Error (bad input) if resuming with the admitted runs would drop one of the earlier study.
  void refuse_dropped_runs() const;

  /// Locks the folder, removes an earlier study if it is to be replaced, and lists the runs.
  void claim();

 private:
  OutputFolder folder_;
  std::vector<std::string> names_;
  EarlierRun earlier_;
  /// For each run's folder, a digest of all that decides its flow.
  std::map<std::string, std::string> earlier_runs_, runs_;
};

}  // namespace ostro
