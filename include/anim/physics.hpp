// Powered ragdolls. Include anim.hpp, which has this.

#ifndef ANIM_PHYSICS_HPP
#define ANIM_PHYSICS_HPP

#include "pose.hpp"

namespace anim {

// An impact at a preset: `auto bullet = anim::impact(ANIM_IMPACT_BULLET);`
inline AnimImpact impact(AnimImpactPreset preset) {
  AnimImpact impact{};
  anim_impact_init(&impact, sizeof impact, preset);
  return impact;
}

class RagdollRig : public Handle<AnimRagdollRig, anim_ragdoll_rig_retain, anim_ragdoll_rig_release> {
 public:
  using Handle::Handle;

  static Result<RagdollRig> create(const Rig &rig, float scale = 1) {
    return detail::make<RagdollRig>(anim_ragdoll_rig_create, rig.get(), scale);
  }
  static Result<RagdollRig> compile(const Rig &rig, std::string_view json) {
    return detail::make<RagdollRig>(anim_ragdoll_rig_compile, rig.get(), json.data(), json.size());
  }
  // A copy that gets up with these clips. A name may be null.
  Result<RagdollRig> with_get_up_clips(const Rig &rig, const char *face_up, const char *face_down, float face_up_speed = 1,
                                       float face_down_speed = 1) const {
    return detail::make<RagdollRig>(anim_ragdoll_rig_with_get_up_clips, get(), rig.get(), face_up, face_up_speed, face_down,
                                    face_down_speed);
  }

  Result<uint32_t> bodies_collide(uint32_t first, uint32_t second) const {
    return detail::get<uint32_t>(anim_ragdoll_rig_bodies_collide, get(), first, second);
  }
  Result<AnimRagdollRigInfo> info() const { return detail::get<AnimRagdollRigInfo>(anim_ragdoll_rig_get_info, get()); }
  Result<AnimBodyInfo> body(uint32_t body) const { return detail::get<AnimBodyInfo>(anim_ragdoll_rig_get_body, get(), body); }
  Result<uint32_t> find_body(const char *name) const { return detail::get<uint32_t>(anim_ragdoll_rig_find_body, get(), name); }
};

class Ragdoll : public Handle<AnimRagdoll, anim_ragdoll_retain, anim_ragdoll_release> {
 public:
  using Handle::Handle;
  using Batch = Span<const AnimRagdoll *const>;

  // For a pose of your own. Crowd::ragdoll gives a character's.
  static Result<Ragdoll> create(const RagdollRig &rig, uint64_t seed = 0) {
    return detail::make<Ragdoll>(anim_ragdoll_create, rig.get(), seed);
  }
  Status drive(float dt, const Pose &animated, const AnimTransform &world) {
    return anim_ragdoll_drive(get(), dt, animated.get(), &world);
  }
  Status blend(Pose &pose) { return anim_ragdoll_blend(get(), pose.get()); }

  Status tune(const char *json) { return anim_ragdoll_tune(get(), json); }
  Status set_tuning(const char *name, float value) { return anim_ragdoll_set_tuning(get(), name, value); }
  Status set_strength(uint32_t body, float scale) { return anim_ragdoll_set_strength(get(), body, scale); }
  Status hit(uint32_t joint, const AnimVec3 &direction, const AnimImpact &impact, const AnimVec3 *point = nullptr) {
    return anim_ragdoll_hit(get(), joint, &direction, point, &impact);
  }
  Status knock_down() { return anim_ragdoll_knock_down(get()); }
  Status kill() { return anim_ragdoll_kill(get()); }
  Status revive() { return anim_ragdoll_revive(get()); }

  Result<AnimRagdollInfo> info() const { return detail::get<AnimRagdollInfo>(anim_ragdoll_get_info, get()); }
  // Gives the number of corners.
  Result<uint32_t> support(Span<AnimVec3> out) const {
    return detail::get<uint32_t>(anim_ragdoll_get_support, get(), out.data(), out.count());
  }
  Result<uint32_t> follows_root_motion() const { return detail::get<uint32_t>(anim_ragdoll_follows_root_motion, get()); }
  // Gives the number of rays.
  Result<uint32_t> ground_rays(Span<AnimGroundRay> out) const {
    return detail::get<uint32_t>(anim_ragdoll_get_ground_rays, get(), out.data(), out.count());
  }
  Status set_ground(Span<const AnimGroundHit> hits) { return anim_ragdoll_set_ground(get(), hits.data(), hits.count()); }
  Status set_ground_height(const float *height) { return anim_ragdoll_set_ground_height(get(), height); }
  Status set_torques(Span<const AnimVec3> torques) { return anim_ragdoll_set_torques(get(), torques.data(), torques.count()); }

  // The exchange with your physics engine, for many at once: one ragdoll's bodies after another's.
  static Status commands(Batch all, Span<AnimRagdollCommand> out) {
    if (all.size() != out.size()) return detail::unequal_lengths();
    return anim_ragdoll_get_commands(all.data(), all.count(), out.data(), 0);
  }
  static Status body_commands(Batch all, Span<AnimBodyCommand> out) {
    return anim_ragdoll_get_body_commands(all.data(), all.count(), out.data(), out.count(), 0);
  }
  static Status bodies(Batch all, Span<AnimBodyState> out) {
    return anim_ragdoll_get_bodies(all.data(), all.count(), out.data(), out.count(), 0);
  }
  static Status velocities(Batch all, float dt, Span<AnimBodyState> out) {
    return anim_ragdoll_get_velocities(all.data(), all.count(), dt, out.data(), out.count(), 0);
  }
  static Status set_bodies(Batch all, Span<const AnimBodyState> states) {
    return anim_ragdoll_set_bodies(all.data(), all.count(), states.data(), states.count(), 0);
  }
};

// The library's own physics, in a build with the feature `rapier`. Adding a shape gives its id.
class World : public Handle<AnimWorld, anim_world_retain, anim_world_release> {
 public:
  using Handle::Handle;

  static Result<World> create() { return detail::make<World>(anim_world_create); }

  Result<uint64_t> add_floor(float height) { return detail::get<uint64_t>(anim_world_add_floor, get(), height); }
  Result<uint64_t> add_box(const AnimFrame &frame, const AnimVec3 &half_extents) {
    return detail::get<uint64_t>(anim_world_add_box, get(), &frame, &half_extents);
  }
  Result<uint64_t> add_mesh(Span<const AnimVec3> vertices, Span<const uint32_t> indices) {
    if (indices.size() % 3) return {{ANIM_INVALID_ARGUMENT, "the indices are not whole triangles"}, 0};
    return detail::get<uint64_t>(anim_world_add_mesh, get(), vertices.data(), vertices.count(), indices.data(),
                                 indices.count() / 3);
  }
  Status remove_shape(uint64_t shape) { return anim_world_remove_shape(get(), shape); }
  Status step(Span<const AnimCrowd *const> crowds, double dt) { return anim_world_step(get(), crowds.data(), crowds.count(), dt); }
};

class Trace : public Handle<AnimTrace, anim_trace_retain, anim_trace_release> {
 public:
  using Handle::Handle;

  static Result<Trace> create(const char *path, const RagdollRig &rig, const char *engine) {
    return detail::make<Trace>(anim_trace_create, path, rig.get(), engine);
  }
  Status record(const Ragdoll &ragdoll, uint64_t character, double time, float dt, float frame_time = 0) {
    return anim_trace_record(get(), ragdoll.get(), character, time, dt, frame_time);
  }
};

}  // namespace anim

#endif  // ANIM_PHYSICS_HPP
