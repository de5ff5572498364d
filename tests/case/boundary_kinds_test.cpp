#include "setup/boundary_kinds.hpp"

#include <map>

#include "setup/boundary_view.hpp"
#include "tests/case/sample_case.hpp"

namespace ostro {
namespace {

TEST(BoundaryKinds, EachRowHasItsOwnNameAndARuleThatFitsItsValue) {
  for (const BoundaryKind& kind : boundary_kinds()) {
    SCOPED_TRACE(kind.name);
    EXPECT_EQ(&kind_of(kind.type), &kind);
    EXPECT_EQ(boundary_kind_named(kind.name), &kind);
    EXPECT_TRUE(kind.suits_face || kind.suits_opening);
    EXPECT_EQ(kind.holds_pressure(), kind.prescribed == Prescribed::pressure);
    EXPECT_TRUE(!kind.is_inlet() || kind.prescribed != Prescribed::nothing);
    EXPECT_TRUE(!kind.is_outflow || kind.holds_pressure());
    EXPECT_TRUE(!kind.suits_opening || kind.is_port());
    EXPECT_TRUE(!kind.suits_face || kind.prescribed != Prescribed::flow_rate);
  }
}

TEST(BoundaryKinds, AFaceTakesExactlyTheKeysOfItsKind) {
  const std::map<std::string, std::string> values{
      {"velocity", "[0, 0.1]"}, {"pressure", "0.01"}, {"sponge", "0.2"}, {"ramp", "1"}, {"scale", "0.5"}};
  for (const BoundaryKind& kind : boundary_kinds()) {
    for (const auto& [key, value] : values) {
      SCOPED_TRACE(std::string(kind.name) + " with " + key);
      const std::string needed = kind.brings_flow() && key != "velocity" ? ", velocity: [0.1, 0]" : "";
      const Overrides face{"boundaries.x_min=pressure", std::string("boundaries.x_max={type: ") + kind.name +
                                                            needed + ", " + key + ": " + value + "}"};
      if (kind.suits_face && kind.takes_key(key)) {
        EXPECT_EQ(load_text(periodic_square, face).flow.faces[1].type, kind.type);
      } else {
        EXPECT_TRUE(mentions(refusal_of(periodic_square, face), kind.suits_face ? "x_max." + key : "x_max"));
      }
    }
  }
}

TEST(BoundaryKinds, FacesAndOpeningsAreSeenAlike) {
  const Case flow =
      load_text(channel_case, {"openings=[{name: jet, type: flow_rate, flow_rate: 0.001, center: [1, 0], "
                               "normal: [0, 1], radius: 0.02}]"})
          .flow;
  std::vector<std::string> keys;
  for (const BoundaryView& port : boundaries_with(flow, &BoundaryKind::is_port)) keys.push_back(port.key());
  EXPECT_EQ(keys, (std::vector<std::string>{"boundaries.x_min", "boundaries.x_max", "openings.jet"}));

  const BoundaryView outlet = boundary_of(flow, 1), jet = boundary_of(flow, 6);
  EXPECT_NEAR(norm(outlet.center - Vec3{2.2, 0.205, 0}), 0, 1e-12);
  EXPECT_EQ(outlet.normal, (Vec3{-1, 0, 0}));
  EXPECT_EQ(jet.value[0](), 0.001);
  // A 2D case has no z faces, though they are stored as periodic.
  EXPECT_FALSE(any_boundary(flow, &BoundaryKind::is_periodic));
}

}  // namespace
}  // namespace ostro
