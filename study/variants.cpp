#include "study/variants.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/spelling.hpp"
#include "io/case/csv.hpp"
#include "io/case/text_file.hpp"

namespace ostro {
namespace {

constexpr std::size_t most_variants = 100'000;

std::vector<std::string> take_values(std::string_view& text, const CsvDialect& dialect,
                                     const Location& where) {
  CsvRow row = take_csv_row(text, dialect);
  if (!row.fault.empty()) throw Error(ExitCode::bad_input, row.fault, where);
  return std::move(row.cells);
}

void refuse_repeated_keys(std::vector<std::string> keys, const Location& where) {
  std::ranges::sort(keys);
  if (const auto twice = std::ranges::adjacent_find(keys); twice != keys.end())
    throw Error(ExitCode::bad_input, in_quotes(*twice) + " is varied twice; give all its values in one place",
                where);
}

}  // namespace

std::vector<std::string> VariantTable::overrides(std::size_t row) const {
  std::vector<std::string> assignments;
  for (std::size_t key = 0; key < keys.size(); ++key) {
    if (!rows[row][key].empty()) assignments.push_back(keys[key] + "=" + rows[row][key]);
  }
  return assignments;
}

VariantTable parse_vary_list(std::string_view text) {
  const std::size_t equals = text.find('=');
  const std::string key(trimmed(text.substr(0, equals)));
  if (equals == std::string_view::npos || key.empty())
    throw Error(ExitCode::bad_input, in_quotes(text) + " must be KEY=A,B,C, as in fluid.viscosity=1e-3,2e-3",
                {"--vary"});
  const Location where{"--vary", 0, key};
  const std::string line = replaced(text.substr(equals + 1), "\n", " ");
  std::string_view rest = line;
  VariantTable variants{{key}, {}};
  for (std::string& value : take_values(rest, {.holds_yaml = true, .keeps_quotes = true}, where)) {
    if (value.empty())
      throw Error(ExitCode::bad_input,
                  "has an empty value; remove the spare comma, or write null to remove the key", where);
    variants.rows.push_back({std::move(value)});
  }
  return variants;
}

VariantTable parse_variant_table(std::string_view bytes, const std::string& file) {
  const std::string text = decode_text(bytes, {file});
  VariantTable variants{{}, {}};
  CsvDialect dialect{.holds_yaml = true};
  Location where{file, 1};
  for (std::string_view rest = text, before = rest; !rest.empty(); before = rest) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    if (line.find_first_not_of(" \t,;") == std::string_view::npos || trimmed(line).starts_with('#')) {
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    } else if (variants.keys.empty()) {
      if (const std::size_t first = line.find_first_of(",;\t"); first != std::string_view::npos)
        dialect.separator = line[first];
      variants.keys = take_values(rest, dialect, where);
      while (variants.keys.size() > 1 && variants.keys.back().empty()) variants.keys.pop_back();
      const auto is_no_key = [](const std::string& key) {
        return key.empty() || key.front() < 'A' || key.find('=') != std::string::npos;
      };
      if (std::ranges::any_of(variants.keys, is_no_key))
        throw Error(ExitCode::bad_input,
                    "the first row must name a key for each column, such as fluid.viscosity", where);
      refuse_repeated_keys(variants.keys, where);
    } else {
      std::vector<std::string>& row = variants.rows.emplace_back(take_values(rest, dialect, where));
      while (row.size() > variants.keys.size() && row.back().empty()) row.pop_back();
      if (row.size() != variants.keys.size())
        throw Error(
            ExitCode::bad_input,
            fmt::format("this row has {} values for {} keys; write decimals with a point, and leave a "
                        "cell empty to keep the case's value",
                        row.size(), variants.keys.size()),
            where);
    }
    where.line += int(std::ranges::count(before.substr(0, before.size() - rest.size()), '\n'));
  }
  if (variants.rows.empty())
    throw Error(ExitCode::bad_input, "holds no variant; it needs a row of keys, and then a row for each",
                {file});
  return variants;
}

VariantTable product_of(const VariantTable& outer, const VariantTable& inner) {
  if (outer.rows.size() * inner.rows.size() > most_variants)
    throw Error(ExitCode::bad_input,
                fmt::format("this makes more than the limit of {} variants; split the sweep", most_variants));
  VariantTable product{outer.keys, {}};
  product.keys.insert(product.keys.end(), inner.keys.begin(), inner.keys.end());
  refuse_repeated_keys(product.keys, {"--vary"});
  for (const std::vector<std::string>& first : outer.rows) {
    for (const std::vector<std::string>& second : inner.rows) {
      std::vector<std::string>& row = product.rows.emplace_back(first);
      row.insert(row.end(), second.begin(), second.end());
    }
  }
  return product;
}

}  // namespace ostro
