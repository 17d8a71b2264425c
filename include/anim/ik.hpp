// Solvers, foot placement and spring bones. Include anim.hpp, which has this.

#ifndef ANIM_IK_HPP
#define ANIM_IK_HPP

#include "pose.hpp"

namespace anim {

class Solver : public Handle<AnimSolver, anim_solver_retain, anim_solver_release> {
 public:
  using Handle::Handle;

  static Result<Solver> two_bone(const Rig &rig, const AnimLimb &limb, const AnimTwoBoneOptions *options = nullptr) {
    return detail::make<Solver>(anim_solver_create_two_bone, rig.get(), &limb, options);
  }
  // Without joints it turns a humanoid's chest, neck and head.
  static Result<Solver> look_at(const Rig &rig, Span<const uint32_t> joints = {}, Span<const float> shares = {},
                                const AnimLookAtOptions *options = nullptr) {
    if (joints.size() != shares.size()) return {detail::unequal_lengths(), {}};
    return detail::make<Solver>(anim_solver_create_look_at, rig.get(), joints.data(), shares.data(), joints.count(), options);
  }
  static Result<Solver> chain(const Rig &rig, uint32_t root, uint32_t tip, Span<const AnimChainLimit> limits = {},
                              uint32_t iterations = 0) {
    return detail::make<Solver>(anim_solver_create_chain, rig.get(), root, tip, limits.data(), limits.count(), iterations);
  }
  // Without effectors it moves a humanoid's hands.
  static Result<Solver> full_body(const Rig &rig, Span<const uint32_t> effectors = {}, const AnimFullBodyOptions *options = nullptr) {
    return detail::make<Solver>(anim_solver_create_full_body, rig.get(), effectors.data(), effectors.count(), options);
  }

  // For full-body IK. Gives whether every target is met.
  Result<bool> solve_many(Pose &pose, Span<const AnimTarget> targets, const AnimMatrix *world = nullptr) const {
    uint32_t reached = 0;
    const AnimStatus code = anim_solver_solve_many(get(), pose.get(), targets.data(), targets.count(), world, &reached);
    return {code, reached != 0};
  }
  // Gives whether the end is on the target.
  Result<bool> solve(Pose &pose, const AnimTarget &target, const AnimMatrix *world = nullptr) const {
    uint32_t reached = 0;
    const AnimStatus code = anim_solver_solve(get(), pose.get(), &target, world, &reached);
    return {code, reached != 0};
  }
};

inline Status ease(AnimEasedTarget &eased, const AnimTarget &wanted, float position_half_life, float weight_half_life,
                   float dt) {
  return anim_target_ease(&wanted, position_half_life, weight_half_life, dt, &eased);
}

class Feet : public Handle<AnimFeet, anim_feet_retain, anim_feet_release> {
 public:
  using Handle::Handle;

  static Result<Feet> create(const Rig &rig, Span<const AnimLimb> legs = {}, const AnimFootOptions *options = nullptr) {
    return detail::make<Feet>(anim_feet_create, rig.get(), legs.data(), legs.count(), options);
  }
  Status legs(std::vector<AnimLimb> &out) const { return detail::list(out, anim_feet_get_legs, get()); }

  // For a pose of your own. Keep `state_size()` bytes between frames, zero at first.
  Result<size_t> state_size() const { return detail::get<size_t>(anim_feet_get_state_size, get()); }
  Status place(Pose &pose, Span<float> state, const AnimFootStep &step, AnimGroundFn ground, void *user = nullptr) const {
    return anim_feet_place(get(), pose.get(), state.data(), state.size_bytes(), &step, ground, user);
  }
};

class Springs : public Handle<AnimSprings, anim_springs_retain, anim_springs_release> {
 public:
  using Handle::Handle;

  static Result<Springs> create(const Rig &rig, Span<const AnimSpringJoint> joints = {},
                                Span<const AnimSpringCollider> colliders = {}) {
    return detail::make<Springs>(anim_springs_create, rig.get(), joints.data(), joints.count(),
                                 colliders.data(), colliders.count());
  }

  // For a pose of your own. Keep `state_size()` bytes between frames, zero at first.
  Result<size_t> state_size() const { return detail::get<size_t>(anim_springs_get_state_size, get()); }
  Status solve(Pose &pose, Span<float> state, const AnimMatrix &world, float dt) const {
    return anim_springs_solve(get(), pose.get(), state.data(), state.size_bytes(), &world, dt);
  }
};

}  // namespace anim

#endif  // ANIM_IK_HPP
