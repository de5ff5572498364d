// The variants of a sweep, from --vary lists and from the rows of a CSV file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ostro {

struct VariantTable {
  std::vector<std::string> keys;  ///< They are written as --set takes them.
  /// Each variant has a YAML value for each key. An empty one leaves the case's own.
  std::vector<std::vector<std::string>> rows{{}};

  /// Returns KEY=VALUE for each value of a row.
  [[nodiscard]] std::vector<std::string> overrides(std::size_t row) const;
};

// These throw Error (bad input).

/// Parses KEY=A,B,C. A comma inside brackets or quotes belongs to its value.
VariantTable parse_vary_list(std::string_view text);

/// Parses a header of keys and a row for each variant, parted by commas, semicolons or tabs.
VariantTable parse_variant_table(std::string_view bytes, const std::string& file);

/// Returns every row of `outer` with every row of `inner`, which changes fastest.
VariantTable product_of(const VariantTable& outer, const VariantTable& inner);

}  // namespace ostro
