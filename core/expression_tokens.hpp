// The words of an expression, and the slips in them that muParser would let through.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ostro {

struct ExpressionToken {
  enum class Kind : std::uint8_t { number, name, symbol };
  Kind kind = Kind::symbol;
  std::string text;
};

/// These return the length of the number or the name that the text starts with, or 0.
std::size_t number_length(std::string_view text);
std::size_t name_length(std::string_view text);

/// Reads ** as ^, and typeset minus, times and pi signs as their plain forms. Throws std::invalid_argument
/// for assignments, commas outside a call, chained comparisons and foreign characters.
std::vector<ExpressionToken> tokenize_expression(std::string_view text);

std::string join_tokens(std::span<const ExpressionToken> tokens);

struct ProductTerm {
  std::span<const ExpressionToken> tokens;
  bool divides = false;
};

/// Returns the terms of a product or quotient, with brackets around products opened. Anything else is one
/// term.
std::vector<ProductTerm> split_product(std::span<const ExpressionToken> tokens);

}  // namespace ostro
