// A JSON Schema (draft 7) for case files, made from the loader's table of keys.
#pragma once

#include <string>

namespace ostro {

/// It knows keys and words by the table's spelling alone, and takes any text as an expression.
std::string case_schema();

}  // namespace ostro
