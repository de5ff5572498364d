// A value from a case file that may depend on position and time. Always evaluated on the host.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "core/error.hpp"
#include "core/vector.hpp"

namespace ostro {

class Expression {
 public:
  using Parameters = std::map<std::string, double>;
  struct Factors;

  Expression(double constant = 0);  // NOLINT(google-explicit-constructor): a number is an expression.
  /// Parses `text`, which may use `parameters`, pi, x, y, z and t. Throws Error (bad input) at `where`.
  Expression(const std::string& text, const Parameters& parameters, const Location& where = {});
  Expression(const Expression& other);
  Expression(Expression&& other) noexcept;
  Expression& operator=(const Expression& other);
  Expression& operator=(Expression&& other) noexcept;
  ~Expression();

  /// Throws Error (bad input) if the value is not finite. One object serves one thread: copies are
  /// independent.
  double operator()(Vec3 position = {}, double time = 0) const;

  [[nodiscard]] bool uses_position() const;
  [[nodiscard]] bool uses_time() const;
  [[nodiscard]] bool is_constant() const { return !uses_position() && !uses_time(); }
  [[nodiscard]] bool is_zero() const { return is_constant() && (*this)() == 0; }
  /// Returns the text with the parameters' values written in, so equal texts are equal functions.
  [[nodiscard]] std::string text() const;

  /// Returns this expression as space(x, y, z) * time(t), if it is written as such a product. The time factor
  /// of an expression without t is the constant 1, and constant factors go with the space factor.
  [[nodiscard]] std::optional<Factors> factors() const;

  /// Returns whether a parameter may not have this name.
  static bool is_reserved_name(const std::string& name);

 private:
  struct Formula;
  double constant_ = 0;
  std::unique_ptr<Formula> formula_;
};

struct Expression::Factors {
  Expression space, time;
};

using VectorExpression = std::array<Expression, 3>;

inline Vec3 evaluate(const VectorExpression& vector, Vec3 position, double time = 0) {
  return {vector[0](position, time), vector[1](position, time), vector[2](position, time)};
}

}  // namespace ostro
