// A powered ragdoll on Jolt, through anim.h alone. It stands, is shoved, and is knocked down in
// each direction. The exit status says whether it held its pose and got up every time.
//
//   jolt_ragdoll [RIG CLIP [TRACE.jsonl]]

#include <algorithm>
#include <cmath>

#include "jolt_ragdoll.h"
#include "world.h"

namespace {

constexpr float kStep = 1.0f / 60;
constexpr float kToleranceDegrees = 2;

struct Error {
  float mean = 0, worst = 0;
};

// One character that loops a clip.
struct Character {
  World &world;
  const AnimRig *rig;
  uint32_t clip;
  const AnimRagdollRig *ragdoll_rig;
  AnimRagdoll *ragdoll;
  AnimPose *animated, *shown;
  AnimTrace *trace;
  JoltRagdoll bodies{world.system, World::kLayer, 0, ragdoll_rig, ragdoll};
  AnimTransform place{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
  double time = 0;

  void tick() {
    AnimClipInfo info;
    check(anim_rig_get_clip(rig, clip, &info));
    time += kStep;
    check(anim_pose_sample(animated, rig, clip, std::fmod(time, std::max(info.duration, 1e-6))));
    check(anim_ragdoll_drive(ragdoll, kStep, animated, &place));

    AnimRagdollCommand command;
    check(anim_ragdoll_get_commands(&ragdoll, 1, &command, 0));
    if (command.has_placement) {
      place.translation = command.placement.position;
      place.rotation = command.placement.rotation;
    }
    if (!bodies.apply()) std::fprintf(stderr, "the Jolt world has no room for the ragdoll\n");
    world.step(kStep);
    bodies.read(kStep);

    check(anim_pose_copy(shown, animated));
    check(anim_ragdoll_blend(ragdoll, shown));
    if (trace) check(anim_trace_record(trace, ragdoll, 0, time, kStep, 0));
  }

  AnimRagdollInfo info() const {
    AnimRagdollInfo info;
    check(anim_ragdoll_get_info(ragdoll, &info));
    return info;
  }

  JPH::Quat model_rotation(const AnimPose *pose, uint32_t joint) const {
    if (joint == ANIM_NONE) return JPH::Quat::sIdentity();
    AnimJointInfo info;
    AnimTransform local;
    check(anim_rig_get_joint(rig, joint, &info));
    check(anim_pose_get_joints(pose, joint, 1, &local, 0));
    return model_rotation(pose, info.parent) * to_jolt(local.rotation);
  }

  // Runs, and gives the angle between each body as it is shown and as it is animated.
  Error run(float seconds) {
    AnimRagdollRigInfo info;
    check(anim_ragdoll_rig_get_info(ragdoll_rig, &info));
    const int ticks = int(std::lround(seconds / kStep));
    Error error;
    for (int i = 0; i < ticks; ++i) {
      tick();
      for (uint32_t index = 0; index < info.body_count; ++index) {
        AnimBodyInfo body;
        check(anim_ragdoll_rig_get_body(ragdoll_rig, index, &body));
        const JPH::Quat turn =
            model_rotation(shown, body.joint) * model_rotation(animated, body.joint).Conjugated();
        const float radians = 2 * std::atan2(turn.GetXYZ().Length(), std::abs(turn.GetW()));
        error.mean += JPH::RadiansToDegrees(radians) / float(ticks * info.body_count);
        error.worst = std::max(error.worst, JPH::RadiansToDegrees(radians));
      }
    }
    return error;
  }

  void shove(AnimVec3 direction, float impulse) {
    uint32_t chest;
    AnimBodyInfo body;
    AnimImpact impact;
    check(anim_ragdoll_rig_find_body(ragdoll_rig, "chest", &chest));
    check(anim_ragdoll_rig_get_body(ragdoll_rig, chest, &body));
    check(anim_impact_init(&impact, sizeof impact, ANIM_IMPACT_SHOVE));
    impact.impulse = impulse;
    check(anim_ragdoll_hit(ragdoll, body.joint, &direction, nullptr, &impact));
  }

  // Runs until it stands again, and says whether it then holds its pose.
  bool recovers(const char *from) {
    const double start = time;
    float lowest = INFINITY;
    while (info().state != ANIM_RAGDOLL_NORMAL && time < start + 15) {
      tick();
      lowest = std::min(lowest, info().centre_of_mass.y);
    }
    const double taken = time - start;
    run(1);
    const Error error = run(1);
    std::printf("%s: centre of mass down to %.2f m, standing after %.1f s, then within %.2f degrees\n",
                from, lowest, taken, error.worst);
    return info().state == ANIM_RAGDOLL_NORMAL && error.worst <= kToleranceDegrees;
  }
};

bool perform(Character &character) {
  character.run(1);
  const Error idle = character.run(3);
  std::printf("idle: mean %.2f degrees, worst %.2f\n", idle.mean, idle.worst);
  bool is_good = idle.worst <= kToleranceDegrees;

  character.shove({1, 0, 0}, 120);
  is_good &= character.recovers("stagger") && character.info().steps_taken > 0;

  for (AnimVec3 direction : {AnimVec3{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}}) {
    check(anim_ragdoll_knock_down(character.ragdoll));
    character.shove(direction, 100);
    is_good &= character.recovers("knock-down");
  }
  return is_good;
}

}  // namespace

int main(int argc, char **argv) {
  if (argc == 2 || argc > 4) {
    std::fprintf(stderr, "usage: %s [RIG CLIP [TRACE.jsonl]]\n", argv[0]);
    return 2;
  }
  AnimRig *rig;
  AnimRagdollRig *ragdoll_rig;
  AnimRagdoll *ragdoll;
  AnimPose *animated, *shown;
  AnimTrace *trace = nullptr;
  uint32_t clip;
  check(argc > 1 ? anim_rig_load(&argv[1], 1, &rig) : anim_rig_create_mannequin(&rig));
  check(anim_rig_find_clip(rig, argc > 1 ? argv[2] : "idle", &clip));
  check(anim_ragdoll_rig_create(rig, 1, &ragdoll_rig));
  check(anim_ragdoll_create(ragdoll_rig, 1, &ragdoll));
  check(anim_ragdoll_tune(ragdoll, R"({"always_simulated": true})"));
  check(anim_pose_create(rig, &animated));
  check(anim_pose_create(rig, &shown));
  if (argc > 3) check(anim_trace_create(argv[3], ragdoll_rig, "Jolt", &trace));

  World world;
  Character character{world, rig, clip, ragdoll_rig, ragdoll, animated, shown, trace};
  const bool is_good = perform(character);

  anim_trace_release(trace);
  anim_pose_release(shown);
  anim_pose_release(animated);
  anim_ragdoll_release(ragdoll);
  anim_ragdoll_rig_release(ragdoll_rig);
  anim_rig_release(rig);
  return is_good ? 0 : 1;
}
