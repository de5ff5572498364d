// The properties of common solids near 300 K. docs/reference/case-format.md gives their sources.
#pragma once

#include <array>
#include <string_view>

#include "core/scalar_conditions.hpp"

namespace ostro {

struct MaterialPreset {
  std::string_view name;
  Material material;
};

inline constexpr std::array material_presets{
    MaterialPreset{"aluminium", {237, 2700, 900}}, MaterialPreset{"copper", {401, 8960, 385}},
    MaterialPreset{"steel", {50, 7800, 450}},      MaterialPreset{"stainless_steel", {17, 7900, 460}},
    MaterialPreset{"silicon", {148, 2330, 705}},   MaterialPreset{"fr4", {0.343, 1900, 1200}},
    MaterialPreset{"glass", {1, 2500, 750}}};

}  // namespace ostro
