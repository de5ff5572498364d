#include "study/variants.hpp"

#include <gtest/gtest.h>

#include "core/error.hpp"
#include "study/text_table.hpp"

namespace ostro {
namespace {

TEST(VariantTable, KeepCommasInsideBracketsAndQuotes) {
  EXPECT_EQ(parse_vary_list("k=[1,2], {a: [3,4], b: 5},max(1,2),'x,y',it's").rows,
            (TextRows{{"[1,2]"}, {"{a: [3,4], b: 5}"}, {"max(1,2)"}, {"'x,y'"}, {"it's"}}));
  for (const char* bad : {"k", "=1", "k=", "k=1,,2", "k=1,", "k=[1,2", "k=1],2", "k='a"})
    EXPECT_THROW(parse_vary_list(bad), Error) << bad;
}

TEST(VariantTable, MultiplyWithTheLastListFastest) {
  const VariantTable product = product_of(parse_vary_list("a=2,1"), parse_vary_list("b=x,y"));
  EXPECT_EQ(product.rows, (TextRows{{"2", "x"}, {"2", "y"}, {"1", "x"}, {"1", "y"}}));
  EXPECT_EQ(product.overrides(1), (std::vector<std::string>{"a=2", "b=y"}));
  EXPECT_THROW(product_of(product, parse_vary_list("a=3")), Error);
}

TEST(VariantTable, ComeFromTablesAsSpreadsheetsSaveThem) {
  const TextRows rows{{"1", "[2,3]"}, {"", "say \"a\""}};
  for (const char* text : {"a,b\n1,\"[2,3]\"\n,\"say \"\"a\"\"\"",
                           "\xef\xbb\xbf\"a\";b;\r\n1;[2,3];\r\n;;\r\n;\"say \"\"a\"\"\";\r\n",
                           "# two\na\tb\n\n1\t[2,3]\n\tsay \"a\"\n"}) {
    const VariantTable variants = parse_variant_table(text, "t.csv");
    EXPECT_EQ(variants.keys, (std::vector<std::string>{"a", "b"})) << text;
    EXPECT_EQ(variants.rows, rows) << text;
    EXPECT_EQ(variants.overrides(1).size(), 1);
  }
}

TEST(VariantTable, NameTheLineOfABadTable) {
  for (const auto& [text, words] : {std::pair{"a,b\n1,2\n\n0,5,3\n", "t.csv:4"},
                                    {"1,2\n3,4\n", "t.csv:1"},
                                    {"a,a\n1,2\n", "twice"},
                                    {"a\n\"1\n", "t.csv:2"},
                                    {"a,b\n", "no variant"}}) {
    try {
      parse_variant_table(text, "t.csv");
      ADD_FAILURE() << text;
    } catch (const Error& error) {
      EXPECT_NE(std::string(error.what()).find(words), std::string::npos) << error.what();
    }
  }
}

TEST(TextTable, KeepsTextFromBecomingAFormulaOrACell) {
  EXPECT_EQ(csv_table({{"-1e-3", "+2", "-U", "=1+1", "@a", "[1,2]", "a\"b", "x;=y", ""}}),
            "-1e-3,+2,'-U,'=1+1,'@a,\"[1,2]\",\"a\"\"b\",\"x;=y\",\n");
  EXPECT_EQ(markdown_table({{"a|b"}, {"<i>\n"}}), "| a\\|b |\n|---|\n| &lt;i>  |\n");
}

}  // namespace
}  // namespace ostro
