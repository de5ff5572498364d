// What `ostro check` finds.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/job.hpp"
#include "setup/units/scaling.hpp"
#include "solver/resources.hpp"

namespace ostro {

struct CheckReport {
  Scaling scaling;
  Resources resources;
  std::int64_t disk_free = -1;  ///< Negative if unknown.
  std::int64_t fluid_cells = 0;
  std::vector<double> body_volumes;
  double mlups = 0;
  bool is_own_rate = false;  ///< Whether the rate comes from steps of this case, or of a smaller, empty grid.
  double seconds = 0;        ///< For all planned steps.
  std::string picture, legend;  ///< Empty if it could not be written.
  std::vector<std::string> warnings;
};

std::string check_text(const Job& job, const CheckReport& report);
std::string check_json(const Job& job, const CheckReport& report);
/// Describes a case that is refused, with one error for each line of the message.
std::string refusal_json(const Error& error);

}  // namespace ostro
