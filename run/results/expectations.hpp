// The `expect` entries of a case, held against the numbers of summary.json.
#pragma once

#include <vector>

#include "io/job.hpp"
#include "run/results/summary.hpp"

namespace ostro {

/// Needs no run. Throws one Error (bad input) that lists each quantity of `expect` and `run.confidence` that
/// the run could never give.
void check_expectation_paths(const Job& job);

/// A quantity that the summary lacks, or that is not finite, fails.
std::vector<ExpectationResult> judge_expectations(const std::vector<Expectation>& expectations,
                                                  const Summary& summary);

/// Collective. Adds the job's results to the summary. Where the run passed the time of an `at` before the
/// case named it, the values are read from `history`, if that is given.
void judge_expectations(const Job& job, Summary& summary, const std::filesystem::path& history = {});

}  // namespace ostro
