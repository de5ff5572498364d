// Holds a document against the table of keys.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "io/case/document.hpp"
#include "io/case/keys.hpp"
#include "io/case/quantity.hpp"

namespace ostro {

/// What reading any part of a case needs.
struct Reading {
  std::filesystem::path folder;  ///< Of the case file, and absolute. It is empty if all paths are.
  int dimensions = 0;            ///< Zero while the case does not tell.
  Scope scope;
  Faults faults;
  std::vector<std::string> warnings;
  bool several_ranks = false;
  std::set<std::string, std::less<>> sections;  ///< The top-level keys that the case gives.
  bool has_motion = false;                      ///< Whether a body has that key.
  std::vector<std::string> species;             ///< Their names, in the case's order.
};

/// Spells keys and words as the table does, expands shorthands, evaluates numbers, makes paths absolute,
/// fills in defaults and marks what is valid. Everything else becomes a fault.
void conform(CaseNode& root, Reading& reading);

/// The same for a job's resolved case, which has no faults. Returns its parameters.
Scope conform_resolved(CaseNode& root);

/// As conform(), for the value of one key.
void conform_entry(CaseNode& node, const Key& key, Reading& reading);

/// The same for one scalar. Throws Error (bad input).
void conform_scalar(CaseNode& node, const Key& key, Reading& reading);

/// The same for the keys whose types are `course` and `axes`.
void conform_course(CaseNode& node, const Key& key, Reading& reading);
void conform_axes(CaseNode& node, const Key& key, Reading& reading);
/// Whether a course is written as rows of numbers.
bool is_inline_table(const CaseNode& course);

/// What stands for a key that a case leaves out. It does not exist(), but is valid if the key has a default.
/// For a section it holds the defaults of its keys, unless one of those is required.
CaseNode default_node(const Key& key, int dimensions);

/// Makes a lone value the map that it stands for: `wall` becomes `{type: wall}`.
void expand_shorthand(CaseNode& node, const Key& key);

/// Whether the text names one of the key's words, which it then becomes.
bool conform_word(CaseNode& node, const Key& key);

/// Whether a conformed `scale`, or a part of a course, is a table's path rather than an expression.
bool names_a_table(const CaseNode& scale);

/// What keeps the text from being a name; empty if nothing does.
std::string fault_of_name(const std::string& text);

}  // namespace ostro
