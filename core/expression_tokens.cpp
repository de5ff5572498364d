#include "core/expression_tokens.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "core/spelling.hpp"

namespace ostro {
namespace {

using TokenKind = ExpressionToken::Kind;

constexpr std::size_t longest_expression = 2000;
constexpr std::size_t deepest_brackets = 64;

constexpr std::array<std::pair<std::string_view, std::string_view>, 25> symbol_spellings{
    {{"**", "^"},     {"<=", "<="},    {">=", ">="},    {"==", "=="},    {"!=", "!="},
     {"&&", "&&"},    {"||", "||"},    {"+", "+"},      {"-", "-"},      {"*", "*"},
     {"/", "/"},      {"^", "^"},      {"<", "<"},      {">", ">"},      {"?", "?"},
     {":", ":"},      {"(", "("},      {")", ")"},      {",", ","},      {"=", "="},
     {"\u2212", "-"}, {"\u2013", "-"}, {"\u00d7", "*"}, {"\u00b7", "*"}, {"\u03c0", "pi"}}};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool starts_name(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_';
}

ExpressionToken take_token(std::string_view& text) {
  const auto take = [&](TokenKind kind, std::size_t length) {
    ExpressionToken token{kind, std::string(text.substr(0, length))};
    text.remove_prefix(length);
    return token;
  };
  if (is_digit(text[0]) || text[0] == '.') return take(TokenKind::number, number_length(text));
  if (starts_name(text[0])) return take(TokenKind::name, name_length(text));
  for (const auto& [written, meant] : symbol_spellings) {
    if (!text.starts_with(written)) continue;
    text.remove_prefix(written.size());
    return {meant == "pi" ? TokenKind::name : TokenKind::symbol, std::string(meant)};
  }
  throw std::invalid_argument("cannot be read from " + in_quotes(text) + " on");
}

bool is_comparison(std::string_view symbol) {
  return symbol == "<" || symbol == ">" || symbol == "<=" || symbol == ">=" || symbol == "==" ||
         symbol == "!=";
}

void check_grammar(std::span<const ExpressionToken> tokens) {
  struct Bracket {
    bool is_call = false, has_comparison = false;
  };
  std::vector<Bracket> open(1);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string& symbol = tokens[i].text;
    if (symbol == "=")
      throw std::invalid_argument("assigns with '='; write the value alone, or compare with ==");
    if (symbol == "(") open.push_back({.is_call = i > 0 && tokens[i - 1].kind == TokenKind::name});
    if (symbol == ")") open.pop_back();
    if (open.empty()) throw std::invalid_argument("has a ')' too many");
    if (open.size() > deepest_brackets) throw std::invalid_argument("nests more than 64 brackets");
    if (symbol == "," && !open.back().is_call) {
      throw std::invalid_argument(
          "has a comma; write a decimal point for a decimal comma, and no separators in thousands");
    }
    if (is_comparison(symbol) && std::exchange(open.back().has_comparison, true)) {
      throw std::invalid_argument("chains comparisons; write a < x && x < b");
    }
    if (symbol == "&&" || symbol == "||" || symbol == "?" || symbol == ":" || symbol == ",") {
      open.back().has_comparison = false;
    }
  }
  if (open.size() > 1)
    throw std::invalid_argument("lacks a ')'; inside [ ] or { }, put an expression with commas in quotes");
}

/// Returns whether the first token is a bracket that the last one closes.
bool is_bracketed(std::span<const ExpressionToken> tokens) {
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    depth += int(tokens[i].text == "(") - int(tokens[i].text == ")");
    if (depth == 0) return i > 0 && i + 1 == tokens.size();
  }
  return false;
}

}  // namespace

std::size_t number_length(std::string_view text) {
  std::size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
  if (end > 0 && end < text.size() && (text[end] == 'e' || text[end] == 'E')) {
    std::size_t digits = end + 1;
    if (digits < text.size() && (text[digits] == '+' || text[digits] == '-')) ++digits;
    for (; digits < text.size() && is_digit(text[digits]); ++digits) end = digits + 1;
  }
  return end;
}

std::size_t name_length(std::string_view text) {
  std::size_t end = 0;
  while (end < text.size() && (starts_name(text[end]) || (end > 0 && is_digit(text[end])))) ++end;
  return end;
}

std::vector<ExpressionToken> tokenize_expression(std::string_view text) {
  if (text.size() > longest_expression) throw std::invalid_argument("is longer than 2000 characters");
  std::vector<ExpressionToken> tokens;
  while (!text.empty()) {
    if (std::string_view(" \t\r\n").find(text[0]) != std::string_view::npos) {
      text.remove_prefix(1);
    } else {
      tokens.push_back(take_token(text));
    }
  }
  if (tokens.empty()) throw std::invalid_argument("is empty");
  check_grammar(tokens);
  return tokens;
}

std::string join_tokens(std::span<const ExpressionToken> tokens) {
  std::string text;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (i > 0 && tokens[i].kind != TokenKind::symbol && tokens[i - 1].kind != TokenKind::symbol) text += ' ';
    text += tokens[i].text;
  }
  return text;
}

std::vector<ProductTerm> split_product(std::span<const ExpressionToken> tokens) {
  std::vector<ProductTerm> pieces;
  ProductTerm piece{tokens};
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string& symbol = tokens[i].text;
    depth += int(symbol == "(") - int(symbol == ")");
    if (depth > 0 || tokens[i].kind != TokenKind::symbol || symbol == ")" || symbol == "^") continue;
    const bool is_sign = i == 0 || (tokens[i - 1].kind == TokenKind::symbol && tokens[i - 1].text != ")");
    if (is_sign) continue;
    if (symbol != "*" && symbol != "/") return {{tokens}};
    pieces.push_back({piece.tokens.first(piece.tokens.size() - (tokens.size() - i)), piece.divides});
    piece = {tokens.subspan(i + 1), symbol == "/"};
  }
  pieces.push_back(piece);

  std::vector<ProductTerm> terms;
  for (const ProductTerm& outer : pieces) {
    if (!is_bracketed(outer.tokens)) {
      terms.push_back(outer);
      continue;
    }
    for (const ProductTerm& inner : split_product(outer.tokens.subspan(1, outer.tokens.size() - 2))) {
      terms.push_back({inner.tokens, inner.divides != outer.divides});
    }
  }
  return terms;
}

}  // namespace ostro
