#include "io/case/keys.hpp"

#include <algorithm>
#include <map>

#include "core/spelling.hpp"
#include "io/case/keys/row.hpp"
#include "io/case/text_file.hpp"

namespace ostro::key_table {
namespace {

// clang-format off
Key make_case_keys() {
  return Row("", section, "a case")
      .with(Row("format", count, "the version of the case format").within(1, 1e6).no_physics())
      .with(Row("name", name, "of the case and its output folder").no_physics())
      .with(Row("description", text, "free text").no_physics())
      .with(Row("parameters", parameters, "named numbers for expressions").derived())
      .with(tunnel_rows()).with(domain_rows()).with(fluid_rows()).with(heat_rows()).with(species_rows())
      .with(reference_rows()).with(numerics_rows())
      .with(boundary_rows()).with(body_rows()).with(refine_rows()).with(opening_rows()).with(initial_rows())
      .with(forcing_rows())
      .with(run_rows()).with(statistics_rows())
      .with(probe_rows()).with(output_rows()).with(checkpoint_rows()).with(execution_rows()).with(expect_rows())
      .key;
}
// clang-format on

}  // namespace
}  // namespace ostro::key_table

namespace ostro {

std::string listed_choices(std::string_view words) {
  const std::size_t last = words.rfind(' ');
  if (last == std::string_view::npos) return std::string(words);
  return replaced(words.substr(0, last), " ", ", ") + " or" + std::string(words.substr(last));
}

std::string plain_key(std::string_view written) {
  const std::string key = replaced(replaced(lower_case(trimmed(written)), "-", "_"), " ", "_");
  static const std::map<std::string, std::string> spellings{{"centre", "center"},
                                                            {"centre_of_mass", "center_of_mass"},
                                                            {"aluminum", "aluminium"},
                                                            {"colours", "colors"},
                                                            {"regularised", "regularized"}};
  const auto found = spellings.find(key);
  return found == spellings.end() ? key : found->second;
}

std::string suggest_keyword(std::string_view written, const std::vector<std::string>& candidates,
                            std::string_view introduction) {
  static const std::map<std::string, std::string> synonyms{{"no_slip", "wall"},
                                                           {"noslip", "wall"},
                                                           {"no_slip_wall", "wall"},
                                                           {"inlet", "velocity"},
                                                           {"inflow", "velocity"},
                                                           {"outlet", "pressure"},
                                                           {"symmetry", "slip"},
                                                           {"double", "fp64"},
                                                           {"single", "fp32"},
                                                           {"float", "fp32"},
                                                           {"half", "fp16"},
                                                           {"gpu", "cuda"},
                                                           {"nu", "viscosity"},
                                                           {"rho", "density"},
                                                           {"dx", "spacing"},
                                                           {"dt", "time_step"},
                                                           {"end_time", "until"},
                                                           {"k", "conductivity"},
                                                           {"thermal_conductivity", "conductivity"},
                                                           {"cp", "specific_heat"},
                                                           {"heat_capacity", "specific_heat"},
                                                           {"beta", "expansion"},
                                                           {"thermal_expansion", "expansion"},
                                                           {"adiabatic", "wall"},
                                                           {"insulated", "wall"},
                                                           {"concentration", "species"},
                                                           {"scalars", "species"},
                                                           {"flux", "heat_flux"},
                                                           {"obstacles", "bodies"},
                                                           {"turbulence", "les"},
                                                           {"axis", "along"},
                                                           {"colormap", "colors"},
                                                           {"cmap", "colors"},
                                                           {"speed", "velocity"},
                                                           {"curl", "vorticity"},
                                                           {"q", "q_criterion"},
                                                           {"psi", "stream_function"},
                                                           {"noise", "perturbation"},
                                                           {"angular_velocity", "spin"},
                                                           {"omega", "spin"},
                                                           {"rpm", "spin"},
                                                           {"rotation", "angle"},
                                                           {"position", "displacement"},
                                                           {"translation", "displacement"},
                                                           {"spring", "stiffness"},
                                                           {"moment_of_inertia", "inertia"},
                                                           {"dof", "free"},
                                                           {"wall_function", "wall_model"},
                                                           {"ks", "roughness"}};
  const auto found = synonyms.find(plain_key(written));
  const bool is_known = found != synonyms.end() && std::ranges::count(candidates, found->second) > 0;
  return suggest(is_known ? found->second : written, candidates, introduction);
}

const Key* Key::find(std::string_view written) const {
  const auto found = std::ranges::find(keys, plain_key(written), &Key::name);
  return found == keys.end() ? nullptr : &*found;
}

bool Key::has_word(std::string_view word) const { return std::ranges::find(words, word) != words.end(); }

bool Key::applies_to(std::string_view variant) const {
  return variants.empty() || std::ranges::find(variants, variant) != variants.end();
}

const Key& case_keys() {
  static const Key keys = key_table::make_case_keys();
  return keys;
}

}  // namespace ostro
