#include "io/case/column_title.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <stdexcept>
#include <utility>

#include "core/expression_tokens.hpp"
#include "core/spelling.hpp"
#include "io/case/quantity.hpp"
#include "io/case/text_file.hpp"

namespace ostro {
namespace {

constexpr std::size_t longest_unit_word = 60;

constexpr std::string_view time_words =
    "t time times timestamp zeit temps tiempo tempo tijd tid delay duration";
/// What may follow a time word in a title without being its unit.
constexpr std::string_view time_qualifiers =
    "stamp stamps point points value values axis elapsed rel relative abs absolute total sim simulation "
    "physical "
    "since from after start of the i k n 0 1";
constexpr std::string_view pure_number_words =
    "- -- 1 a.u. a.u au dimensionless unitless nondimensional non-dimensional none norm norm. normalised "
    "normalized relative rel rel. factor ratio";
/// Units that no fixed factor turns into SI.
constexpr std::string_view unconvertible_units =
    "week weeks month months year years ccm "
    "frame frames tick ticks sample samples step steps timestep index iteration iterations beat beats cycle "
    "cycles phase count counts px pixel pixels voxel voxels lu gal gpm cfm sccm mil thou volt volts mv";
/// Units that are also subscripts, as in Q_in, u_bar, Q_PA and U/Um. So are all single letters.
constexpr std::string_view subscript_units = "in In IN min Min MIN bar PA MPA Um rev rad St hr HR";

bool is_small_letter(char letter) { return letter >= 'a' && letter <= 'z'; }
bool is_capital_letter(char letter) { return letter >= 'A' && letter <= 'Z'; }

struct TitleWord {
  std::string text;
  bool in_brackets = false;
  char after = ' ';  ///< The last comma, colon or equals sign between it and the word before.
};

/// What stands in brackets is one word, and so are "mL per min", "t / ms" and "m s^-1".
std::vector<TitleWord> words_of_title(std::string_view title) {
  std::string text(title);
  for (const auto& [from, to] : {std::pair{" per ", "/"},
                                 {"_per_", "/"},
                                 {" /", "/"},
                                 {"/ ", "/"},
                                 {"mm Hg", "mmHg"},
                                 {"illi-", "illi"},
                                 {"illi ", "illi"},
                                 {"illi_", "illi"},
                                 {"icro-", "icro"},
                                 {"icro ", "icro"},
                                 {"icro_", "icro"},
                                 {"\uff08", "("},
                                 {"\uff09", ")"}})
    text = replaced(text, from, to);
  std::vector<TitleWord> words;
  char after = ' ';
  for (std::size_t at = 0; at < text.size();) {
    const char letter = text[at];
    if (is_among(letter, " \t,:=;|\"')]}>")) {
      if (is_among(letter, ",:=")) after = letter;
      ++at;
      continue;
    }
    const bool in_brackets = is_among(letter, "([{<");
    const std::size_t first = at + std::size_t(in_brackets);
    at = std::min(text.find_first_of(in_brackets ? ")]}>" : " \t,:=;|\"([{<", first), text.size());
    std::string word(trimmed(std::string_view(text).substr(first, at - first)));
    if (!in_brackets && !words.empty() && (word.ends_with("-1") || word.ends_with("\u207b\u00b9")) &&
        find_unit(word)) {
      words.back().text += " " + word;
    } else if (!word.empty()) {
      words.push_back({std::move(word), in_brackets, std::exchange(after, ' ')});
    }
  }
  return words;
}

/// The places where a part of a word starts: after _, / or -, and at the capital of "timeMs".
std::vector<std::size_t> starts_of_parts(std::string_view word) {
  std::vector<std::size_t> starts{0};
  for (std::size_t at = 1; at < std::min(word.size(), longest_unit_word); ++at) {
    const bool is_hump = is_small_letter(word[at - 1]) && is_capital_letter(word[at]);
    if (is_among(word[at - 1], "_/-.") || is_hump) starts.push_back(at);
  }
  return starts;
}

/// In small letters, and without what stands in brackets.
std::vector<std::string> parts_of_words(std::span<const TitleWord> words) {
  std::vector<std::string> parts;
  for (const TitleWord& word : words) {
    if (word.in_brackets) continue;
    std::vector<std::size_t> starts = starts_of_parts(word.text);
    starts.push_back(word.text.size());
    for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
      std::string part = lower_case(word.text.substr(starts[i], starts[i + 1] - starts[i]));
      std::erase_if(part, [](char letter) { return is_among(letter, "_/-."); });
      if (!part.empty()) parts.push_back(std::move(part));
    }
  }
  return parts;
}

/// A rate that is written without its slash, as "mlmin", "m3h" and "lpm" are.
std::optional<Unit> run_together_rate(const std::string& text) {
  for (const auto& [ending, per] :
       {std::pair{"ps", "/s"}, {"pm", "/min"}, {"ph", "/h"}, {"min", "/min"}, {"s", "/s"}, {"h", "/h"}}) {
    if (text.size() < 3 || !text.ends_with(ending)) continue;
    const std::string amount = text.substr(0, text.size() - std::string_view(ending).size());
    if (is_listed(amount, "l ml ul cc m3 cm3 mm3 cm mm")) return find_unit(amount + per);
  }
  return std::nullopt;
}

/// Headers are often in capitals, and write "ml_s" for mL/s.
std::optional<WrittenUnit> unit_as_written(std::string_view text) {
  if (text.empty() || text.size() > longest_unit_word || is_among(text[0], "/_")) return std::nullopt;
  const std::string plain = replaced(text, "_", "/");
  std::optional<Unit> unit = find_unit(plain);
  if (!unit) unit = find_unit(lower_case(plain));
  if (!unit) unit = run_together_rate(lower_case(plain));
  if (!unit) return std::nullopt;
  return WrittenUnit{*unit, plain};
}

std::optional<WrittenUnit> unit_in_brackets(std::string_view text) {
  if (is_listed(lower_case(text), pure_number_words)) return WrittenUnit{{}, std::string(text)};
  return unit_as_written(text.starts_with("in ") ? text.substr(3) : text);
}

bool is_subscript(const std::string& text) {
  return (text.size() == 1 && text != "%") || is_listed(text, subscript_units);
}

/// The first and longest run of a word's parts that is a unit: "ml_s" in "flow_ml_s", "ms" in
/// "ms_since_start".
std::optional<WrittenUnit> unit_in_word(std::string word, bool is_name, std::optional<Dimension> expected) {
  word = replaced(word, "_in_", "__");
  const auto fits = [&](const WrittenUnit& found) { return found.unit.dimension == expected; };
  for (const std::size_t start : starts_of_parts(word)) {
    for (std::size_t end = std::min(word.size(), longest_unit_word); end > start; --end) {
      if (end < word.size() && word[end] != '_') continue;
      std::optional<WrittenUnit> found = unit_as_written(word.substr(start, end - start));
      // A title's first letter is its symbol, as the h of "h_mm" and the L of "L/D" are.
      if (!found || (is_name && start == 0 && name_length(replaced(word, "_", " ")) == 1 && !fits(*found)))
        continue;
      if (fits(*found) || !is_subscript(found->text)) return found;
    }
  }
  for (const std::string_view name : {"time", "t", "x", "y"}) {
    if (!lower_case(word).starts_with(name) || word.size() == name.size()) continue;
    std::optional<WrittenUnit> found = unit_as_written(word.substr(name.size()));
    if (found && fits(*found) && !is_subscript(found->text) && found->text != "min") return found;
  }
  return std::nullopt;
}

/// Whether the word holds a power of ten, as "x1000", "10^-3 s" and "t/1e-3" do.
bool has_multiplier(std::string word) {
  for (const std::string_view sign : {"\u00d7", "*", "/", "x"}) word = replaced(word, sign, " ");
  return std::ranges::any_of(split_text(word, ' '), [](std::string_view piece) {
    const double number = parse_plain_number(piece.substr(0, number_length(piece))).value_or(0);
    return number > 0 && number != 1 && std::abs(std::remainder(std::log10(number), 1.0)) < 1e-9;
  });
}

/// Whether a word is a quotient of like quantities, as "Q/Q_mean" and "x/c" are.
bool is_ratio(const std::string& word, std::optional<Dimension> expected) {
  const std::string divisor = lower_case(word.substr(word.find('/') + 1));
  return !divisor.empty() &&
         (divisor[0] == lower_case(word)[0] || is_listed(divisor, "mean max peak ref average avg chord") ||
          (divisor.size() == 1 && expected == Dimension{1}));
}

std::invalid_argument unknown_unit(std::string_view text) {
  return std::invalid_argument(in_quotes(text) + " is no unit that Ostro knows");
}

/// For a title in which no unit was found: throws if something stands where a unit would.
void refuse_unknown_unit(std::span<const TitleWord> words, std::optional<Dimension> expected) {
  const bool is_time = expected == Dimension{0, 1};
  for (std::size_t i = 0; i < words.size(); ++i) {
    const TitleWord& word = words[i];
    const bool is_argument = word.in_brackets && is_listed(lower_case(word.text), "t x time");
    const bool follows_in = i > 0 && words[i - 1].text == "in" && i + 1 == words.size();
    const std::size_t slash = word.text.find('/');
    if (word.in_brackets ? !is_argument : follows_in || (i > 0 && word.after == ','))
      throw unknown_unit(word.text);
    if (slash != std::string::npos && (is_time || !is_ratio(word.text, expected)))
      throw unknown_unit(word.text.substr(i == 0 ? slash + 1 : 0));
  }
  bool follows_time = false;
  for (const std::string& part : parts_of_words(words)) {
    // Words such as "phase" and "sample" describe a flow or a coordinate, but they count a time.
    const bool is_description = !is_time && is_listed(part, "phase sample step index cycle beat");
    if (is_listed(part, unconvertible_units) && !is_description) throw unknown_unit(part);
    if (follows_time && !is_listed(part, time_qualifiers) && !is_listed(part, time_words))
      throw unknown_unit(part);
    follows_time = follows_time || (is_time && is_listed(part, time_words));
  }
}

}  // namespace

bool is_same_unit(const Unit& one, const Unit& other) {
  return one.dimension == other.dimension && std::abs(one.si_factor / other.si_factor - 1) < 1e-9;
}

std::optional<WrittenUnit> unit_of_cell(std::string_view cell) {
  cell = trimmed(cell);
  const bool in_brackets =
      cell.size() >= 2 && is_among(cell.front(), "([{<") && is_among(cell.back(), ")]}>");
  if (in_brackets)
    return cell.size() == 2 ? WrittenUnit{{}, "-"}
                            : unit_in_brackets(trimmed(cell.substr(1, cell.size() - 2)));
  if (cell == "-" || cell.starts_with("in ")) return unit_in_brackets(cell);
  return words_of_title(cell).size() == 1 ? unit_as_written(words_of_title(cell)[0].text) : std::nullopt;
}

bool names_time(std::string_view title) {
  return std::ranges::any_of(parts_of_words(words_of_title(title)),
                             [](const std::string& part) { return is_listed(part, time_words); });
}

std::optional<WrittenUnit> unit_of_title(std::string_view title, std::optional<Dimension> expected) {
  const std::vector<TitleWord> words = words_of_title(title);
  std::optional<WrittenUnit> unit;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const TitleWord& word = words[i];
    if (has_multiplier(word.text)) throw std::invalid_argument(in_quotes(word.text) + " may be a multiplier");
    if (word.text == "in" && !word.in_brackets && i + 1 < words.size()) continue;
    const std::optional<WrittenUnit> found =
        word.in_brackets ? unit_in_brackets(word.text) : unit_in_word(word.text, i == 0, expected);
    if (!found) continue;
    if (unit && !is_same_unit(unit->unit, found->unit))
      throw std::invalid_argument(in_quotes(unit->text) + " and " + in_quotes(found->text) +
                                  " are two units");
    unit = found;
  }
  if (!unit) refuse_unknown_unit(words, expected);
  return unit;
}

std::vector<WrittenUnit> units_of_remark(std::string_view remark) {
  const std::vector<TitleWord> words = words_of_title(remark.substr(remark.starts_with("% ") ? 1 : 0));
  const auto is_number = [&](std::size_t i) { return i < words.size() && number_length(words[i].text) > 0; };
  const std::vector<std::string> parts = parts_of_words(words);
  const bool is_about_units = words.size() == 1 || std::ranges::any_of(parts, [](const std::string& part) {
                                return part.starts_with("unit");
                              });
  const bool is_about_time = names_time(remark);
  std::vector<WrittenUnit> units;
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string text = words[i].text;
    if (text.ends_with('.')) text.pop_back();
    const bool follows_in = i > 0 && lower_case(words[i - 1].text) == "in";
    const bool is_stated = words[i].in_brackets || follows_in || is_about_units;
    const bool is_measurement = (i > 0 && is_number(i - 1) && !words[i].in_brackets) ||
                                (is_number(i + 1) && words[i + 1].after != ' ');
    if (is_measurement || is_number(i) || (text == "in" && !words[i].in_brackets && i + 1 < words.size()))
      continue;
    std::optional<WrittenUnit> found;
    if (is_stated && (text.size() > 1 || !is_capital_letter(text[0])))
      found = unit_as_written(text.starts_with("in ") ? text.substr(3) : text);
    // Any other unit must stand in a word for the time, as in "t/ms", or next to one.
    if (!found && (names_time(text) || (i > 0 && names_time(words[i - 1].text))))
      found = unit_in_word(text, false, Dimension{0, 1});
    // In a sentence on the time, "ms" and "minutes" are units, but "second" and "min" may be plain words.
    if (!found && is_about_time && (text.ends_with('s') || text.ends_with("sec")) && text.size() > 1 &&
        text != "us")
      found = unit_as_written(text);
    if (found) units.push_back(*found);
  }
  return units;
}

std::string unit_after_label(std::string_view remark) {
  const std::vector<TitleWord> words = words_of_title(remark);
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (is_among(words[i].after, ":=") && is_listed(lower_case(words[i - 1].text), "unit units"))
      return words[i].text;
  }
  return {};
}

std::vector<std::string> titles_between_spaces(std::string_view line) {
  std::vector<std::string> titles;
  bool is_open = false;  // Whether the last title ends in "in" or a slash.
  for (const TitleWord& word : words_of_title(line)) {
    const std::string text = word.in_brackets ? "[" + word.text + "]" : word.text;
    const bool is_unit =
        word.in_brackets || word.text == "in" ||
        (unit_as_written(word.text) && (word.text.size() > 1 || is_listed(word.text, "s m %")));
    if (titles.empty() || !(is_unit || is_open) || (!is_open && unit_of_cell(titles.back()))) {
      titles.push_back(text);
    } else {
      titles.back() += " " + text;
    }
    is_open = text == "in" && titles.back() != text;
  }
  return titles;
}

}  // namespace ostro
