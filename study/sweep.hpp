// A sweep: variants of one case, and one table of their results.
#pragma once

#include <string>

#include "study/study.hpp"
#include "study/variants.hpp"

namespace ostro {

/// Writes sweep.csv, sweep.json, report.html and a folder for each variant. Throws as run_study does.
Study run_sweep(const StudyRequest& request, const VariantTable& variants,
                const StudyCallbacks& callbacks = {});

/// Returns the main results, as `ostro sweep` prints them.
std::string sweep_text(const Study& sweep, const VariantTable& variants);

}  // namespace ostro
