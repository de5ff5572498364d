// A temporary folder, small cases, and ways to read what a run wrote.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "run/results/summary.hpp"

namespace ostro::test {

namespace fs = std::filesystem;

class Scratch {
 public:
  Scratch() {
    std::string pattern = fs::temp_directory_path() / "ostro_test_XXXXXX";
    if (::mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
    root_ = pattern;
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(root_, ignored);
  }

  fs::path operator/(const fs::path& name) const { return root_ / name; }

 private:
  fs::path root_;
};

inline std::string read_file(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

inline void write_file(const fs::path& file, const std::string& text) {
  std::ofstream(file, std::ios::binary) << text;
}

inline bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

/// Returns every file under a folder by its relative name, with a digest of its bytes.
inline std::map<std::string, std::size_t> digests_in(const fs::path& folder) {
  std::map<std::string, std::size_t> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder))
    if (entry.is_regular_file())
      files[entry.path().lexically_relative(folder)] = std::hash<std::string>()(read_file(entry.path()));
  return files;
}

/// Returns the digests of tables, indexes, snapshots and surfaces, which a restart must repeat byte for byte.
inline std::map<std::string, std::size_t> results_in(const fs::path& folder) {
  auto files = digests_in(folder);
  std::erase_if(files, [](const auto& file) {
    return file.first == "summary.json" || file.first == "case.yaml" || file.first == "report.html" ||
           file.first == ".ostro" || file.first.starts_with("checkpoint/");
  });
  return files;
}

/// Returns the numbers of a summary that no clock and no split may change.
inline std::map<std::string, double> result_numbers(const Summary& summary) {
  auto numbers = summary_numbers(summary);
  std::erase_if(numbers, [](const auto& number) { return number.first.starts_with("performance."); });
  return numbers;
}

/// Returns the files that a .pvd index lists.
inline std::vector<fs::path> listed_in(const fs::path& index) {
  const std::string text = read_file(index), key = " file=\"";
  std::vector<fs::path> files;
  for (std::size_t at = text.find(key); at != std::string::npos; at = text.find(key, at)) {
    at += key.size();
    files.push_back(index.parent_path() / text.substr(at, text.find('"', at) - at));
  }
  return files;
}

/// Returns the columns of a table with plain names. Throws on a row of the wrong length.
inline std::map<std::string, std::vector<double>> read_columns(const fs::path& file) {
  std::ifstream stream(file);
  std::vector<std::string> names;
  std::map<std::string, std::vector<double>> columns;
  for (std::string line; std::getline(stream, line);) {
    std::vector<std::string> cells;
    std::istringstream row(line);
    for (std::string cell; std::getline(row, cell, ',');) cells.push_back(cell);
    if (names.empty()) {
      names = cells;
      continue;
    }
    if (cells.size() != names.size()) throw std::runtime_error(file.string() + " has a broken row: " + line);
    for (std::size_t cell = 0; cell < cells.size(); ++cell)
      columns[names[cell]].push_back(std::stod(cells[cell]));
  }
  return columns;
}

/// A rod in a pulsing stream, with all that a restart has to carry. A step is 0.01 s, a pulse 200 steps.
inline constexpr const char* pulsing_channel = R"yaml(
name: pulse
domain: {size: [0.48, 0.2], spacing: 0.01}
fluid: {viscosity: 5e-4}
reference: {velocity: 0.04, length: 0.06}
numerics: {time_step: 0.01}
boundaries:
  x_min: {type: velocity, velocity: [0.04, 0], ramp: 1, scale: 1 + 0.2 * sin(pi * t)}
  x_max: {type: outflow, sponge: 0.08}
  y_min: wall
  y_max: wall
bodies: [{name: rod, shape: circle, center: [0.15, 0.09], radius: 0.03}]
probes:
  - {name: wake, points: [[0.3, 0.1]], every_steps: 7}
  - {name: line, from: [0.4, 0.02], to: [0.4, 0.18], count: 3}
run: {steps: 1000, steady: 1e-9}
output:
  report: false
  every_steps: 250
  views: [{name: coarse, stride: 2, every: 3.333}]
execution: {backend: cpu, threads: 1, steps_per_pass: 2}
)yaml";

/// A cavity far too coarse for its Reynolds number.
inline constexpr const char* unstable_cavity = R"yaml(
name: unstable
domain: {size: [1, 1], cells: [32, 32]}
fluid: {viscosity: 1e-5}
numerics: {collision: bgk, les: none, lattice_velocity: 0.15}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: {type: wall, velocity: [1, 0]}}
run: {steps: 20000}
execution: {backend: cpu, threads: 1, steps_per_pass: 1}
)yaml";

}  // namespace ostro::test
