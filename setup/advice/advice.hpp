// Warnings about a case that will run, but may mislead.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "geometry/voxelize.hpp"
#include "setup/case.hpp"
#include "setup/units/scaling.hpp"

namespace ostro {

/// The warnings, and those of their findings that the verdict on a run needs.
struct CaseReview {
  /// Each starts with the key at fault and ends with a value to try. Voxelization::warnings are not repeated.
  std::vector<std::string> warnings;
  /// By body, the share of the section that it blocks, where that is too much.
  std::map<std::size_t, double> blockages;
  double narrow_share = 0;  ///< The share of the fluid in gaps under three cells wide.
  bool is_sealed = false;   ///< Whether the flow is driven through a domain that has no open path.
  bool has_open_path = false, lacks_precision = false;
};

/// Collective. All ranks get the same review.
CaseReview review_case(const Case& flow, const Scaling& scaling, const Voxelization& geometry);

inline std::vector<std::string> advise(const Case& flow, const Scaling& scaling,
                                       const Voxelization& geometry) {
  return review_case(flow, scaling, geometry).warnings;
}

/// Says "set KEY to VALUE", which makes the grid at least so many times finer.
std::string grid_remedy(const Case& flow, double at_least);

}  // namespace ostro
