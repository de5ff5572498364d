#include "io/support/text.hpp"

#include <charconv>
#include <cmath>

namespace ostro {

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("&<>\"'").find(letter) != std::string_view::npos) {
      escaped += "&#" + std::to_string(int(letter)) + ';';
    } else if (static_cast<unsigned char>(letter) < ' ' && letter != '\n' && letter != '\t' &&
               letter != '\r') {
      escaped += "\uFFFD";
    } else {
      escaped += letter;
    }
  }
  return escaped;
}

double parse_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? value : NAN;
}

}  // namespace ostro
