#include "solver/motion/free_bodies.hpp"

#include "backend/dynamics/dynamics_kernels.hpp"
#include "solver/motion/free/contact_plan.hpp"
#include "solver/motion/free/rigid_body.hpp"

namespace ostro {

struct FreeBodies::Parts {
  Parts(Device& device, std::span<const dynamics::RigidBody> rigid, ContactPlan plan)
      : kernels(make_dynamics_kernels(device)),
        bodies(device, rigid),
        responses(device, rigid.size()),
        tables(std::move(plan.tables)),
        colliders(device, plan.colliders),
        sectors(device, plan.sectors),
        probes(device, plan.probes),
        partners(device, plan.partners),
        filled(device, plan.sectors.size()),
        listed(device, plan.slots),
        listed_count(device, 1),
        contacts(device, plan.slots),
        memory(device, (rigid.size() * sizeof(dynamics::Owed) + plan.slots * sizeof(dynamics::Grip)) /
                           sizeof(double)) {}

  [[nodiscard]] dynamics::FreeStep at(const MotionStep& step) const {
    auto* owed = reinterpret_cast<dynamics::Owed*>(memory.data());
    return {{.bodies = bodies.data(),
             .responses = responses.data(),
             .owed = owed,
             .body_count = int(bodies.size()),
             .colliders = colliders.data(),
             .sectors = sectors.data(),
             .probes = probes.data(),
             .partners = partners.data(),
             .sector_count = int(sectors.size()),
             .filled = filled.data(),
             .contacts = contacts.data(),
             .grips = reinterpret_cast<dynamics::Grip*>(owed + bodies.size()),
             .listed = listed.data(),
             .listed_count = listed_count.data()},
            step.before,
            step.after,
            step.predicted,
            step.actual,
            step.force->as_double};
  }

  std::unique_ptr<DynamicsKernels> kernels;
  DeviceArray<dynamics::RigidBody> bodies;
  DeviceArray<dynamics::BodyResponse> responses;
  std::vector<DeviceArray<std::byte>> tables;
  DeviceArray<dynamics::Collider> colliders;
  DeviceArray<dynamics::Sector> sectors;
  DeviceArray<Triple<float>> probes;
  DeviceArray<int> partners, filled, listed;
  DeviceArray<unsigned long long> listed_count;
  DeviceArray<dynamics::Contact> contacts;
  DeviceArray<double> memory;  ///< What each body is owed, and then each slot's grip.
};

FreeBodies::FreeBodies(const Case& whole, const Level& level, std::span<const LevelShape> shapes) {
  std::vector<dynamics::RigidBody> bodies;
  for (int index = 0; index < int(shapes.size()); ++index) {
    if (whole.bodies[shapes[index].body].is_free())
      bodies.push_back(rigid_body_of(whole, level, shapes[index], index));
  }
  parts_ = std::make_unique<Parts>(level.device(), bodies, plan_contacts(whole, level, shapes, bodies));
}

FreeBodies::~FreeBodies() = default;

void FreeBodies::move(const MotionStep& step) const { parts_->kernels->move(parts_->at(step)); }
void FreeBodies::accelerate(const MotionStep& step) const { parts_->kernels->accelerate(parts_->at(step)); }
void FreeBodies::settle(const MotionStep& step) const { parts_->kernels->settle(parts_->at(step)); }

std::vector<double> FreeBodies::memory() const { return parts_->memory.to_host(); }
void FreeBodies::set_memory(std::span<const double> values) { parts_->memory.upload(values); }

}  // namespace ostro
