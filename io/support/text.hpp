// Text on its way into markup, and numbers on their way out of text.
#pragma once

#include <string>
#include <string_view>

namespace ostro {

/// Escapes the text for the content or an attribute of an XML or HTML element. Control characters, which XML
/// forbids, become U+FFFD.
std::string xml_text(std::string_view text);

/// Returns NaN unless the whole text is a number.
double parse_number(std::string_view text);

}  // namespace ostro
