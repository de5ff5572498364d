#include "core/spelling.hpp"

#include <algorithm>

namespace ostro {
namespace {

/// Counts insertions, deletions, replacements and swaps of neighbours (Damerau 1964).
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      const std::size_t replaced = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, replaced});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = char(letter - 'A' + 'a');
  }
  return lower;
}

std::string nearest_word(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr std::size_t longest_word = 64;
  if (word.size() > longest_word) return {};
  const std::string typed = lower_case(word);
  std::string nearest;
  std::size_t least = (typed.size() + 1) / 3 + 1;
  for (const std::string& candidate : candidates) {
    const std::string meant = lower_case(candidate);
    std::size_t distance = edit_distance(typed, meant);
    // One word inside the other, as viscosity is in kinematic_viscosity, counts as the worst near miss.
    const bool nested = typed.find(meant) != std::string::npos || meant.find(typed) != std::string::npos;
    if (nested && nearest.empty() && std::min(typed.size(), meant.size()) >= 4) {
      distance = std::min(distance, least - 1);
    }
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string suggest(std::string_view word, const std::vector<std::string>& candidates,
                    std::string_view introduction) {
  if (const std::string nearest = nearest_word(word, candidates); !nearest.empty()) {
    return "; did you mean '" + nearest + "'?";
  }
  constexpr std::size_t most_listed = 30;
  std::string text;
  for (std::size_t i = 0; i < std::min(candidates.size(), most_listed); ++i) {
    text += i == 0 ? "; " + std::string(introduction) + " " : ", ";
    text += candidates[i];
  }
  return candidates.size() > most_listed ? text + ", ..." : text;
}

std::string in_quotes(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 80);
  while (length > 0 && length < text.size() && (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80U) {
    --length;  // The cut must not split a UTF-8 character.
  }
  std::string shown = "'";
  for (const char letter : text.substr(0, length)) {
    shown += static_cast<unsigned char>(letter) < ' ' || letter == '\x7f' ? ' ' : letter;
  }
  return shown + (length < text.size() ? "...'" : "'");
}

}  // namespace ostro
