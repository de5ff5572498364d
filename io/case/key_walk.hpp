// Visits each key of the table that a conformed document has room for, whether it gives the key or not.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "io/case/document.hpp"
#include "io/case/keys.hpp"

namespace ostro {

struct KeyPlace {
  const Key& key;
  const CaseNode& section;                ///< The map that holds the key's value, or would.
  std::string path;                       ///< Dotted, with a list's items by name, or else by number.
  const std::vector<std::size_t>& route;  ///< Which child to take at each step from the root to the section.
  std::size_t part;                       ///< The number of the face or the list's item that the key lies in.
  bool applies;                           ///< Whether the key goes with the section's variant.
};

/// Enters each section that the document gives or that holds defaults. Sections themselves are not visited.
void for_each_key(const CaseNode& root, const Key& table, const std::function<void(const KeyPlace&)>& visit);

/// The section's type or shape, or else the key that it has of the group "variant". It may be empty.
std::string variant_of(const CaseNode& node, const Key& section);

}  // namespace ostro
