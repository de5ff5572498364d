#include <algorithm>

#include "core/spelling.hpp"
#include "io/case/sections.hpp"
#include "io/case/text_file.hpp"
#include "solver/measure/field_kinds.hpp"

namespace ostro {
namespace {

void check_named_body(const CaseNode& entry, const CaseNode& bodies, Reading& reading) {
  const std::vector<std::string_view> steps = split_text(entry.key, '.');
  if (steps.size() < 2 || steps[0] != "bodies") return;
  std::vector<std::string> names;
  for (const CaseNode& body : bodies.children) names.push_back(body["name"].text);
  if (std::ranges::count(names, steps[1]) > 0) return;
  reading.faults.add(entry.where,
                     "there is no body " + in_quotes(steps[1]) + suggest(steps[1], names, "the bodies are"));
}

bool asks_for_averages(const Job& job) {
  return !job.averages.profiles.empty() ||
         std::ranges::any_of(field_kinds(job.flow), [&](const FieldKind& kind) {
           return kind.is_time_average &&
                  (std::ranges::count(job.output.fields, kind.name) > 0 ||
                   std::ranges::count(job.output.images, kind.name, &ImageSeries::field) > 0);
         });
}

/// These are no faults, since the run may be resumed with a later end.
void warn_of_missing_samples(const CaseNode& section, const Job& job, Reading& reading) {
  const auto warn = [&](const CaseNode& node, const std::string& message) {
    reading.warnings.push_back(locate(node.where, message));
  };
  const Span& length = job.run.length;
  const Span& period = job.averages.every;
  const double from = job.run.statistics_from.value_or(0);
  const CaseNode& every = section[period.steps ? "every_steps" : "every"];
  const bool averages = asks_for_averages(job);
  // Whether a face gets a wall model is not picked yet.
  const bool may_average_walls =
      job.flow.bodies.empty() ? any_boundary(job.flow, &BoundaryKind::is_wall) : job.output.surfaces;
  if (length.seconds && from > *length.seconds) {
    warn(section["from"], std::string("lies after run.until, so this run gathers no statistics") +
                              (averages ? ", and has no samples for its time averages" : ""));
  } else if (every.valid && !averages && !may_average_walls) {
    warn(every, "nothing is averaged; add mean_velocity to output.fields, or give statistics.profiles");
  } else if ((length.seconds && period.seconds.value_or(0) > *length.seconds - from) ||
             (length.steps && period.steps.value_or(0) > *length.steps)) {
    warn(every, "is longer than the time that is averaged, which leaves one sample at most; shorten it");
  }
}

}  // namespace

void read_statistics(const CaseNode& root, Reading& reading, Job& job) {
  for (const CaseNode& entry : root["run"]["confidence"].children) {
    if (!entry.valid) continue;
    check_named_body(entry, root["bodies"], reading);
    job.run.confidence.push_back(
        {entry.key, entry.number(), is_percentage(entry, reading.scope), entry.where});
  }
  const CaseNode& section = root["statistics"];
  job.averages.every = read_period(section);
  check_item_names(section["profiles"], reading);
  for (const CaseNode& profile : section["profiles"].children) {
    const int axis = profile["along"].word("x")[0] - 'x';
    if (axis == 2 && reading.dimensions == 2)
      reading.faults.add(profile["along"].where, "a 2D case has no z; use x or y");
    job.averages.profiles.push_back({profile["name"].word(), axis, profile.where});
  }
  warn_of_missing_samples(section, job, reading);
}

}  // namespace ostro
