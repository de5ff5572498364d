#include "run/monitors/profiles.hpp"

#include <algorithm>

#include "io/case/csv.hpp"
#include "io/support/csv_table.hpp"

namespace ostro {

void add_scalar_profiles(ProfileSummary& profile, const Case& flow,
                         const std::function<std::vector<double>(int)>& planes_of) {
  int scalar = 0;
  if (flow.heat) profile.temperature = planes_of(scalar++);
  for (const Species& species : flow.species) profile.species.emplace_back(species.name, planes_of(scalar++));
}

Vec3 rms_velocity(const PlaneAverage& plane) {
  Vec3 rms;
  for (int axis = 0; axis < 3; ++axis) rms[axis] = std::sqrt(std::max(plane.reynolds_stress[axis], 0.0));
  return rms;
}

ProfileFigures figures_of(const ProfileSummary& profile) {
  ProfileFigures figures;
  const auto keep_peak = [](double& peak, double value) {
    if (std::abs(value) > std::abs(peak)) peak = value;
  };
  double cells = 0;
  for (const PlaneAverage& plane : profile.planes) {
    cells += double(plane.fluid_cells);
    figures.bulk_velocity += double(plane.fluid_cells) * plane.velocity;
    for (int axis = 0; axis < 3; ++axis) {
      keep_peak(figures.peak_velocity[axis], plane.velocity[axis]);
      keep_peak(figures.peak_rms_velocity[axis], rms_velocity(plane)[axis]);
    }
    for (int part = 0; part < 6; ++part)
      keep_peak(figures.peak_reynolds_stress[part], plane.reynolds_stress[part]);
  }
  figures.bulk_velocity = figures.bulk_velocity / std::max(cells, 1.0);
  return figures;
}

std::string profile_table_name(const std::string& profile) {
  return "profiles/" + file_name_for(profile) + ".csv";
}

std::string profile_table(const ProfileSummary& profile, int dimensions) {
  constexpr std::array parts{"xx", "yy", "zz", "xy", "yz", "xz"};
  std::string text;
  for (std::size_t number = 0; number < profile.planes.size(); ++number) {
    const PlaneAverage& plane = profile.planes[number];
    std::string header, row;
    const auto add = [&](const std::string& column, double value) {
      header += (header.empty() ? "" : ",") + csv_cell(column);
      append_cell(row, value);
    };
    const auto add_vector = [&](const std::string& name, Vec3 vector) {
      for (int axis = 0; axis < dimensions; ++axis) add(name + "xyz"[axis], vector[axis]);
    };
    add({"xyz"[profile.axis]}, plane.position);
    add("fluid_cells", double(plane.fluid_cells));
    add_vector("velocity_", plane.velocity);
    add("pressure", plane.pressure);
    add_vector("rms_velocity_", rms_velocity(plane));
    for (std::size_t part = 0; part < parts.size(); ++part)
      if (dimensions == 3 || parts[part][1] != 'z')
        add(std::string("reynolds_stress_") + parts[part], plane.reynolds_stress[part]);
    if (!profile.temperature.empty()) add("temperature", profile.temperature[number]);
    for (const auto& [name, values] : profile.species) add("species." + name, values[number]);
    text += (text.empty() ? header + "\n" : "") + row + "\n";
  }
  return text;
}

}  // namespace ostro
