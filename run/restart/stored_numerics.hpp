// A stored flow goes on with the numerics that it was computed with, whatever Ostro would pick today.
#pragma once

#include "io/job.hpp"
#include "run/restart/checkpoint.hpp"

namespace ostro {

/// Gives each choice that the job leaves to Ostro the value that the checkpoint has, and its bodies and
/// openings the checkpoint's order. States an older checkpoint's physics in today's keys. True if the job has
/// changed.
bool adopt_numerics(Checkpoint& checkpoint, Job& job);

/// The same for what physics_of gave for an earlier run.
bool adopt_numerics(const std::map<std::string, std::string>& stored, Job& job);

}  // namespace ostro
