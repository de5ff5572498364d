// The parts of a page. A plain string is text, and is escaped on its way in; only Html is markup.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ostro::report {

class Html {
 public:
  Html() = default;
  // NOLINTBEGIN(google-explicit-constructor): escaping is what happens unless one asks otherwise.
  Html(const std::string& text);
  Html(const char* text) : Html(std::string(text)) {}
  // NOLINTEND(google-explicit-constructor)
  static Html raw(std::string markup);

  [[nodiscard]] const std::string& markup() const { return markup_; }
  [[nodiscard]] bool empty() const { return markup_.empty(); }
  Html& operator+=(const Html& more);
  friend Html operator+(Html first, const Html& second) { return first += second; }

 private:
  std::string markup_;
};

/// `opening` is a name and its attributes, and holds no user's text.
Html element(const std::string& opening, const Html& content);
/// This is like element(), but gives no markup for empty content.
Html element_if_any(const std::string& opening, const Html& content);

enum class Tone { good, doubtful, bad, plain };
Html badge(const std::string& text, Tone tone);
/// Returns whether a run with this status has reached its end without diverging.
bool has_ended_well(const std::string& status);
Html status_badge(const std::string& status);

/// Returns the mean, with as many digits as its interval supports, and that interval unless it is NaN or mere
/// rounding.
std::string with_interval(double mean, double interval);
/// Formats a share in per cent, with two digits, and without an exponent if it is large.
std::string percent_text(double share);
/// Returns a summary path that may break after its dots.
Html breakable(const std::string& path);
/// Formats a count with thin spaces between groups of digits.
std::string count_text(double count);
std::string joined(const std::vector<std::string>& parts, std::string_view between);

struct Table {
  std::vector<Html> heads;
  std::string alignment;  ///< A letter for each column: l for text, r for numbers.
  std::vector<std::vector<Html>> rows;

  /// Leaves out the columns that are empty throughout. A long table starts folded.
  [[nodiscard]] Html html() const;
};

/// Returns names and values under a heading. Those without a value are left out.
Html fact_list(const std::string& heading, const std::vector<std::pair<std::string, std::string>>& facts);
/// Returns a main result, in large type, with its interval on the next line.
Html tile(const std::string& label, const std::string& value, const std::string& remark,
          const Html& verdict = {});
Html section(const std::string& heading, const Html& content);
Html remark(const std::string& text);

inline constexpr std::string_view generator_tag = R"(<meta name="generator" content="Ostro">)";

struct Page {
  std::string kind, name, description, version;
  Html badges, body;

  [[nodiscard]] std::string text() const;
};

}  // namespace ostro::report
