#include "report/page/json_view.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "io/support/files.hpp"

namespace ostro::report {

JsonView JsonView::operator[](std::string_view name) const {
  const std::string wanted(name);
  if (!value || !value->contains(wanted)) return {};
  return {wanted, {value, &value->at(wanted)}};
}

JsonView JsonView::at(std::size_t index) const {
  return is_array() && index < size() ? JsonView{"", {value, &value->at(index)}} : JsonView();
}

std::vector<JsonView> JsonView::items() const {
  std::vector<JsonView> all;
  if (size() == 0) return all;
  for (auto item = value->begin(); item != value->end(); ++item)
    all.push_back({is_array() ? "" : item.key(), {value, &*item}});
  return all;
}

std::size_t JsonView::size() const { return value && value->is_structured() ? value->size() : 0; }
bool JsonView::exists() const { return value && !value->is_null(); }
bool JsonView::is_array() const { return value && value->is_array(); }
double JsonView::number() const { return value && value->is_number() ? value->get<double>() : NAN; }

std::string JsonView::text() const {
  if (!value) return {};
  if (value->is_boolean()) return value->get<bool>() ? "true" : "false";
  if (value->is_number_integer()) return std::to_string(value->get<std::int64_t>());
  return value->is_string() ? value->get<std::string>() : "";
}

JsonView read_json(const std::filesystem::path& file) {
  using Json = nlohmann::ordered_json;
  JsonView root{"", std::make_shared<const Json>(Json::parse(file_text(file), nullptr, false))};
  const double format = root["format"].number();
  if (format > 1)
    throw Error(ExitCode::bad_input, "is of a later format than this Ostro reads. Use a newer one",
                {file.string()});
  if (format != 1)
    throw Error(ExitCode::bad_input, "is damaged, or not Ostro's. Run the case again to remake it",
                {file.string()});
  return root;
}

}  // namespace ostro::report
