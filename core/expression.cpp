#include "core/expression.hpp"

#include <fmt/format.h>
#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "core/expression_tokens.hpp"
#include "core/spelling.hpp"

namespace ostro {
namespace {

/// Returns muParser's own functions, without those that differ between its versions, and four that it lacks.
const std::vector<std::string>& function_names() {
  static const std::vector<std::string> names{"sin",  "cos",  "tan",   "asin",  "acos",  "atan",  "atan2",
                                              "sinh", "cosh", "tanh",  "asinh", "acosh", "atanh", "exp",
                                              "log",  "ln",   "log10", "log2",  "sqrt",  "abs",   "sign",
                                              "min",  "max",  "floor", "ceil",  "pow",   "mod",   "erf"};
  return names;
}

bool is_function_name(const std::string& name) {
  return std::ranges::find(function_names(), name) != function_names().end();
}

bool is_coordinate(const std::string& name) { return name == "x" || name == "y" || name == "z"; }

bool mentions_position(std::span<const ExpressionToken> tokens) {
  return std::ranges::any_of(tokens, [](const auto& token) { return is_coordinate(token.text); });
}

bool mentions_time(std::span<const ExpressionToken> tokens) {
  return std::ranges::any_of(tokens, [](const auto& token) { return token.text == "t"; });
}

/// What copies of an expression share, and never change.
struct ExpressionSource {
  std::vector<ExpressionToken> tokens;
  Expression::Parameters parameters;  ///< It holds only those that the expression uses.
  Location where;
  bool uses_position = false, uses_time = false;

  /// Functions and pi may have capitals. x, y, z and t may not: T is more likely a period left undefined.
  void resolve_names(const Expression::Parameters& known) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i].kind != ExpressionToken::Kind::name) continue;
      std::string& name = tokens[i].text;
      const bool is_called = i + 1 < tokens.size() && tokens[i + 1].text == "(";
      if (is_coordinate(name) || name == "t") continue;
      if (const auto found = known.find(name); found != known.end()) {
        parameters.insert(*found);
      } else if (lower_case(name) == "pi" || name == "_pi") {
        name = "pi";
      } else if (is_called && is_function_name(lower_case(name))) {
        name = lower_case(name);
      } else if (is_called) {
        throw std::invalid_argument("calls the unknown function " + in_quotes(name) +
                                    suggest(name, function_names(), "the functions are"));
      } else {
        std::vector<std::string> names{"pi", "x", "y", "z", "t"};
        for (const auto& parameter : known) names.push_back(parameter.first);
        throw std::invalid_argument("uses " + in_quotes(name) + ", which is not among the parameters" +
                                    suggest(name, names, "the known names are"));
      }
    }
    uses_position = mentions_position(tokens);
    uses_time = mentions_time(tokens);
  }
};

std::string describe_parser_error(const mu::ParserError& error) {
  switch (error.GetCode()) {
    case mu::ecUNEXPECTED_VAL:
      return "has " + in_quotes(error.GetToken()) +
             " straight after a value; write products with *, and no spaces in a number";
    case mu::ecUNEXPECTED_VAR:
    case mu::ecUNEXPECTED_FUN:
    case mu::ecUNEXPECTED_PARENS:
      return "lacks an operator or a value before " + in_quotes(error.GetToken()) + "; write products with *";
    case mu::ecTOO_MANY_PARAMS:
      return "gives " + in_quotes(error.GetToken()) +
             " too many values; write a decimal point for a decimal comma";
    default:
      return "cannot be read: " + error.GetMsg();
  }
}

}  // namespace

/// The parser is made at the first evaluation, so a copy costs one allocation.
struct Expression::Formula {
  std::shared_ptr<const ExpressionSource> source;
  std::unique_ptr<mu::Parser> parser;
  Vec3 position;
  double time = 0;

  void compile() {
    parser = std::make_unique<mu::Parser>();
    parser->DefineFun(
        "floor", +[](double a) { return std::floor(a); });
    parser->DefineFun(
        "ceil", +[](double a) { return std::ceil(a); });
    parser->DefineFun(
        "erf", +[](double a) { return std::erf(a); });
    parser->DefineFun(
        "log", +[](double a) { return std::log(a); });
    parser->DefineFun(
        "pow", +[](double a, double b) { return std::pow(a, b); });
    parser->DefineFun(
        "mod", +[](double a, double b) { return a - b * std::floor(a / b); });
    // muParser's optimiser cuts constant operands of && and || to whole numbers, which makes 0.5 false.
    parser->EnableOptimizer(std::ranges::none_of(source->tokens, [](const ExpressionToken& token) {
      return token.text == "&&" || token.text == "||";
    }));
    parser->DefineConst("pi", std::numbers::pi);
    for (const auto& [name, value] : source->parameters) parser->DefineConst(name, value);
    parser->DefineVar("x", &position.x);
    parser->DefineVar("y", &position.y);
    parser->DefineVar("z", &position.z);
    parser->DefineVar("t", &time);
    parser->SetExpr(join_tokens(source->tokens));
  }

  double value() {
    if (!parser) compile();
    return parser->Eval();
  }
};

Expression::Expression(double constant) : constant_(constant) {}

Expression::Expression(const std::string& text, const Parameters& parameters, const Location& where) {
  const auto fault = [&](const std::string& what) {
    return Error(ExitCode::bad_input, in_quotes(text) + " " + what, where);
  };
  try {
    const auto source = std::make_shared<ExpressionSource>();
    source->tokens = tokenize_expression(text);
    source->where = where;
    source->resolve_names(parameters);
    formula_ = std::make_unique<Formula>(Formula{source});
    constant_ = formula_->value();
    if (source->uses_position || source->uses_time) return;
  } catch (const std::invalid_argument& error) {
    throw fault(error.what());
  } catch (const mu::ParserError& error) {
    throw fault(describe_parser_error(error));
  }
  formula_.reset();
  if (!std::isfinite(constant_)) {
    throw fault(
        "is not a finite number; look for a division by zero, or a root or logarithm of a negative number");
  }
}

Expression::Expression(const Expression& other)
    : constant_(other.constant_),
      formula_(other.formula_ ? std::make_unique<Formula>(Formula{other.formula_->source}) : nullptr) {}

Expression::Expression(Expression&& other) noexcept = default;
Expression& Expression::operator=(Expression&& other) noexcept = default;
Expression::~Expression() = default;

Expression& Expression::operator=(const Expression& other) {
  // Keeping the parser of the same formula saves making it again.
  const bool is_same = formula_ && other.formula_ && formula_->source == other.formula_->source;
  if (this != &other && !is_same) *this = Expression(other);
  return *this;
}

double Expression::operator()(Vec3 position, double time) const {
  if (!formula_) return constant_;
  formula_->position = position;
  formula_->time = time;
  const double value = formula_->value();
  if (std::isfinite(value)) return value;
  std::string message = in_quotes(join_tokens(formula_->source->tokens)) + " is not a finite number at";
  if (uses_position())
    message += fmt::format(" x = {:g}, y = {:g}, z = {:g} m", position.x, position.y, position.z);
  if (uses_time()) message += fmt::format(" t = {:g} s", time);
  throw Error(ExitCode::bad_input, message, formula_->source->where);
}

bool Expression::uses_position() const { return formula_ && formula_->source->uses_position; }

bool Expression::uses_time() const { return formula_ && formula_->source->uses_time; }

std::string Expression::text() const {
  if (!formula_) return fmt::format("{}", constant_ + 0.0);
  std::vector<ExpressionToken> tokens = formula_->source->tokens;
  for (ExpressionToken& token : tokens) {
    const auto found = formula_->source->parameters.find(token.text);
    if (found == formula_->source->parameters.end()) continue;
    token.text =
        found->second < 0 ? fmt::format("({})", found->second) : fmt::format("{}", found->second + 0.0);
  }
  return join_tokens(tokens);
}

std::optional<Expression::Factors> Expression::factors() const {
  if (!uses_time()) return Factors{*this, 1};
  const ExpressionSource& source = *formula_->source;
  std::string space = "1";
  std::string time = "1";
  for (const ProductTerm& term : split_product(source.tokens)) {
    if (mentions_time(term.tokens) && mentions_position(term.tokens)) return std::nullopt;
    (mentions_time(term.tokens) ? time : space) +=
        (term.divides ? "/(" : "*(") + join_tokens(term.tokens) + ")";
  }
  try {
    return Factors{{space, source.parameters, source.where}, {time, source.parameters, source.where}};
  } catch (const Error&) {
    return std::nullopt;  // The added brackets took a factor past the limits on an expression's size.
  }
}

bool Expression::is_reserved_name(const std::string& name) {
  return is_coordinate(name) || name == "t" || name == "pi" || name == "sum" || name == "avg" ||
         name == "rint" || name == "rnd" || is_function_name(name);
}

}  // namespace ostro
