// Time averages over planes: their figures, and profiles/<name>.csv.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "setup/case.hpp"
#include "solver/measurements.hpp"

namespace ostro {

struct ProfileSummary {
  std::string name;
  int axis = 0;
  std::vector<PlaneAverage> planes;
  /// These have a value for each plane. The first is empty without heat.
  std::vector<double> temperature;
  std::vector<std::pair<std::string, std::vector<double>>> species;
};

/// A peak is the value of the largest magnitude.
struct ProfileFigures {
  Vec3 bulk_velocity;  ///< The mean over all fluid cells.
  Vec3 peak_velocity, peak_rms_velocity;
  std::array<double, 6> peak_reynolds_stress{};
};

/// Gives a profile the case's scalars, from `planes_of(scalar)`.
void add_scalar_profiles(ProfileSummary& profile, const Case& flow,
                         const std::function<std::vector<double>(int)>& planes_of);

Vec3 rms_velocity(const PlaneAverage& plane);
ProfileFigures figures_of(const ProfileSummary& profile);

std::string profile_table_name(const std::string& profile);
std::string profile_table(const ProfileSummary& profile, int dimensions);

}  // namespace ostro
