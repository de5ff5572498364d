// The checks behind a run's verdict. docs/reference/trust.md lists them with their limits.
#pragma once

#include "run/monitors/run_statistics.hpp"
#include "setup/advice/advice.hpp"

namespace ostro {

/// What the run knows of itself besides its summary.
struct Evidence {
  const Job& job;
  const CaseReview& review;
  const Settling& settling;
  Extremes extremes;        ///< Over the part of the run that its results come from.
  bool is_growing = false;  ///< Whether the nudge is still growing.
};

/// Collective. The simulation holds the summary's flow.
Trust judge_trust(const Summary& summary, const Evidence& evidence, Simulation& simulation);

// These add their doubts to `trust`.
void check_settling(const Summary& summary, const Evidence& evidence, Trust& trust);
void check_resolution(const Summary& summary, const Evidence& evidence, Simulation& simulation, Trust& trust);
void check_motion(const Summary& summary, const Case& flow, Trust& trust);
void check_scalars(const Summary& summary, const Job& job, Trust& trust);

/// A value above the first limit is doubtful, and one above the second is unsound.
inline Verdict verdict_for(double value, double doubtful, double unsound) {
  return value > unsound ? Verdict::unsound : value > doubtful ? Verdict::doubtful : Verdict::sound;
}

std::vector<std::string> results_of_body(const BodySummary& body);
/// Whether the result tells where a body is, or how fast.
bool is_result_of_path(const std::string& path);
std::vector<std::string> results_of_scalars(const Summary& summary);
inline std::string result_of_wall(const WallSummary& wall) {
  return std::string("boundaries.") + face_names.at(wall.face);
}
/// Returns the results that follow from the resistance of the passages. They are all those that the case does
/// not prescribe, except the bodies'.
std::vector<std::string> results_of_passages(const Summary& summary, const Case& flow);

}  // namespace ostro
