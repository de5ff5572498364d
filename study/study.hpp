// What sweeps and grid studies share: check every run, do those that are not done, and keep the tables
// current.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "study/batch.hpp"

namespace ostro {

struct StudyRequest {
  std::filesystem::path case_file;
  std::vector<std::string> overrides;  ///< Each is KEY=VALUE, and holds for every run.
  std::filesystem::path folder;        ///< If it is empty, out/<name> is taken.
  EarlierRun earlier = EarlierRun::refuse;
  MachineChoice machine;
};

/// Reads the case file once. The function gives its job with the request's overrides and then the given ones.
using CaseVariants = std::function<Job(const std::vector<std::string>&)>;
CaseVariants read_case_variants(const StudyRequest& request);

struct Study {
  std::string name, description;
  std::filesystem::path folder;
  std::string status = "running";  ///< It ends as finished or interrupted.
  std::vector<PlannedRun> runs;
  std::vector<RunResult> results;  ///< There is one for each run.
  std::string backend, device;
  Sharing sharing;
  std::vector<SharingTrial> trials;
  BatchTime time;  ///< It leaves out the time before a resume.
};

/// A file in the study's folder, and its text.
struct StudyTable {
  std::string name;
  std::function<std::string(const Study&)> text;
};

/// The first table marks the folder as one of this kind of study. Throws Error: bad input before anything is
/// written, machine failure at any time.
Study run_study(const StudyRequest& request, std::vector<PlannedRun> planned,
                const std::vector<StudyTable>& tables, const StudyCallbacks& callbacks);

}  // namespace ostro
