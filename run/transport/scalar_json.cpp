#include "run/transport/scalar_json.hpp"

#include <nlohmann/json.hpp>

namespace ostro {
namespace {

nlohmann::ordered_json& entry_at(nlohmann::ordered_json& json, const ResultPath& path) {
  nlohmann::ordered_json* entry = &json;
  for (const std::string& key : path) entry = &(*entry)[key];
  return *entry;
}

void add_detail_json(nlohmann::ordered_json& entry, const ScalarDetail& detail, int dimensions) {
  if (const auto* number = std::get_if<double>(&detail.value)) entry = *number;
  if (const auto* text = std::get_if<std::string>(&detail.value)) entry = *text;
  if (const auto* place = std::get_if<Vec3>(&detail.value))
    for (int axis = 0; axis < dimensions; ++axis) entry.push_back((*place)[axis]);
}

/// The statistics of a quantity lie beside it, under `statistics`.
void add_course_json(nlohmann::ordered_json& json, const ScalarResults& results) {
  const ScalarCourse& course = results.course;
  const auto own = [&](const ResultPath& keys) -> auto& { return entry_at(json, below(results.root, keys)); };
  own({"numerical_diffusion"}) = course.numerical_diffusion;
  own({"has_constant_drive"}) = course.has_constant_drive && course.is_sustained;
  if (course.drive_period) own({"drive_period"}) = *course.drive_period;
  if (course.steadiness.is_closing_in) own({"distance_to_steady"}) = course.steadiness.distance;
  if (course.statistics_from) own({"statistics", "from"}) = *course.statistics_from;
  for (const ScalarQuantity& quantity : results.quantities) {
    if (!quantity.statistics) continue;
    ResultPath path = quantity.path;
    path.insert(path.end() - 1, "statistics");
    const auto& [mean, min, max, interval] = *quantity.statistics;
    entry_at(json, path) = {{"mean", mean}, {"interval", interval}, {"min", min}, {"max", max}};
  }
}

}  // namespace

void add_scalars_json(nlohmann::ordered_json& json, const Summary& summary) {
  for (std::size_t scalar = 0; scalar < summary.scalars.size(); ++scalar) {
    const ScalarResults& results = summary.scalars[scalar];
    for (const ScalarQuantity& quantity : results.quantities) entry_at(json, quantity.path) = quantity.value;
    for (const ScalarDetail& detail : results.details)
      add_detail_json(entry_at(json, detail.path), detail, summary.domain.dimensions);
    add_course_json(json, results);
    for (const ProbeSummary& probe : summary.probes)
      entry_at(json, path_of_probe(probe, results)) = probe.scalars.at(scalar);
  }
}

}  // namespace ostro
