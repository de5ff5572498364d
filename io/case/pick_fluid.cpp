#include <fmt/format.h>

#include <algorithm>

#include "io/case/sections.hpp"
#include "io/case/setup_picks.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/estimate/scalar_inputs.hpp"
#include "setup/fluid_presets.hpp"

namespace ostro {
namespace {

/// The reference temperature, or else the middle of those that the case states: the film temperature.
double temperature_of_case(const CaseNode& root, double otherwise) {
  if (root["heat"]["reference"].exists()) return root["heat"]["reference"].number();
  const Vec3 middle = root["domain"]["origin"].vector() + 0.5 * root["domain"]["size"].vector();
  GivenRange range;
  for (const CaseNode* node : stated_temperatures(root)) {
    try {
      const double value = node->value(middle);
      range.include({value, value});
    } catch (const Error&) {  // A formula need have no value there.
    }
  }
  return range.is_empty() ? otherwise : round_to_digits(range.middle(), 6);
}

}  // namespace

std::vector<Pick> pick_fluid(const CaseNode& root, Reading& reading) {
  const CaseNode& fluid = root["fluid"];
  const CaseNode& given = fluid["temperature"];
  if (!fluid["preset"].exists()) {
    if (given.exists())
      reading.faults.add(given.where, "chooses the properties of a 'preset'; give one, or remove it");
    return {};
  }
  const FluidPreset& preset = *std::ranges::find(fluid_presets(), fluid["preset"].text, &FluidPreset::name);
  const bool has_heat = root["heat"].exists(), follows_heat = has_heat && !given.exists();
  const double temperature = follows_heat ? temperature_of_case(root, preset.usual_temperature)
                                          : given.number(preset.usual_temperature);
  if (temperature < preset.lowest_temperature - 1e-9 || temperature > preset.highest_temperature + 1e-9) {
    const CaseNode& cause = follows_heat ? root["heat"]["initial"] : given;
    const bool may_be_celsius = !cause.unit && (!follows_heat || temperature < preset.lowest_temperature);
    reading.faults.add(
        cause.where,
        fmt::format("{} {:g} K, but the preset {} holds from {:g} to {:g} degC; {}",
                    follows_heat ? "the case's temperatures lie around" : "is", temperature, preset.name,
                    preset.lowest_temperature - celsius_zero, preset.highest_temperature - celsius_zero,
                    may_be_celsius ? "a bare number is in kelvin, so write one in Celsius as 40 degC"
                    : follows_heat
                        ? "give a fluid.temperature within that range, or the fluid's own properties"
                        : "give the viscosity and the density instead"));
    return {};
  }
  const FluidProperties properties = preset.at(temperature);
  const std::string reason = fmt::format("{} at {:.4g} degC", preset.name, temperature - celsius_zero);
  std::vector<Pick> picks;
  if (follows_heat)
    picks.push_back({"fluid.temperature", fmt::format("{}", temperature),
                     root["heat"]["reference"].exists() ? "the reference temperature"
                                                        : "the middle of the case's temperatures"});
  if (!fluid["density"].exists())
    picks.push_back({"fluid.density", fmt::format("{:.5g}", properties.density), reason});
  // The dynamic viscosity hardly depends on the pressure, so it stays when the case gives another density.
  if (!fluid["viscosity"].exists())
    picks.push_back(
        {"fluid.viscosity", fmt::format("{:.4g} mPa s", 1e3 * properties.dynamic_viscosity), reason});
  for (const auto& [key, value] : {std::pair{"conductivity", properties.conductivity},
                                   {"specific_heat", properties.specific_heat},
                                   {"expansion", properties.expansion}}) {
    if (has_heat && !fluid[key].exists())
      picks.push_back({std::string("fluid.") + key, fmt::format("{:.4g}", value), reason});
  }
  return picks;
}

}  // namespace ostro
