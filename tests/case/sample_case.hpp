// Small cases, and ways to load them, that the tests of this folder share.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "io/case/text_file.hpp"
#include "io/job.hpp"
#include "tests/output/scratch.hpp"

namespace ostro {

using Overrides = std::vector<std::string>;

/// Schafer and Turek's 2D-1 at 20 cells a diameter.
inline const std::string channel_case = R"(name: channel
parameters: {Um: 0.3, H: 0.41}
domain:
  size: [2.2, H]
  spacing: 0.005
fluid:
  viscosity: 1.0e-3
boundaries:
  x_min: {type: velocity, velocity: ["4*Um*y*(H-y)/H^2", 0], ramp: 5}
  x_max: {type: pressure, pressure: 0}
  y_min: wall
  y_max: wall
bodies:
  - {name: cylinder, shape: circle, center: [0.2, 0.2], radius: 0.05}
run:
  steps: 100000
)";

/// A unit square or cube of 32 cells a side, periodic on every axis.
inline const std::string periodic_square = R"(domain: {size: [1, 1], cells: [32, 32]}
fluid: {viscosity: 0.01}
boundaries: {x_min: periodic, x_max: periodic, y_min: periodic, y_max: periodic}
run: {steps: 1}
)";
inline const std::string periodic_cube = R"(domain: {size: [1, 1, 1], cells: [32, 32, 32]}
fluid: {viscosity: 0.01}
boundaries: {x_min: periodic, x_max: periodic, y_min: periodic, y_max: periodic, z_min: periodic, z_max: periodic}
run: {steps: 1}
)";

inline Job load_text(const std::string& text, const Overrides& overrides = {}) {
  return parse_job(text, "case.yaml", overrides);
}

/// Returns the message of the bad-input error that the call throws.
inline std::string refusal_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.code() == ExitCode::bad_input ? error.what() : "(another exit code)";
  }
  return "(accepted)";
}

inline std::string refusal_of(const std::string& text, const Overrides& overrides = {}) {
  return refusal_of([&] { load_text(text, overrides); });
}

inline testing::AssertionResult mentions(const std::string& message, const std::string& part) {
  if (message.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "\"" << part << "\" is not in: " << message;
}

struct ScratchFolder : test::Scratch {
  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& bytes) {
    std::filesystem::create_directories((*this / name).parent_path());
    test::write_file(*this / name, bytes);
    return *this / name;
  }
};

}  // namespace ostro
