// Guesses at what a misspelt word was meant to be.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ostro {

/// Changes A to Z only, so UTF-8 passes through.
std::string lower_case(std::string_view text);

/// Returns the candidate that `word` most likely stands for, or an empty text.
std::string nearest_word(std::string_view word, const std::vector<std::string>& candidates);

/// Returns "; did you mean 'X'?" if a candidate is near, else "; " + `introduction` + all the candidates.
std::string suggest(std::string_view word, const std::vector<std::string>& candidates,
                    std::string_view introduction);

/// Returns the user's text in quotes for a message: shortened, with control characters replaced.
std::string in_quotes(std::string_view text);

}  // namespace ostro
