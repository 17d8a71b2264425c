// Between anim's plain values and Jolt's. Both are right-handed, with Y up, in metres.
#pragma once

#include <Jolt/Jolt.h>

#include <cstdio>
#include <cstdlib>

#include "anim.h"

inline JPH::Vec3 to_jolt(AnimVec3 v) { return {v.x, v.y, v.z}; }
inline JPH::Quat to_jolt(AnimQuat q) { return {q.x, q.y, q.z, q.w}; }
inline AnimVec3 to_anim(JPH::Vec3 v) { return {v.GetX(), v.GetY(), v.GetZ()}; }
inline AnimQuat to_anim(JPH::Quat q) { return {q.GetX(), q.GetY(), q.GetZ(), q.GetW()}; }

inline void check(AnimStatus status) {
  if (status != ANIM_OK) {
    std::fprintf(stderr, "%s\n", anim_error_message());
    std::exit(1);
  }
}
