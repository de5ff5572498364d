// The keys that a fluid's preset and `tunnel` stand for. They are written into the document before it is
// read, so that all later steps see an ordinary case.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/case/conform.hpp"
#include "io/job.hpp"

namespace ostro {

/// Each takes a conformed document without faults, and picks only keys that it does not give.
std::vector<Pick> pick_fluid(const CaseNode& root, Reading& reading);

struct TunnelPicks {
  std::vector<Pick> picks;
  std::vector<std::string> warnings;
  std::optional<double> wake_width;  ///< See Case::wake_width.
};

/// The fluid's picks have been written into the document.
TunnelPicks pick_tunnel(const CaseNode& root, Reading& reading);

/// Gives a job with moving bodies and no length of its own one, and a goal. Its numerics have been picked.
void pick_motion_run(const CaseNode& root, Job& job);

}  // namespace ostro
