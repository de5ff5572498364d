// Rows of text as aligned columns, Markdown or CSV. The first row is the header.
#pragma once

#include <string>
#include <vector>

namespace ostro {

using TextRows = std::vector<std::vector<std::string>>;

std::string aligned_table(const TextRows& rows);
std::string markdown_table(const TextRows& rows);

/// The table follows RFC 4180. Text that a spreadsheet would take for a formula gets an apostrophe in front.
std::string csv_table(const TextRows& rows);

}  // namespace ostro
