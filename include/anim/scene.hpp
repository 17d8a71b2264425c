// Scenes: many crowds in one update. Include anim.hpp, which has this.

#ifndef ANIM_SCENE_HPP
#define ANIM_SCENE_HPP

#include "crowd.hpp"

namespace anim {

class Scene : public Handle<AnimScene, anim_scene_retain, anim_scene_release> {
 public:
  using Handle::Handle;
  // Each is a crowd's id with one of its outputs: `{id, anim::matrices(layout, floats)}`.
  using Outputs = Span<const AnimSceneOutput>;

  static Result<Scene> create(const AnimSceneOptions *options = nullptr) {
    return detail::make<Scene>(anim_scene_create, options);
  }

  // Gives the crowd's id.
  Result<uint32_t> add(const char *name, const Crowd &crowd) {
    return detail::get<uint32_t>(anim_scene_add, get(), name, crowd.get());
  }
  Status remove(uint32_t id) { return anim_scene_remove(get(), id); }
  Result<uint32_t> find(const char *name) { return detail::get<uint32_t>(anim_scene_find, get(), name); }
  Result<uint32_t> find_character(AnimCharacter who) { return detail::get<uint32_t>(anim_scene_find_character, get(), who); }
  Result<Crowd> crowd(uint32_t id) { return detail::make<Crowd>(anim_scene_get_crowd, get(), id); }

  Status set_viewers(Span<const AnimDVec3> viewers) { return anim_scene_set_viewers(get(), viewers.data(), viewers.count()); }
  Status set_max_poses(uint32_t max_poses) { return anim_scene_set_max_poses(get(), max_poses); }
  Status set_ground(AnimGroundFn ground, void *user = nullptr) { return anim_scene_set_ground(get(), ground, user); }
  Status set_profiler(const AnimProfiler *profiler) { return anim_scene_set_profiler(get(), profiler); }

  Status update(double dt, Outputs outputs = {}) { return anim_scene_update(get(), dt, outputs.data(), outputs.count()); }
  // Gives the number of jobs.
  Result<uint32_t> begin(double dt, Outputs outputs = {}) {
    return detail::get<uint32_t>(anim_scene_begin, get(), dt, outputs.data(), outputs.count());
  }
  Status run_jobs(uint32_t count = ANIM_NONE) { return anim_scene_run_jobs(get(), count); }
  Status end() { return anim_scene_end(get()); }
  // The two halves of an update around a physics step.
  Status animate(double dt, Outputs outputs = {}) { return anim_scene_animate(get(), dt, outputs.data(), outputs.count()); }
  Result<uint32_t> begin_animate(double dt, Outputs outputs = {}) {
    return detail::get<uint32_t>(anim_scene_begin_animate, get(), dt, outputs.data(), outputs.count());
  }
  Status finish(Outputs outputs = {}) { return anim_scene_finish(get(), outputs.data(), outputs.count()); }

  Result<Span<const AnimSceneEvent>> events() {
    AnimSceneEvents all{};
    const AnimStatus code = anim_scene_get_events(get(), &all);
    return {code, Span<const AnimSceneEvent>(all.events, all.count)};
  }

  Status save(std::vector<uint8_t> &bytes) { return detail::fill(bytes, anim_scene_save, get()); }
  Status save_lean(std::vector<uint8_t> &bytes) { return detail::fill(bytes, anim_scene_save_lean, get()); }
  Status restore(Span<const uint8_t> bytes) { return anim_scene_restore(get(), bytes.data(), bytes.size()); }
  Status dropped_state(std::vector<AnimString> &out) { return detail::list(out, anim_scene_get_dropped_state, get()); }
};

}  // namespace anim

#endif  // ANIM_SCENE_HPP
