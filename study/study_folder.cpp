#include "study/study_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "io/case/picked_job.hpp"
#include "report/page/report.hpp"
#include "run/restart/resume.hpp"
#include "study/run_result.hpp"

namespace ostro {
namespace {

constexpr const char* run_list_name = ".runs";

std::string run_list_heading(int format) {
  return fmt::format("# Ostro study, format {}. Each run's folder, and a digest of its flow:", format);
}

/// The digests of format 1 are of other keys, and come back empty.
std::map<std::string, std::string> read_run_list(const std::filesystem::path& file) {
  std::ifstream stream(file);
  std::string heading;
  if (std::getline(stream, heading) && heading != run_list_heading(1) && heading != run_list_heading(2))
    throw Error(ExitCode::bad_input, "is damaged, or from a newer Ostro; choose another --out",
                {file.string()});
  std::map<std::string, std::string> runs;
  for (std::string folder, digest; stream >> folder >> digest;) {
    if (!folder.starts_with('/') && folder.find("..") == std::string::npos)
      runs[folder] = heading == run_list_heading(1) ? "" : digest;
  }
  return runs;
}

/// A summary older than the case is that of a shorter run, which was extended and then killed.
bool has_ended_as(const Job& job, const std::filesystem::path& folder) {
  const std::string stored = file_text(folder / resolved_case_name);
  std::error_code absent;
  // The run may have fallen back to safer picks, or be older than any picks.
  bool is_same = stored == job.given_yaml;
  for (std::optional<Job> tried = job; tried && !is_same; tried = safer_job(*tried, 0))
    is_same = stored == tried->resolved_yaml;
  if (!is_same ||
      last_write_time(folder / summary_name, absent) < last_write_time(folder / resolved_case_name, absent))
    return false;
  const RunResult result = read_run_result(folder);
  return result.is_complete() || result.status == "diverged";
}

/// Leaves what Ostro did not write, and the folders that hold it.
void remove_run(const std::filesystem::path& folder) {
  if (!path_exists(folder / own_list_name)) return;
  OutputFolder output(folder);
  output.clear();
  output.close();
  remove_file(folder / own_list_name);
  ::rmdir(folder.c_str());
  ::rmdir(folder.parent_path().c_str());
}

bool lies_within(const std::filesystem::path& path, const std::filesystem::path& folder) {
  std::error_code unknown;
  for (std::filesystem::path above = absolute(path, unknown); above.has_relative_path();
       above = above.parent_path()) {
    if (equivalent(above, folder, unknown)) return true;
  }
  return false;
}

}  // namespace

StudyFolder::StudyFolder(const std::filesystem::path& root, std::vector<std::string> tables,
                         EarlierRun earlier)
    : folder_(root),
      names_(std::move(tables)),
      earlier_(earlier),
      earlier_runs_(read_run_list(root / run_list_name)) {
  if (folder_.holds_results() && earlier != EarlierRun::overwrite) {
    const bool is_this_kind = path_exists(root / names_.front());
    if (earlier == EarlierRun::refuse || !is_this_kind)
      throw Error(ExitCode::bad_input,
                  fmt::format("{} holds {} it with --overwrite, or choose another --out", root.string(),
                              is_this_kind ? "an earlier study. Go on with --resume, replace"
                                           : "the results of another command. Replace"));
  }
  names_.emplace_back(run_list_name);
  // If a study was copied without the list of its files, its list of runs shows that the files are Ostro's.
  if (earlier == EarlierRun::resume && !earlier_runs_.empty() && !folder_.lists(run_list_name))
    folder_.adopt_by_appearance(names_);
  folder_.adopt_by_appearance({report_name});
  folder_.refuse_foreign_files(names_);
}

bool StudyFolder::admit(const std::string& run_folder, const Job& job) {
  const Scaling scaling = derive_scaling(job.flow);
  const std::string& digest = runs_[run_folder] = physics_digest(job, scaling);
  if (job.initial_from && lies_within(*job.initial_from, root()))
    throw Error(ExitCode::bad_input,
                fmt::format("lies in {}, which this study writes to; choose another --out", root().string()),
                {.key = "initial.from"});

  const std::filesystem::path folder = root() / run_folder;
  const OutputFolder output(folder);
  output.refuse_foreign_files({resolved_case_name, summary_name});
  if (earlier_ == EarlierRun::overwrite || !output.holds_results()) return false;
  if (earlier_ == EarlierRun::refuse)
    throw Error(ExitCode::bad_input,
                fmt::format("{} holds an earlier run. Replace it with --overwrite, or choose "
                            "another --out",
                            folder.string()));
  const auto before = earlier_runs_.find(run_folder);
  const bool is_changed =
      before != earlier_runs_.end() && !before->second.empty() && before->second != digest;
  if (!is_changed && !output.is_incomplete() && has_ended_as(job, folder)) return true;
  plan_resume(job, output);  // It names the keys that differ, where it can.
  if (is_changed)
    throw Error(
        ExitCode::bad_input,
        fmt::format("cannot resume: {} holds another flow. Undo the change to the case or its files, or "
                    "start anew with --overwrite",
                    folder.string()));
  return false;
}

void StudyFolder::refuse_dropped_runs() const {
  if (earlier_ != EarlierRun::resume) return;
  for (const auto& run : earlier_runs_) {
    if (runs_.contains(run.first) || !path_exists(root() / run.first)) continue;
    throw Error(
        ExitCode::bad_input,
        fmt::format("cannot resume: the study in {} has {} runs, and this one {}. Repeat its command, or "
                    "start anew with --overwrite",
                    root().string(), earlier_runs_.size(), runs_.size()));
  }
}

void StudyFolder::claim() {
  folder_.claim();
  if (earlier_ != EarlierRun::resume) {
    for (const auto* runs : {&earlier_runs_, &runs_}) {
      for (const auto& run : *runs) remove_run(root() / run.first);
    }
    folder_.clear();
  }
  std::string list = run_list_heading(2) + "\n";
  for (const auto& [folder, digest] : runs_) list += folder + " " + digest + "\n";
  folder_.write_text(run_list_name, list);
}

}  // namespace ostro
