// One ragdoll's bodies in a Jolt world. This is all that an engine has to write.
#pragma once

#include "convert.h"  // Includes Jolt.h, which must come first.

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Constraints/SixDOFConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <vector>

class JoltRagdoll {
 public:
  // `group` tells this ragdoll's bodies from those of the others.
  JoltRagdoll(JPH::PhysicsSystem &system, JPH::ObjectLayer layer, uint32_t group,
              const AnimRagdollRig *rig, AnimRagdoll *ragdoll)
      : system_(system), layer_(layer), group_(group), ragdoll_(ragdoll) {
    AnimRagdollRigInfo info;
    check(anim_ragdoll_rig_get_info(rig, &info));
    count_ = info.body_count;
    infos_.resize(count_);
    states_.resize(count_);
    commands_.resize(count_);
    torques_.resize(count_);
    for (uint32_t i = 0; i < count_; ++i) check(anim_ragdoll_rig_get_body(rig, i, &infos_[i]));
    collides_.resize(count_ * count_);
    for (uint32_t pair = 0; pair < count_ * count_; ++pair) {
      check(anim_ragdoll_rig_bodies_collide(rig, pair / count_, pair % count_, &collides_[pair]));
    }
    filter_ = new JPH::GroupFilterTable(count_);
  }
  JoltRagdoll(const JoltRagdoll &) = delete;
  JoltRagdoll &operator=(const JoltRagdoll &) = delete;
  ~JoltRagdoll() { remove(); }

  // Before Jolt's step: obeys the ragdoll's commands. It gives false while the world has no room
  // for the bodies. The character then holds its pose, and the next step tries again.
  bool apply() {
    AnimRagdollCommand command;
    check(anim_ragdoll_get_commands(&ragdoll_, 1, &command, 0));
    if (command.action != ANIM_BODIES_KEEP) remove();
    if (command.action == ANIM_BODIES_REMOVE) return true;
    if (bodies_.empty() && !insert()) return false;

    check(anim_ragdoll_get_body_commands(&ragdoll_, 1, commands_.data(), count_, 0));
    is_limp_ = command.is_limp;
    set_self_collision();
    const AnimAnchorCommand &anchor = command.anchor;
    drive_linear(*joints_[0], anchor.motor_velocity, anchor.max_force);
    drive_angular(*joints_[0], anchor.motor_angular_velocity, anchor.max_torque);
    for (uint32_t i = 0; i < count_; ++i) {
      JPH::Body &body = *bodies_[i];
      const AnimBodyCommand &order = commands_[i];
      if (i > 0) drive_angular(*joints_[i], order.motor_velocity, order.max_torque);
      body.SetFriction(command.friction);
      body.GetMotionProperties()->SetAngularDamping(command.angular_damping);
      body.SetAllowSleeping(command.is_limp);
      if (!command.is_limp) interface().ActivateBody(body.GetID());
      if (to_jolt(order.impulse) != JPH::Vec3::sZero()) {
        interface().AddImpulse(body.GetID(), to_jolt(order.impulse));
        interface().AddAngularImpulse(body.GetID(), to_jolt(order.angular_impulse));
      }
    }
    return true;
  }

  // After Jolt's step of `dt` seconds: tells the ragdoll where its bodies went.
  void read(float dt) {
    if (bodies_.empty()) return;
    for (uint32_t i = 0; i < count_; ++i) {
      const JPH::Body &body = *bodies_[i];
      states_[i] = {{to_anim(JPH::Vec3(body.GetPosition())), to_anim(body.GetRotation())},
                    to_anim(body.GetLinearVelocity()),
                    to_anim(body.GetAngularVelocity())};
      torques_[i] = to_anim(joints_[i]->GetTotalLambdaMotorRotation() / dt);
    }
    check(anim_ragdoll_set_bodies(&ragdoll_, 1, states_.data(), count_, 0));
    check(anim_ragdoll_set_torques(ragdoll_, torques_.data(), count_));
    find_ground();
  }

 private:
  using Axis = JPH::SixDOFConstraintSettings::EAxis;

  // Jolt's default of 10 leaves a chain of motors soft.
  static constexpr uint32_t kVelocitySteps = 30;

  JPH::BodyInterface &interface() { return system_.GetBodyInterface(); }

  // All of the bodies, or none.
  bool insert() {
    check(anim_ragdoll_get_bodies(&ragdoll_, 1, states_.data(), count_, 0));
    for (uint32_t i = 0; i < count_; ++i) {
      JPH::Body *body = interface().CreateBody(body_settings(i));
      if (!body) {
        remove();
        return false;
      }
      bodies_.push_back(body);
      interface().AddBody(bodies_[i]->GetID(), JPH::EActivation::Activate);
      JPH::Body &parent = i == 0 ? JPH::Body::sFixedToWorld : *bodies_[infos_[i].parent];
      JPH::TwoBodyConstraint *joint = joint_settings(i).Create(parent, *bodies_[i]);
      joints_.push_back(static_cast<JPH::SixDOFConstraint *>(joint));
      system_.AddConstraint(joint);
    }
    return true;
  }

  void remove() {
    for (JPH::SixDOFConstraint *joint : joints_) system_.RemoveConstraint(joint);
    joints_.clear();
    for (JPH::Body *body : bodies_) {
      const JPH::BodyID id = body->GetID();
      interface().RemoveBody(id);
      interface().DestroyBody(id);
    }
    bodies_.clear();
  }

  static JPH::Ref<JPH::Shape> shape(const AnimBodyInfo &info) {
    const AnimVec3 half = info.half_extents;
    switch (info.shape) {
      case ANIM_SHAPE_SPHERE: return new JPH::SphereShape(half.x);
      case ANIM_SHAPE_CAPSULE: return new JPH::CapsuleShape(half.y - half.x, half.x);
      default: return new JPH::BoxShape(to_jolt(half), 0.25f * to_jolt(half).ReduceMin());
    }
  }

  JPH::BodyCreationSettings body_settings(uint32_t i) const {
    const AnimBodyInfo &info = infos_[i];
    const AnimBodyState &state = states_[i];
    JPH::BodyCreationSettings settings(
        new JPH::RotatedTranslatedShape(to_jolt(info.shape_frame.position),
                                        to_jolt(info.shape_frame.rotation), shape(info)),
        JPH::RVec3(to_jolt(state.frame.position)), to_jolt(state.frame.rotation).Normalized(),
        JPH::EMotionType::Dynamic, layer_);
    settings.mLinearVelocity = to_jolt(state.velocity);
    settings.mAngularVelocity = to_jolt(state.angular_velocity);
    settings.mLinearDamping = 0;
    settings.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
    settings.mMassPropertiesOverride.mMass = info.mass;
    settings.mMassPropertiesOverride.mInertia = JPH::Mat44::sScale(info.inertia);
    settings.mCollisionGroup = JPH::CollisionGroup(filter_, group_, i);
    return settings;
  }

  // The pelvis gets the anchor: a joint to the world with every axis free, in the world's axes.
  JPH::SixDOFConstraintSettings joint_settings(uint32_t i) const {
    const AnimBodyInfo &info = infos_[i];
    JPH::SixDOFConstraintSettings settings;
    settings.mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
    settings.mNumVelocityStepsOverride = kVelocitySteps;
    settings.mPosition2 = JPH::RVec3(-to_jolt(info.shape_frame.position));
    if (i == 0) return settings;

    const JPH::Vec3 parent_centre = to_jolt(infos_[info.parent].shape_frame.position);
    settings.mPosition1 = JPH::RVec3(to_jolt(info.parent_frame.position) - parent_centre);
    settings.mAxisX1 = to_jolt(info.parent_frame.rotation).RotateAxisX();
    settings.mAxisY1 = to_jolt(info.parent_frame.rotation).RotateAxisY();
    settings.mAxisX2 = to_jolt(info.frame).RotateAxisX();
    settings.mAxisY2 = to_jolt(info.frame).RotateAxisY();
    settings.mSwingType = JPH::ESwingType::Pyramid;
    for (int axis = 0; axis < 3; ++axis) {
      settings.MakeFixedAxis(Axis(Axis::TranslationX + axis));
      settings.SetLimitedAxis(Axis(Axis::RotationX + axis), to_jolt(info.min_angles)[axis],
                              to_jolt(info.max_angles)[axis]);
    }
    return settings;
  }

  // What a character that staggers or gets up will stand on.
  void find_ground() {
    struct OnlyStatic : JPH::BodyFilter {
      bool ShouldCollideLocked(const JPH::Body &body) const override { return body.IsStatic(); }
    };
    AnimGroundRay rays[ANIM_MAX_RAGDOLL_RAYS];
    AnimGroundHit hits[ANIM_MAX_RAGDOLL_RAYS] = {};
    uint32_t count;
    check(anim_ragdoll_get_ground_rays(ragdoll_, rays, ANIM_MAX_RAGDOLL_RAYS, &count));
    for (uint32_t i = 0; i < count; ++i) {
      const JPH::RRayCast ray{JPH::RVec3(to_jolt(rays[i].origin)),
                              to_jolt(rays[i].direction) * rays[i].length};
      JPH::RayCastResult hit;
      const bool is_hit = system_.GetNarrowPhaseQuery().CastRay(ray, hit, {}, {}, OnlyStatic());
      if (!is_hit || hit.mFraction == 0) continue;
      const JPH::RVec3 point = ray.GetPointOnRay(hit.mFraction);
      const JPH::TransformedShape shape = interface().GetTransformedShape(hit.mBodyID);
      hits[i].is_hit = 1;
      hits[i].point = to_anim(JPH::Vec3(point));
      hits[i].normal = to_anim(shape.GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, point));
    }
    check(anim_ragdoll_set_ground(ragdoll_, hits, count));
  }

  void set_self_collision() {
    for (uint32_t i = 1; i < count_; ++i) {
      for (uint32_t earlier = 0; earlier < i; ++earlier) {
        if (is_limp_ && collides_[i * count_ + earlier]) {
          filter_->EnableCollision(i, earlier);
        } else {
          filter_->DisableCollision(i, earlier);
        }
      }
    }
  }

  static JPH::EMotorState motor_state(float cap) {
    return cap > 0 ? JPH::EMotorState::Velocity : JPH::EMotorState::Off;
  }

  static void drive_linear(JPH::SixDOFConstraint &joint, AnimVec3 velocity, AnimVec3 max_force) {
    for (int axis = 0; axis < 3; ++axis) {
      const float cap = to_jolt(max_force)[axis];
      joint.SetMotorState(Axis(Axis::TranslationX + axis), motor_state(cap));
      joint.GetMotorSettings(Axis(Axis::TranslationX + axis)).SetForceLimit(cap);
    }
    joint.SetTargetVelocityCS(to_jolt(velocity));
  }

  static void drive_angular(JPH::SixDOFConstraint &joint, AnimVec3 velocity, float max_torque) {
    for (int axis = 0; axis < 3; ++axis) {
      joint.SetMotorState(Axis(Axis::RotationX + axis), motor_state(max_torque));
      joint.GetMotorSettings(Axis(Axis::RotationX + axis)).SetTorqueLimit(max_torque);
    }
    // Commands are in the parent's axes, and Jolt's angular motors work in the child's.
    const JPH::Quat rotation = joint.GetRotationInConstraintSpace();
    joint.SetTargetAngularVelocityCS(rotation.Conjugated() * to_jolt(velocity));
  }

  JPH::PhysicsSystem &system_;
  JPH::ObjectLayer layer_;
  uint32_t group_;
  AnimRagdoll *ragdoll_;
  uint32_t count_;
  bool is_limp_ = false;
  JPH::Ref<JPH::GroupFilterTable> filter_;
  std::vector<JPH::Body *> bodies_;
  std::vector<JPH::Ref<JPH::SixDOFConstraint>> joints_;
  std::vector<AnimBodyInfo> infos_;
  std::vector<uint32_t> collides_;
  std::vector<AnimBodyState> states_;
  std::vector<AnimBodyCommand> commands_;
  std::vector<AnimVec3> torques_;
};
