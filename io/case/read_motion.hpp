// A body's `motion`, and the checks of what does not go with it.
#pragma once

#include <optional>

#include "io/case/conform.hpp"
#include "io/job.hpp"

namespace ostro {

/// Nothing if the body has no `motion`. It needs no domain, so a `spin` beside `motion` does not count yet.
std::optional<Motion> read_motion(const CaseNode& body, Reading& reading);

/// A valid `displacement` or `angle`. Throws Error (bad input).
Courses read_courses(const CaseNode& node, const Key& key, bool repeat, int dimensions);
/// Whether a conformed course has a table among its components.
bool has_table(const CaseNode& course);
/// Throws Error (bad input), at `where`, if a formula jumps or has no value between the two times.
void refuse_jumps(const Courses& courses, double from, double until, const Location& where);

/// Gives the body its `motion`, or one for a `spin` that cannot slide its surface. The body has all else.
void read_body_motion(const CaseNode& node, const Domain& domain, Reading& reading, Body& body);

/// Checks the motions against the rest of the case, and notes as picks which spins turn their bodies. It
/// takes a job that has no fault, and throws Error (bad input).
void complete_motions(const CaseNode& root, const Domain& finest, Reading& reading, Job& job);
/// Checks the formulas of all bodies up to the time at which the run ends.
void check_paths(const CaseNode& root, const Case& flow, double until);

}  // namespace ostro
