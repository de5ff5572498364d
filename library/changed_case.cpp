#include "library/changed_case.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ostro {
namespace {

void change_solver(Simulation& simulation, const Case& flow, ChangedPart part) {
  switch (part.kind) {
    case ChangedPart::Kind::face:
      return simulation.set_face(int(part.number), flow.faces[part.number]);
    case ChangedPart::Kind::opening:
      return simulation.set_opening(part.number, flow.openings[part.number]);
    case ChangedPart::Kind::body:
      return simulation.set_surface_motion(part.number, flow.bodies[part.number].velocity,
                                           flow.bodies[part.number].spin);
    case ChangedPart::Kind::forcing:
      return simulation.set_acceleration(flow.acceleration);
  }
}

/// With the digits that read back as the same bits.
std::string numbers_as_yaml(const std::vector<double>& numbers) {
  std::string text;
  for (const double number : numbers) text += fmt::format("{}{}", text.empty() ? "" : ", ", number);
  return numbers.size() == 1 ? text : "[" + text + "]";
}

}  // namespace

ChangedCase::ChangedCase(Runner& runner)
    : runner_(runner),
      loaded_(runner.job()),
      live_(loaded_),
      tell_solver_([&runner](const Case& flow, ChangedPart part) {
        change_solver(runner.simulation_to_change(), flow, part);
      }) {}

void ChangedCase::set(std::string_view path, std::string_view yaml) {
  live_.set(path, yaml, tell_solver_);
  Setting& setting = newest_setting(path);
  setting.yaml = yaml;
  setting.numbers.clear();
}

void ChangedCase::set(std::string_view path, std::span<const double> numbers) {
  live_.set(path, numbers, tell_solver_);
  newest_setting(path).numbers.assign(numbers.begin(), numbers.end());
}

ChangedCase::Setting& ChangedCase::newest_setting(std::string_view path) {
  runner_knows_ = false;
  const auto earlier = std::ranges::find(settings_, path, &Setting::path);
  if (earlier == settings_.end()) return settings_.emplace_back(Setting{std::string(path)});
  std::rotate(earlier, earlier + 1, settings_.end());
  return settings_.back();
}

std::vector<std::string> ChangedCase::settings() const {
  std::vector<std::string> lines;
  lines.reserve(settings_.size());
  for (const auto& [path, yaml, numbers] : settings_)
    lines.push_back(path + "=" + (numbers.empty() ? yaml : numbers_as_yaml(numbers)));
  return lines;
}

void ChangedCase::tell_runner() {
  if (!runner_knows_) runner_.note_changes(live_.job(), settings());
  runner_knows_ = true;
}

void ChangedCase::replace_settings(const std::vector<std::string>& wanted) {
  if (wanted != settings()) {
    live_.restore(loaded_, tell_solver_);
    settings_.clear();
    runner_knows_ = false;
    for (const std::string_view line : wanted) {
      const std::size_t equals = line.find('=');
      set(line.substr(0, equals), line.substr(equals + 1));
    }
  }
  tell_runner();
}

void ChangedCase::load_with(const std::vector<std::string>& wanted, const std::function<void()>& load_flow) {
  const std::vector<std::string> present = settings();
  try {
    replace_settings(wanted);
    load_flow();
  } catch (...) {
    replace_settings(present);
    throw;
  }
}

}  // namespace ostro
