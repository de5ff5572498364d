#include "study/run_result.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <set>

#include "run/results/summary.hpp"
#include "study/study_json.hpp"

namespace ostro {
namespace {

/// A longer list is a curve, which has a file of its own.
constexpr std::size_t longest_listed_array = 32;

double number_or_nan(const StudyJson& json) { return json.is_number() ? json.get<double>() : std::nan(""); }

void collect_quantities(const StudyJson& json, const std::string& path,
                        std::vector<RunQuantity>& quantities) {
  if (json.is_number() || json.is_null()) quantities.push_back({path, number_or_nan(json)});
  if (json.is_array() && json.size() <= longest_listed_array) {
    for (std::size_t item = 0; item < json.size(); ++item)
      collect_quantities(json[item], fmt::format("{}[{}]", path, item), quantities);
  }
  if (!json.is_object()) return;
  for (auto item = json.begin(); item != json.end(); ++item) {
    const bool is_place = item->is_array() && (item.key() == "points" ||
                                               (item.key() == "position" && !path.starts_with("bodies.")));
    if (!is_place) collect_quantities(*item, path + "." + item.key(), quantities);
  }
}

std::string largest_index(const StudyJson& vector) {
  std::size_t largest = 0;
  for (std::size_t item = 1; item < vector.size(); ++item)
    if (std::abs(number_or_nan(vector[item])) > std::abs(number_or_nan(vector[largest]))) largest = item;
  return fmt::format("[{}]", largest);
}

/// Returns the owner and the name of each main result of heat and species. The surface that gives off the
/// most heat stands for all, and the port with the most outflow for all ports.
std::vector<std::pair<std::string, std::string>> main_scalar_results(const StudyJson& summary) {
  std::string surface, outlet, powered;
  double heat_flow = 0, outflow = 0;
  for (const std::string group : {"bodies", "boundaries"})
    for (auto owner = summary.at(group).begin(); owner != summary.at(group).end(); ++owner) {
      const auto number = [&](const char* key) { return number_or_nan(owner->value(key, StudyJson())); };
      if (owner->contains("nusselt") && (surface.empty() || number("heat_flow") > heat_flow)) {
        surface = group + "." + owner.key();
        heat_flow = number("heat_flow");
      }
      if (powered.empty() && owner->contains("thermal_resistance")) powered = group + "." + owner.key();
      if (-number("flow_rate") > outflow) {
        outlet = group + "." + owner.key();
        outflow = -number("flow_rate");
      }
    }
  std::vector<std::pair<std::string, std::string>> results{{surface, "nusselt"},
                                                           {powered, "thermal_resistance"}};
  if (summary.contains("heat")) {
    if (surface.empty())
      results.emplace_back(outlet.empty() ? "heat" : outlet, outlet.empty() ? "mean" : "temperature");
    results.emplace_back(powered.empty() ? surface : "heat.hottest",
                         powered.empty() ? "heat_flow" : "temperature");
  }
  const StudyJson species = summary.value("species", StudyJson::object());
  for (auto one = species.begin(); one != species.end(); ++one)
    results.emplace_back((outlet.empty() ? "" : outlet + ".") + "species." + one.key(), "mixing");
  return results;
}

/// Returns the paths of what a moving body is there for, below its own. A body in a stream has its drag too.
std::vector<std::string> main_motion_results(const StudyJson& body, bool is_steady) {
  if (body.contains("morison")) return {"morison.cd", "morison.ci"};
  if (body.contains("power_number")) return {"statistics.power_number.mean"};
  const StudyJson& statistics = body.at("statistics");
  const std::string axis = largest_index(statistics.at("position").at("amplitude"));
  if (statistics.at("position").at("frequency").at(std::stoul(axis.substr(1))) > 0 && !is_steady)
    return {"statistics.position.amplitude" + axis, "statistics.position.frequency" + axis};
  const StudyJson& spin = statistics.at("spin").at("mean");
  if (body.at("peak_speed") == 0)
    return {"statistics.spin.mean" + (spin.is_array() ? largest_index(spin) : ""), "statistics.power.mean"};
  if (body.value("has_coefficients", true)) return {};
  return {"peak_speed"};
}

/// The headline has the last values of a steady flow, and the means of any other.
void choose_headline(const StudyJson& summary, RunResult& result) {
  const auto add = [&](const std::string& owner, const std::string& name, const std::string& index = {}) {
    const std::string mean = owner + ".statistics." + name + ".mean" + index,
                      last = owner + "." + name + index;
    const std::string& path = result.status != "steady" && result.find(mean) ? mean : last;
    if (result.find(path)) result.headline.push_back(path);
  };
  const auto is_port = [](const StudyJson& boundary) { return boundary.contains("flow_rate"); };
  const StudyJson& ports = summary.at("boundaries");
  const StudyJson& bodies = summary.at("bodies");
  bool has_motion = false;
  for (auto body = bodies.begin(); body != bodies.end(); ++body) {
    const std::string owner = "bodies." + body.key();
    const bool moves = body->contains("peak_speed") && bodies.size() <= most_listed_bodies;
    has_motion |= moves;
    if (moves)
      for (const std::string& path : main_motion_results(*body, result.status == "steady"))
        if (result.find(owner + "." + path)) result.headline.push_back(owner + "." + path);
    // Where nothing passes through, a body is there for its torque.
    if ((!moves || body->contains("power_number")) && std::none_of(ports.begin(), ports.end(), is_port) &&
        !result.find("flow.permeability") && !body->value("has_coefficients", true) && bodies.size() <= 2)
      add(owner, "torque", body->at("torque").is_array() ? largest_index(body->at("torque")) : "");
    if (!body->value("has_coefficients", true)) continue;
    add(owner, "cd");
    add(owner, "cl");
    if (result.find(owner + ".statistics.strouhal").value_or(0) > 0) add(owner + ".statistics", "strouhal");
  }
  add("flow", "permeability");
  if (result.headline.empty()) add("flow", "pressure_drop");
  for (auto port = ports.begin(); port != ports.end() && result.headline.size() < (has_motion ? 1 : 2);
       ++port) {
    add("boundaries." + port.key(), "pressure");
    add("boundaries." + port.key(), "flow_rate");
  }
  for (auto wall = ports.begin(); wall != ports.end() && result.headline.empty(); ++wall)
    if (wall->contains("mean_wall_shear"))
      add("boundaries." + wall.key(), "mean_wall_shear", largest_index(wall->at("mean_wall_shear")));
  if (result.headline.empty() && result.find("flow.drive_period")) {
    add("flow", "mean_velocity", largest_index(summary.at("flow").at("mean_velocity")));
    add("flow", "kinetic_energy");
  }
  const auto of_flow = std::ssize(result.headline);
  for (const auto& [owner, name] : main_scalar_results(summary)) add(owner, name);
  std::ranges::rotate(result.headline, result.headline.begin() + of_flow);
  if (result.headline.empty()) result.headline = {"flow.kinetic_energy", "flow.max_speed"};
}

Trust trust_of(const StudyJson& json) {
  Trust trust{verdict_named(json.at("verdict").get<std::string>()),
              json.at("reasons").get<std::vector<std::string>>()};
  for (const auto& result : json.at("results").items())
    trust.results[result.key()] = verdict_named(result.value().get<std::string>());
  return trust;
}

/// Returns "flow.statistics.mean_velocity.mean[0]" for "flow.mean_velocity[0]".
std::string path_of_mean(const std::string& path) {
  const std::size_t name = std::min(path.rfind('.'), path.size()),
                    index = std::min(path.find('[', name), path.size());
  return path.substr(0, name) + ".statistics" + path.substr(name, index - name) + ".mean" +
         path.substr(index);
}

RunResult result_of(const StudyJson& summary) {
  RunResult result{.status = summary.at("status").get<std::string>(),
                   .state_hash = summary.at("state_hash").get<std::string>(),
                   .steps = summary.at("steps").get<std::int64_t>(),
                   .seconds = number_or_nan(summary.at("performance").at("seconds")),
                   .warnings = summary.at("warnings").get<std::vector<std::string>>()};
  if (summary.contains("divergence")) result.message = summary.at("divergence").value("message", "");
  if (summary.contains("trust")) result.trust = trust_of(summary.at("trust"));
  if (!result.is_complete()) return result;
  result.has_constant_drive = summary.at("flow").value("has_constant_drive", false);
  if (summary.contains("heat"))
    result.scalars["heat"] = summary.at("heat").value("has_constant_drive", false);
  const StudyJson species = summary.value("species", StudyJson::object());
  for (auto one = species.begin(); one != species.end(); ++one)
    result.scalars["species." + one.key()] = one->value("has_constant_drive", false);

  for (const char* key :
       {"bodies", "flow", "boundaries", "heat", "species", "probes", "profiles", "steps", "time", "units"}) {
    if (summary.contains(key)) collect_quantities(summary.at(key), key, result.quantities);
  }
  choose_headline(summary, result);
  for (const StudyJson& entry : summary.at("expect")) {
    std::string quantity = entry.at("quantity").get<std::string>();
    if (entry.contains("at") && entry.at("at").is_number())
      quantity += fmt::format(" at {:g} s", entry.at("at").get<double>());
    const double actual = number_or_nan(entry.at("actual"));
    if (!result.find(quantity)) result.quantities.push_back({quantity, actual});
    result.comparisons.push_back({quantity, entry.value("source", ""), actual,
                                  number_or_nan(entry.at("value")), number_or_nan(entry.at("tolerance")),
                                  entry.value("passed", false)});
  }
  return result;
}

}  // namespace

bool RunResult::met_expectations() const { return std::ranges::all_of(comparisons, &Comparison::passed); }

std::optional<double> RunResult::find(std::string_view path) const {
  const auto found = std::ranges::find(quantities, path, &RunQuantity::path);
  if (found == quantities.end() || !std::isfinite(found->value)) return std::nullopt;
  return found->value;
}

std::optional<double> RunResult::interval_of(std::string_view path) const {
  constexpr std::string_view mean = ".mean";
  if (!without_indices(path).ends_with(mean)) return find(std::string(path) + "_interval");
  return find(std::string(path).replace(path.rfind(mean), mean.size(), ".interval"));
}

std::optional<std::string> RunResult::scalar_of(const std::string& path) const {
  const std::string keys = "." + without_indices(path) + ".";
  const auto has = [&](const std::string& part) { return keys.find(part) != std::string::npos; };
  for (const auto& scalar : scalars)
    if (scalar.first != "heat" && has("." + scalar.first + ".")) return scalar.first;
  constexpr std::array of_heat{".heat_flow", ".heat_transfer_coefficient.", ".nusselt", "temperature.",
                               ".thermal_resistance."};
  if (scalars.contains("heat") && (path.starts_with("heat.") || std::ranges::any_of(of_heat, has)))
    return "heat";
  return std::nullopt;
}

std::optional<double> RunResult::range_of_temperature(const std::string& path) const {
  if (scalar_of(path) != "heat") return std::nullopt;
  const std::string keys = without_indices(path) + ".";
  const auto is_of_fluid = [&](const std::string& key) {
    return keys.starts_with("heat." + key) || keys.starts_with("heat.statistics." + key);
  };
  if (keys.find("temperature.") == std::string::npos &&
      std::ranges::none_of(std::array{"mean.", "min.", "max.", "bulk.", "ambient."}, is_of_fluid))
    return std::nullopt;
  return find("heat.hottest.temperature").value_or(0) - find("heat.min").value_or(0);
}

double RunResult::unsettled_part(const std::string& path, double size) const {
  const std::string plain = without_indices(path);
  const bool is_statistic = plain.find(".statistics.") != std::string::npos;
  if (is_statistic && plain.ends_with(".mean")) return interval_of(path).value_or(size);
  if (const std::optional<double> interval = find(path + "_interval")) return *interval;
  const std::optional<std::string> scalar = scalar_of(path);
  const auto ends_plain = [&](const char* ending) { return plain.ends_with(ending); };
  // These are fixed by the geometry, or belong to an instant that the case names.
  if (!(scalar ? scalars.at(*scalar) : has_constant_drive) ||
      std::ranges::any_of(std::array{".volume", "porosity", ".sample_length", ".wetted_area", " s", "_time",
                                     ".peak_speed", ".rotor_diameter"},
                          ends_plain))
    return 0;

  const auto from_mean = [&](const std::string& last) {
    const std::string mean = path_of_mean(last);
    return std::abs(find(last).value_or(0) - find(mean).value_or(0)) + interval_of(mean).value_or(HUGE_VAL);
  };
  const bool is_square = std::ranges::any_of(std::array{"energy", "enstrophy", "dissipation"}, ends_plain);
  const double distance = find(scalar.value_or("flow") + ".distance_to_steady").value_or(HUGE_VAL);
  const double left = std::min(from_mean(path), distance * size * (is_square ? 2 : 1));
  if (std::isfinite(left) || is_statistic || plain.starts_with("profiles."))
    return std::isfinite(left) ? left : 0;
  return size * std::fmin(from_mean("flow.kinetic_energy") / find("flow.kinetic_energy").value_or(0), 1);
}

RunResult read_run_result(const std::filesystem::path& folder) {
  try {
    std::ifstream file(folder / summary_name);
    return result_of(StudyJson::parse(file));
  } catch (const StudyJson::exception&) {
    return {};
  }
}

std::vector<std::string> quantity_paths(std::span<const RunResult> results) {
  std::vector<std::string> paths;
  std::set<std::string_view> seen;
  for (const RunResult& result : results) {
    for (const RunQuantity& quantity : result.quantities) {
      if (seen.insert(quantity.path).second) paths.push_back(quantity.path);
    }
  }
  return paths;
}

std::vector<std::string> headline_paths(std::span<const RunResult> results) {
  // Where only some runs are steady, the means of the others serve them all.
  const bool has_unsteady = std::ranges::any_of(
      results, [](const RunResult& result) { return result.is_complete() && result.status != "steady"; });
  std::vector<std::string> paths;
  for (const RunResult& result : results) {
    if (has_unsteady && result.status == "steady") continue;
    for (const std::string& path : result.headline) {
      if (std::ranges::find(paths, path) == paths.end()) paths.push_back(path);
    }
  }
  return paths;
}

ExitCode exit_code_of(std::span<const RunResult> results) {
  ExitCode code = ExitCode::done;
  for (const RunResult& result : results) {
    if (result.status == "failed") return result.failure;
    if (result.status == "diverged") code = ExitCode::diverged;
    if (!result.met_expectations()) code = std::max(code, ExitCode::expectation_failed);
  }
  return code;
}

std::string without_indices(std::string_view path) {
  std::string plain;
  bool inside = false;
  for (const char letter : path) {
    if (!inside && letter != '[') plain += letter;
    inside = letter == '[' || (inside && letter != ']');
  }
  return plain;
}

}  // namespace ostro
