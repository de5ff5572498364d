#include "io/case/table_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "core/spelling.hpp"
#include "io/case/text_file.hpp"

namespace ostro {
namespace {

constexpr Dimension time_dimension{0, 1};
constexpr Dimension length_dimension{1};

using Titles = std::vector<std::string>;

class HeaderReader {
 public:
  HeaderReader(const NumberTable& table, TableKind kind, std::optional<Dimension> value,
               std::array<std::size_t, 2> columns)
      : table_(table),
        is_waveform_(kind == TableKind::waveform),
        expected_{is_waveform_ ? time_dimension : length_dimension, is_waveform_ ? value : length_dimension} {
    for (const TextLine& line : table.above) titles_.push_back(split_titles(line.text));
    for (Titles& titles : titles_) {
      if (std::max(columns[0], columns[1]) < titles.size())
        std::tie(titles[0], titles[1]) = std::pair{titles[columns[0]], titles[columns[1]]};
    }
  }

  TableHeader read() {
    const std::optional<std::size_t> title_row = find_title_row();
    const auto is_unit_row = [&](std::size_t row) {
      return row != title_row &&
             (holds_only_units(titles_[row]) || (title_row && stands_for_units(row, *title_row)));
    };
    for (std::size_t row = 0; row < titles_.size(); ++row) {
      if (row == title_row || is_unit_row(row))
        header_.is_swapped = header_.is_swapped || (leads(titles_[row][1]) && !leads(titles_[row][0]));
    }
    if (title_row) header_.titles = split_titles(table_.above[*title_row].text);
    std::vector<TextLine> remarks = table_.remarks;
    for (std::size_t row = 0; row < titles_.size(); ++row) {
      if (row == title_row || is_unit_row(row)) {
        read_columns(row, is_unit_row(row));
      } else {
        remarks.push_back(table_.above[row]);
      }
    }
    const bool has_value_unit = header_.units[1].has_value();
    for (const TextLine& remark : remarks) read_remark(remark, has_value_unit);
    for (const TextLine& remark : remarks) {
      if (!header_.units[0]) refuse_unknown_unit(remark);
    }
    return header_;
  }

 private:
  /// A header may have another separator than the numbers. A cell that is only a unit, as in "Time, ms,
  /// Flow", belongs to the one before.
  [[nodiscard]] Titles split_titles(std::string_view line) const {
    if (trimmed(line).starts_with('%') && names_time(line)) line = trimmed(line).substr(1);
    if (trimmed(line).starts_with("(\""))
      line = line.substr(line.find('"'), line.rfind('"') + 1 - line.find('"'));
    std::string separators = "\t;|,";
    if (table_.separator != ' ') separators.insert(0, 1, table_.separator);
    for (const char separator : separators) {
      Titles cells = cells_of_line(line, separator);
      if (separator == '|' && !cells.empty() && cells[0].empty()) cells.erase(cells.begin());
      for (std::size_t column = std::min(table_.columns[1], cells.size()); column-- > 0;) {
        if (column != table_.columns[0] && cells[column].empty())
          cells.erase(cells.begin() + std::ptrdiff_t(column));
      }
      for (std::size_t i = 1; cells.size() > 2 && i < std::min<std::size_t>(cells.size(), 3); ++i) {
        if (!unit_of_cell(cells[i]) || cells[i - 1].empty() || unit_of_cell(cells[i - 1])) continue;
        cells[i - 1] += ", " + cells[i];
        cells.erase(cells.begin() + std::ptrdiff_t(i));
      }
      // "Time, ms" is one title, and in "t, ms  Q, mL/s" the commas part nothing.
      if (cells.size() >= 2 &&
          (separator == table_.separator || separator != ',' || !starts_with_unit(cells[1])))
        return cells;
    }
    if (trimmed(line).starts_with('"')) return cells_of_line(line, ' ');
    return titles_between_spaces(line);
  }

  static bool starts_with_unit(std::string_view cell) {
    return unit_of_cell(cell.substr(0, cell.find(' '))).has_value();
  }

  /// Whether a title is that of t or x.
  [[nodiscard]] bool leads(const std::string& title) const {
    if (!is_waveform_) return lower_case(title.substr(0, title.find_first_of(" ([_/,-"))) == "x";
    if (names_time(title)) return true;
    try {
      const std::optional<WrittenUnit> unit = unit_of_title(title, std::nullopt);
      return (unit && unit->unit.dimension == time_dimension) || title == "s";
    } catch (const std::invalid_argument&) {
      return false;
    }
  }

  static bool holds_only_units(const Titles& cells) {
    return cells.size() >= 2 && !(cells[0].empty() && cells[1].empty()) &&
           std::all_of(cells.begin(), cells.begin() + 2,
                       [](const std::string& cell) { return cell.empty() || unit_of_cell(cell); });
  }

  [[nodiscard]] bool has_separator(std::size_t row) const {
    return table_.separator != ' ' && table_.above[row].text.find(table_.separator) != std::string::npos;
  }

  [[nodiscard]] bool has_two_titles(std::size_t row) const {
    const Titles& titles = titles_[row];
    const auto is_word = [](const std::string& title) {
      return title.find_first_not_of("-=_:* ") != std::string::npos;
    };
    return titles.size() >= 2 && (has_separator(row) || titles.size() == table_.rows[0].values.size()) &&
           (is_word(titles[0]) || is_word(titles[1]));
  }

  /// Whether words between spaces only happen to be two titles, as "1: time (ms)" and "times given in ms" do.
  [[nodiscard]] bool reads_as_sentence(const Titles& titles) const {
    if (!is_waveform_) return false;
    const bool names_first = names_time(titles[0]) || unit_of_cell(titles[0]);
    const bool starts_with_digit = titles[0].find_first_of("0123456789") == 0;
    return starts_with_digit || (names_first ? leads(titles[1]) : !names_time(titles[1]));
  }

  /// The last line with a title for t or x. Without one, the last line that is parted as the numbers are.
  [[nodiscard]] std::optional<std::size_t> find_title_row() const {
    const auto is_short_lead = [&](const std::string& title) {
      return leads(title) && titles_between_spaces(title).size() <= 2;
    };
    std::optional<std::size_t> last;
    for (std::size_t row = titles_.size(); row-- > 0;) {
      if (!has_two_titles(row) || holds_only_units(titles_[row])) continue;
      const Titles& titles = titles_[row];
      const bool may_be_header = has_separator(row) || !reads_as_sentence(titles);
      const bool has_lead = may_be_header && (is_short_lead(titles[0]) || is_short_lead(titles[1]));
      const bool has_unit = unit_of_cell(titles[0]) || unit_of_cell(titles[1]);
      const bool is_under_titles = row > 0 && has_two_titles(row - 1) && (has_unit || !has_lead) &&
                                   (is_short_lead(titles_[row - 1][0]) || is_short_lead(titles_[row - 1][1]));
      if (has_lead && !is_under_titles) return row;
      // Aerofoil files part the words of their name by tabs, as they do their numbers.
      const bool may_be_name = !is_waveform_ && table_.separator == '\t';
      if (!last && has_separator(row) && !may_be_name && !is_measurement(titles)) last = row;
    }
    return last;
  }

  /// As in "Chord(mm),100".
  static bool is_measurement(const Titles& cells) {
    return !cells[1].empty() && cells[1].find_first_not_of("0123456789.,") == std::string::npos;
  }

  /// The row right under the titles holds their units, known or not.
  [[nodiscard]] bool stands_for_units(std::size_t row, std::size_t title_row) const {
    return row == title_row + 1 && has_two_titles(row) && !is_measurement(titles_[row]);
  }

  [[nodiscard]] Error fault(int line, std::string_view text, std::size_t column,
                            const std::string& cause) const {
    std::pair advice{"Q [mL/s]", "a plain factor"};
    if (expected_.at(column) == time_dimension) advice = {"t [ms]", "seconds"};
    if (expected_.at(column) == length_dimension)
      advice = {"x [mm]", is_waveform_ ? "metres" : "the body's unit"};
    if (expected_.at(column) == Dimension{.angle = 1}) advice = {"angle [deg]", "radians"};
    return table_.fault(line,
                        fmt::format("in {}, {}; write the column's unit as in '{}', or leave it out for {}",
                                    in_quotes(trimmed(text)), cause, advice.first, advice.second));
  }

  void state(std::size_t column, const WrittenUnit& written, const TextLine& line) {
    const Dimension dimension = written.unit.dimension;
    const bool fits = is_waveform_ ? column == 1 || dimension == time_dimension
                                   : dimension == length_dimension || dimension == Dimension{};
    if (!fits)
      throw fault(line.number, line.text, column,
                  in_quotes(written.text) + " is " + describe_dimension(dimension));
    std::optional<ColumnUnit>& known = header_.units.at(column);
    if (known && !is_same_unit(known->unit, written.unit)) {
      throw table_.fault(line.number,
                         fmt::format("{} contradicts the {} of line {}; keep one", in_quotes(written.text),
                                     in_quotes(known->text), known->line));
    }
    if (!known) known = ColumnUnit{written, line.number};
  }

  void read_columns(std::size_t row, bool is_unit_row) {
    const TextLine& line = table_.above[row];
    for (std::size_t column = 0; column < 2; ++column) {
      const std::string& cell = titles_[row][header_.is_swapped ? 1 - column : column];
      if (cell.find_first_not_of("-[]() ") == std::string::npos) continue;
      try {
        const bool is_bare = is_unit_row && cell.find_first_of("([{<") == std::string::npos;
        if (const auto unit = unit_of_title(is_bare ? "[" + cell + "]" : cell, expected_.at(column)))
          state(column, *unit, line);
      } catch (const std::invalid_argument& error) {
        throw fault(line.number, is_unit_row ? line.text : cell, column, error.what());
      }
    }
  }

  /// Free text does not say which column it means, so the unit's dimension does.
  void read_remark(const TextLine& line, bool has_value_unit) {
    for (const WrittenUnit& written : units_of_remark(line.text)) {
      const Dimension dimension = written.unit.dimension;
      const bool is_share = dimension == Dimension{} && written.text != "%";
      if (dimension == expected_[0]) {
        state(0, written, line);
      } else if (!has_value_unit &&
                 (dimension == expected_[1] || is_share || (is_waveform_ && is_drive(dimension)))) {
        state(1, written, line);
      }
    }
  }

  static bool is_drive(Dimension dimension) {
    return (dimension.time == -1 && dimension.length > 0) || dimension == Dimension{-1, -2, 1};
  }

  /// A line such as "unit: ticks", "time in ticks" or "Trigger Time [ticks] Flow".
  void refuse_unknown_unit(const TextLine& line) const {
    if (const std::string label = unit_after_label(line.text);
        !label.empty() && !unit_of_cell("[" + label + "]"))
      throw fault(line.number, line.text, 0, in_quotes(label) + " is no unit that Ostro knows");
    if (!is_waveform_) return;
    const Titles titles = titles_between_spaces(line.text);
    for (const std::string& title : titles) {
      const bool states_unit =
          title.find(" in ") != std::string::npos
              ? &title == &titles.back()
              : title.find_first_of("[/") != std::string::npos && std::ranges::count(title, ' ') <= 1;
      try {
        if (states_unit && names_time(title.substr(0, title.find_first_of(" /"))))
          unit_of_title(title, time_dimension);
      } catch (const std::invalid_argument& error) {
        throw fault(line.number, title, 0, error.what());
      }
    }
  }

  const NumberTable& table_;
  bool is_waveform_;
  std::array<std::optional<Dimension>, 2> expected_;
  std::vector<Titles> titles_;  ///< Of each line above the numbers.
  TableHeader header_;
};

}  // namespace

TableHeader read_table_header(const NumberTable& table, TableKind kind, std::optional<Dimension> value,
                              std::array<std::size_t, 2> columns) {
  return HeaderReader(table, kind, value, columns).read();
}

}  // namespace ostro
