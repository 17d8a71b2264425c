// A small Jolt world: gravity and a floor at height 0. A game has its own.
#pragma once

#include "convert.h"  // Includes Jolt.h, which must come first.

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

class World {
 public:
  static constexpr JPH::ObjectLayer kLayer = 0;

  World() {
    system.Init(1024, 0, 4096, 4096, one_layer_, all_layers_, all_pairs_);
    JPH::BodyCreationSettings floor(new JPH::BoxShape(JPH::Vec3(100, 1, 100)), JPH::RVec3(0, -1, 0),
                                    JPH::Quat::sIdentity(), JPH::EMotionType::Static, kLayer);
    floor.mFriction = 1;
    system.GetBodyInterface().CreateAndAddBody(floor, JPH::EActivation::DontActivate);
  }

  void step(float dt) { system.Update(dt, 1, &scratch_, &jobs_); }

 private:
  struct Library {
    Library() {
      JPH::RegisterDefaultAllocator();
      JPH::Factory::sInstance = new JPH::Factory;
      JPH::RegisterTypes();
    }
    ~Library() {
      JPH::UnregisterTypes();
      delete JPH::Factory::sInstance;
    }
  };

  struct OneLayer : JPH::BroadPhaseLayerInterface {
    JPH::uint GetNumBroadPhaseLayers() const override { return 1; }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer) const override {
      return JPH::BroadPhaseLayer(0);
    }
#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
    const char *GetBroadPhaseLayerName(JPH::BroadPhaseLayer) const override { return "all"; }
#endif
  };

  Library library_;
  JPH::TempAllocatorImpl scratch_{16 << 20};
  JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
  OneLayer one_layer_;
  JPH::ObjectVsBroadPhaseLayerFilter all_layers_;
  JPH::ObjectLayerPairFilter all_pairs_;

 public:
  // Last, because it uses the members above.
  JPH::PhysicsSystem system;
};
