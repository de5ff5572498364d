#include "core/expression.hpp"

#include <cmath>
#include <numbers>
#include <thread>

#include "core/waveform.hpp"
#include "tests/case/sample_case.hpp"

namespace ostro {
namespace {

TEST(Expression, FollowsTheRulesOfArithmetic) {
  const std::vector<std::pair<std::string, double>> sums{
      {"1+2*3", 7},        {"-2^2", -4},          {"2^3^2", 512},    {"2**3", 8},    {"2^-1", 0.5},
      {"1/-2*4", -2},      {"010", 10},           {"1e5", 1e5},      {".5", 0.5},    {"1 < 2 ? 3 : 4", 3},
      {"max(1, 5, 2)", 5}, {"log(exp(2))", 2},    {"mod(-1, 3)", 2}, {"SQRT(4)", 2}, {"floor(2.7)", 2},
      {"a*a", 9},          {"3\u00d72\u22121", 5}};
  for (const auto& [text, value] : sums) EXPECT_DOUBLE_EQ(Expression(text, {{"a", -3}})(), value) << text;
  for (const char* pi : {"pi", "_pi", "PI", "\u03c0"}) EXPECT_EQ(Expression(pi, {})(), std::numbers::pi);
}

TEST(Expression, TakesEveryNumberButZeroAsTrue) {
  for (const double a : {0.0, 0.5, -0.25, 1e-300, 1e20}) {
    for (const double b : {0.0, 0.5, 3.0}) {
      const Vec3 at{a, b, 0};
      const auto value = [&](const char* text) { return Expression(text, {{"a", a}, {"b", b}})(at); };
      for (const char* text : {"a && b", "x && b", "x && y"})
        EXPECT_EQ(value(text), a != 0 && b != 0) << text << a;
      for (const char* text : {"a || b", "a || y", "x || y"})
        EXPECT_EQ(value(text), a != 0 || b != 0) << text << a;
      EXPECT_EQ(value("a ? 2 : 3"), a != 0 ? 2 : 3);
    }
  }
  EXPECT_EQ(Expression("0.5 && 1", {})(), 1);
  EXPECT_EQ(Expression("0.5 || 0 && 0", {})(), 1);
}

TEST(Expression, RefusesWhatMuParserWouldMisread) {
  const std::vector<std::pair<std::string, std::string>> slips{
      {"0,01", "decimal comma"},
      {"2*(0,5)", "decimal comma"},
      {"sin(0,5)", "decimal comma"},
      {"x=3", "assigns"},
      {"1/0", "not a finite"},
      {"sqrt(-1)", "not a finite"},
      {"0 < x < 1", "chains"},
      {"2 x", "write products with *"},
      {"Umx*2", "did you mean 'Umax'"},
      {"sinn(1)", "did you mean 'sin'"},
      {"sin(t/T)", "'T'"},
      {"(1", "lacks a ')'"},
      {"1)", "too many"},
      {"", "empty"},
      {"\"a\"", "cannot be read"},
      {"rnd()", "unknown function"},
      {std::string(100, '(') + "1" + std::string(100, ')'), "64 brackets"}};
  for (const auto& slip : slips) {
    EXPECT_TRUE(mentions(refusal_of([&] { Expression(slip.first, {{"Umax", 1}}); }), slip.second));
  }
}

TEST(Expression, NamesThePlaceWhereItIsNotFinite) {
  const Expression inverse("1/(x-2)", {}, {"case.yaml", 7, "initial.pressure"});
  EXPECT_EQ(inverse({3, 0, 0}), 1);
  EXPECT_TRUE(mentions(refusal_of([&] {
                         inverse({2, 0, 0});
                       }),
                       "case.yaml:7: initial.pressure: '1/(x-2)' is not a finite number at x = 2"));
}

TEST(Expression, TextHoldsTheParametersValues) {
  EXPECT_NE(Expression("a*x", {{"a", 1}}).text(), Expression("a*x", {{"a", 2}}).text());
  const Expression square("a^2 * x", {{"a", -0.1}});
  EXPECT_EQ(Expression(square.text(), {})({3, 0, 0}), square({3, 0, 0}));
}

TEST(Expression, FactorsMultiplyToTheWhole) {
  for (const char* text : {"4*a*y*(1-y)*sin(2*pi*t)", "-x/-t*2", "x/(y*(1+t))", "(x*t)*y^2", "2^-x*t",
                           "1+sin(t)", "x+y", "1e-3*x*(t<1 ? t : 1)", "-t^2*x"}) {
    const Expression whole(text, {{"a", 3}});
    const std::optional<Expression::Factors> factors = whole.factors();
    ASSERT_TRUE(factors) << text;
    EXPECT_FALSE(factors->space.uses_time() || factors->time.uses_position()) << text;
    const Vec3 point{0.3, 0.7, 0};
    EXPECT_NEAR(factors->space(point) * factors->time({}, 0.4), whole(point, 0.4), 1e-14) << text;
  }
  for (const char* text : {"x+t", "sin(x-t)", "x*t-1", "x^t", "t<1 ? x*t : 0"})
    EXPECT_FALSE(Expression(text, {}).factors()) << text;
}

TEST(Expression, CopiesServeSeparateThreads) {
  const Expression original("x + 2*t", {});
  std::array<double, 4> sums{};
  std::vector<std::thread> threads;
  threads.reserve(sums.size());
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([&sums, i, copy = original] {
      for (int n = 0; n < 20000; ++n) sums.at(i) += copy({double(i), 0, 0}, 1);
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (int i = 0; i < 4; ++i) EXPECT_EQ(sums.at(i), 20000 * (i + 2));
}

TEST(Waveform, RampStartsAndEndsFlat) {
  const Waveform start{.ramp = 2};
  EXPECT_EQ(start(0), 0);
  EXPECT_NEAR(start(1), 0.5, 1e-15);
  EXPECT_EQ(start(2), 1);
  EXPECT_LT(start(1e-3), 1e-6);
  EXPECT_GT(start(2 - 1e-3), 1 - 1e-6);
}

TEST(Waveform, TableHoldsOrRepeats) {
  Waveform pulse{.scale = 2, .table = {{1, 0}, {2, 4}, {3, 1}}};
  EXPECT_EQ(pulse(0), 0);
  EXPECT_EQ(pulse(1.25), 2);
  EXPECT_EQ(pulse(9), 2);
  pulse.repeat = true;
  EXPECT_EQ(pulse(5.25), 2);
  EXPECT_EQ(pulse(0), 8);
}

}  // namespace
}  // namespace ostro
