// anim for C++17: handles that release themselves, spans and results, over anim.h.
// It throws nothing and needs no RTTI. anim.h documents each call, and `get()` reaches the calls
// that have no method here. Ownership and threads are as it says: text and arrays that a method
// gives are borrowed, and copies of a handle are one object.

#ifndef ANIM_HPP
#define ANIM_HPP

// Xlib defines it as `int`.
#pragma push_macro("Status")
#undef Status

#include "anim/core.hpp"
#include "anim/crowd.hpp"
#include "anim/graph.hpp"
#include "anim/ik.hpp"
#include "anim/physics.hpp"
#include "anim/pose.hpp"
#include "anim/rig.hpp"
#include "anim/scene.hpp"

#pragma pop_macro("Status")

#endif  // ANIM_HPP
