// The output folder of a run before its first step: whether the job may use it, and how it is made ready.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/support/folder.hpp"
#include "run/restart/checkpoint.hpp"
#include "run/run.hpp"

namespace ostro {

/// The note in a folder's list with the step that a run must reach to replace earlier_results_folder.
inline constexpr const char* earlier_steps_note = "earlier_steps";

std::string surface_name(const Body& body);
std::string surface_name_of_face(int face);
/// Those of all bodies, and of the faces that have one.
std::vector<std::string> surface_names(const Case& flow);

struct RunDestination {
  /// Both write nothing, and throw Error, on every rank, for whatever refuses the job. The first looks for
  /// the checkpoint.
  RunDestination(const Job& job, std::filesystem::path root, EarlierRun earlier);
  void admit(const Job& job);
  /// For the first rank, with the flow at `step`. Locks the folder, clears it unless it has a checkpoint to
  /// go on from, and writes case.yaml. Returns warnings.
  std::vector<std::string> prepare(const Job& job, std::int64_t step);

  std::filesystem::path root;
  EarlierRun earlier;
  std::vector<std::string> names;      ///< Every file that the job may write, but for its case and report.
  std::optional<OutputFolder> folder;  ///< On the first rank.
  CheckpointSearch search;
  bool keeps_case_file = false;  ///< The user has edited the folder's case.yaml, and is running it.
};

}  // namespace ostro
