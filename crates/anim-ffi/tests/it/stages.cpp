// Feet, springs, levels of detail, retargeting and motion matching through anim.hpp.

#undef NDEBUG
#include "anim.hpp"

static void raised_floor(void *height, const AnimGroundRay *rays, AnimGroundHit *hits, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    hits[i] = {1, {rays[i].origin.x, *static_cast<float *>(height), rays[i].origin.z}, {0, 1, 0}, {}};
  }
}

int main() {
  const auto rig = *anim::Rig::mannequin();
  const uint32_t ankle = *rig.find_joint("foot.L"), hand = *rig.find_joint("hand.L");
  const auto layout = *anim::Layout::joints(rig, {ankle, *rig.find_joint("middle_1.L")});
  auto crowd = *anim::Crowd::create(*anim::Graph::looping(rig, *rig.find_clip("idle")));
  const AnimCharacter character = *crowd.spawn();
  const auto matrices = [&](double dt) {
    std::vector<float> out(layout.floats());
    assert(crowd.update(dt, {anim::matrices(layout, out)}));
    return out;
  };

  const std::vector<float> plain = matrices(0);
  float height = 0.2f;
  assert(crowd.set_feet(*anim::Feet::create(rig)) && crowd.set_ground(raised_floor, &height));
  const float lift = matrices(0.02)[7] - plain[7];
  assert(lift > 0.19f && lift < 0.21f);
  assert(crowd.set_feet({}));

  // A wind along +Z swings the hand forward.
  const AnimSpringJoint spring{hand, ANIM_NONE, {0.1f, 0, 0}, 0, 0.5f, {0, 0, 1}, 0, 0, nullptr};
  assert(crowd.set_springs(*anim::Springs::create(rig, {spring})));
  for (int frame = 0; frame < 30; frame++) matrices(0.02);
  assert(matrices(0.02)[23] > plain[23] + 0.05f);

  AnimLodOutcome outcome = ANIM_LOD_POSED;
  assert(crowd.set_lod({AnimLodLevel{10, 0, 0, 0, nullptr}}) && crowd.measure_distances({AnimDVec3{0, 0, 11}}));
  matrices(0.02);
  assert(crowd.lod_outcomes({character}, {&outcome, 1}) && outcome == ANIM_LOD_CULLED);
  assert(crowd.set_distances({character}, {30.f}) && crowd.set_importances({character}, {4.f}));
  matrices(0.02);
  assert(crowd.lod_outcomes({character}, {&outcome, 1}) && outcome == ANIM_LOD_POSED);

  const uint32_t walk = *rig.find_clip("walk_travel"), clips = rig.info()->clip_count;
  const auto richer = *rig.with_retargeted(rig, {walk});
  assert(richer.info()->clip_count == clips + 1 && richer.clip(clips)->duration == rig.clip(walk)->duration);

  const char *matching = R"({"version": 2, "root_motion": {}, "parameters": {"v": {"type": "vector"}},
    "nodes": {"root": {"type": "motion_matching", "database": "moves", "velocity": "v"}}})";
  assert(!anim::Graph::compile(rig, matching));
  assert(anim::Graph::compile(*rig.with_database("moves", {walk}), matching));
}
