// Solvers, ragdolls and physics poses through anim.hpp.

#undef NDEBUG
#include <cmath>

#include "anim.hpp"

static AnimVec3 position(const anim::Rig &rig, const anim::Pose &pose, uint32_t joint) {
  float matrix[12];
  assert(anim::Layout::joints(rig, {joint})->write({pose.get()}, matrix));
  return {matrix[3], matrix[7], matrix[11]};
}

static void solvers(const anim::Rig &rig) {
  const AnimLimb arm = rig.humanoid()->arms[0];
  auto target = anim::defaults(anim_target_init);
  for (const anim::Solver &solver : {*anim::Solver::two_bone(rig, arm), *anim::Solver::chain(rig, arm.upper, arm.end)}) {
    auto pose = *anim::Pose::create(rig);
    target.position = {0.3f, 1.3f, 0.3f};
    assert(*solver.solve(pose, target));
    const AnimVec3 hand = position(rig, pose, arm.end);
    assert(std::hypot(hand.x - 0.3f, hand.y - 1.3f, hand.z - 0.3f) < 0.005f);
    target.position.z = 9;
    assert(!*solver.solve(pose, target));
  }
  assert(anim::Solver::look_at(rig) && !anim::Solver::look_at(rig, {arm.end}));
  std::vector<AnimLimb> legs;
  assert(anim::Feet::create(rig)->legs(legs) && legs.size() == 2 && legs[0].end == *rig.find_joint("foot.L"));
}

static void full_body(const anim::Rig &rig) {
  const auto body = *rig.humanoid();
  const auto solver = *anim::Solver::full_body(rig);
  auto pose = *anim::Pose::create(rig);
  const AnimVec3 foot = position(rig, pose, body.legs[0].end);
  std::vector<AnimTarget> targets(2, anim::defaults(anim_target_init));
  targets[0].position = {0.2f, 0.3f, 0.5f};
  targets[1].position = {-0.2f, 0.5f, 0.5f};
  assert(*solver.solve_many(pose, targets) && !solver.solve(pose, targets[0]));
  assert(std::abs(position(rig, pose, body.arms[1].end).y - 0.5f) < 1e-3f);
  assert(std::abs(position(rig, pose, body.legs[0].end).y - foot.y) < 1e-3f);
}

static void constraints(const anim::Rig &rig) {
  const uint32_t head = *rig.find_joint("head"), hand = *rig.find_joint("hand.L");
  const AnimConstraint copy = {ANIM_CONSTRAINT_COPY, hand, head, {0, 0, 0}, 0.5f};
  const AnimConstraint back = {ANIM_CONSTRAINT_TWIST, head, hand, {0, 1, 0}, 1};
  const auto bound = *rig.with_constraints({copy});
  assert(!bound.with_constraints({back}) && *bound.expression_count() == 0 && !bound.find_expression("happy"));
}

static void ragdolls(const anim::Rig &rig, anim::Crowd &crowd, AnimCharacter character) {
  const auto bodies = *anim::RagdollRig::create(rig);
  assert(!crowd.ragdoll(character) && crowd.attach_ragdolls({character}, bodies));
  auto ragdoll = *crowd.ragdoll(character);
  auto bullet = anim::impact(ANIM_IMPACT_BULLET);
  bullet.knock_down_chance = 0;
  const uint32_t hand = *bodies.find_body("left_hand");
  assert(ragdoll.hit(bodies.body(hand)->joint, {0, 0, 1}, bullet));
  assert(crowd.animate(0.02) && crowd.finish() && crowd.animate(0.02));

  std::vector<AnimCharacter> simulated;
  assert(crowd.simulated(simulated) && simulated == std::vector{character});
  std::vector<AnimBodyCommand> commands(bodies.info()->body_count);
  assert(anim::Ragdoll::body_commands({ragdoll.get()}, commands) && commands[hand].impulse.z > 0);
  assert(crowd.finish() && ragdoll.kill() && ragdoll.info()->state == ANIM_RAGDOLL_DEAD);
  assert(crowd.detach_ragdolls({character}) && !ragdoll.revive());
}

static void physics_poses(const anim::Rig &rig, anim::Crowd &crowd, AnimCharacter character) {
  std::vector<AnimMatrix> matrices(rig.info()->joint_count), shown = matrices;
  assert(crowd.animate(0.02) && crowd.animated_poses({character}, matrices));
  for (AnimMatrix &matrix : matrices) matrix.m[12] += 2;
  assert(crowd.set_physics_poses({character}, matrices, std::vector<float>(matrices.size(), 1)) && crowd.finish());
  assert(crowd.displayed_poses({character}, shown) && std::abs(shown.back().m[12] - matrices.back().m[12]) < 1e-3f);
}

int main() {
  const auto rig = *anim::Rig::mannequin();
  auto crowd = *anim::Crowd::create(*anim::Graph::looping(rig, *rig.find_clip("idle")));
  solvers(rig);
  full_body(rig);
  constraints(rig);
  ragdolls(rig, crowd, *crowd.spawn());
  physics_poses(rig, crowd, *crowd.spawn());
}
