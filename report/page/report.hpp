// report.html: one self-contained page, made from the files of an output folder alone.
#pragma once

#include <filesystem>

#include "io/support/own_files.hpp"

namespace ostro {

inline constexpr const char* report_name = "report.html";

/// Writes the report of the run, sweep or grid study in `folder`, whole or not at all, and returns its path.
/// Threads may call it at once for different folders. Throws Error: bad input if the folder holds no results
/// or someone else's report.html, machine failure if it cannot be written.
std::filesystem::path write_report(const std::filesystem::path& folder);
/// Does the same for a caller that has the folder open already.
void write_report(OwnFiles& files);

}  // namespace ostro
