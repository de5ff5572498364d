// The cells whose viscosity or force differs from that of the rest.
//
// Where they are few, they join the listed kernel, and the rest keeps its windows. Where they are many, the
// dense kernel reads a value for every cell, at one step a pass. Either way gives the same bits.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "solver/level/block.hpp"

namespace ostro {

/// What may differ from cell to cell. Each is zero in a case in which it does not.
struct CellProperties {
  double viscosity = 0;  ///< m^2/s
  Vec3 force;            ///< The factors on the components of the step's force.

  bool operator==(const CellProperties&) const = default;
};

/// The properties that most of the domain has. There are none if over a quarter of it differs. The answer
/// follows from the case alone.
std::optional<CellProperties> common_properties(const Domain& domain,
                                                const std::function<CellProperties(Vec3)>& properties_at);

/// The zone of one block, on its device.
class BlockZone {
 public:
  struct Source {
    bool has_viscosity = false, has_force = false;
    std::function<CellProperties(Vec3)> properties_at;
    std::optional<CellProperties> common;
    /// The shear rate and the odd rate of a cell of the domain.
    std::function<std::array<double, 2>(Int3 cell, double viscosity)> rates_at;
  };

  /// Works out the values, and tells the block which cells hold them. True if those cells have changed, so
  /// that the block's passes must be chosen again.
  bool fill(const Source& source, const Domain& domain, const Machine& machine, Block& block);
  [[nodiscard]] const Zone& zone() const { return zone_; }

 private:
  DeviceArray<std::byte> rates_, force_;
  DeviceArray<IndexWord> index_;
  Zone zone_;
};

/// Uploads the values in the machine's precision. The array stays where it is if its size fits.
void upload_reals(const Machine& machine, DeviceArray<std::byte>& array, std::span<const double> values);

}  // namespace ostro
