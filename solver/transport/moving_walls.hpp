// The moving bodies as the scalars see them: the volumes near them hold only their share of fluid.
#pragma once

#include "solver/transport/device_mesh.hpp"
#include "solver/transport/readings.hpp"

namespace ostro {

class MovingBodies;
class ScalarField;

/// It remembers nothing from step to step. All calls but the accessors are collective.
class MovingWalls {
 public:
  /// When a step of the scalars starts: so many steps of the finest level after a row of the batch.
  struct Start {
    int row = 0;
    double lead = 0;
  };

  /// The mesh and the bodies must outlive it.
  MovingWalls(const DeviceMesh& mesh, const MovingBodies& bodies);

  /// Adds its arrays to a carrier.
  [[nodiscard]] Carrier completed(Carrier carrier) const;

  /// Takes the fluid out of the bodies, at the start of a run.
  void displace_fluid(const TransportJob& job) const;
  /// Narrows the flows that have been found for the job's step, and finds what each volume will hold.
  void find_volumes(const TransportJob& job, Start start) const;
  /// Follows a scalar's step of the other volumes. The task's job and areas are filled in here.
  void step(const TransportJob& job, StepNearVolume task) const;
  /// Gives the temperatures that the buoyancy follows. `zero` is on the device, and may be null.
  [[nodiscard]] const double* buoyant(const Carrier& carrier, const double* temperatures,
                                      const double* zero) const;

  /// Adds this rank's parts of the surfaces that the scalar crosses. The volumes must have been found for the
  /// step after the present one.
  void read_surfaces(const ScalarField& scalar, const TransportJob& job,
                     std::vector<SurfaceReading>& readings) const;

 private:
  [[nodiscard]] NearJob near_job(const TransportJob& job, Start start) const;
  void measure(const NearJob& job) const;

  const DeviceMesh& mesh_;
  DeviceArray<BodyFrame> frames_;
  DeviceArray<NearTile> tiles_;
  DeviceArray<std::uint8_t> were_near_;
  DeviceArray<std::uint32_t> list_;
  DeviceArray<Vec3> node_points_;
  DeviceArray<Clearance> clearances_;
  DeviceArray<WetVolume> wet_volumes_;
  DeviceArray<FixedSum> areas_;
  DeviceArray<double> buoyant_;
};

}  // namespace ostro
