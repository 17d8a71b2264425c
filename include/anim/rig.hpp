// Rigs, loaded or built from arrays, and packs of clips. Include anim.hpp, which has this.

#ifndef ANIM_RIG_HPP
#define ANIM_RIG_HPP

#include "core.hpp"

namespace anim {

class Rig : public Handle<AnimRig, anim_rig_retain, anim_rig_release> {
 public:
  using Handle::Handle;

  static Result<Rig> load(Span<const char *const> paths) {
    return detail::make<Rig>(anim_rig_load, paths.data(), paths.count());
  }
  static Result<Rig> load(const char *path) { return detail::make<Rig>(anim_rig_load, &path, 1u); }
  static Result<Rig> load_memory(Span<const AnimFile> files) {
    return detail::make<Rig>(anim_rig_load_memory, files.data(), files.count());
  }
  static Result<Rig> mannequin() { return detail::make<Rig>(anim_rig_create_mannequin); }

  // Each gives a new rig, and leaves this one as it is.
  Result<Rig> with_retargeted(const Rig &source, Span<const uint32_t> clips,
                              const AnimRetargetOptions *options = nullptr) const {
    return detail::make<Rig>(anim_rig_retarget, get(), source.get(), clips.data(), clips.count(), options);
  }
  Result<Rig> with_database(const char *name, Span<const uint32_t> clips, Span<const AnimMatchingTag> tags = {},
                            const AnimDatabaseOptions *options = nullptr) const {
    return detail::make<Rig>(anim_rig_with_database, get(), name, clips.data(), clips.count(), tags.data(),
                             tags.count(), options);
  }
  Result<Rig> with_human_joints(Span<const char *const> roles, Span<const uint32_t> joints) const {
    if (roles.size() != joints.size()) return {detail::unequal_lengths(), {}};
    return detail::make<Rig>(anim_rig_with_human_joints, get(), roles.data(), joints.data(), joints.count());
  }
  Result<Rig> with_facing(const AnimVec3 &facing) const { return detail::make<Rig>(anim_rig_with_facing, get(), &facing); }

  Status save(const char *path) const { return anim_rig_save(get(), path); }
  Result<AnimRigInfo> info() const { return detail::get<AnimRigInfo>(anim_rig_get_info, get()); }
  Result<AnimString> warning(uint32_t index) const {
    return detail::get<AnimString>(anim_rig_get_warning, get(), index);
  }
  Result<AnimJointInfo> joint(uint32_t joint) const {
    return detail::get<AnimJointInfo>(anim_rig_get_joint, get(), joint);
  }
  Result<AnimMorphInfo> morph(uint32_t morph) const {
    return detail::get<AnimMorphInfo>(anim_rig_get_morph, get(), morph);
  }
  Result<AnimSkinInfo> skin(uint32_t skin) const {
    return detail::get<AnimSkinInfo>(anim_rig_get_skin, get(), skin);
  }
  Result<AnimClipInfo> clip(uint32_t clip) const {
    return detail::get<AnimClipInfo>(anim_rig_get_clip, get(), clip);
  }
  Result<AnimClipTravel> clip_travel(uint32_t clip) const {
    return detail::get<AnimClipTravel>(anim_rig_get_clip_travel, get(), clip);
  }
  Result<AnimHumanoid> humanoid() const { return detail::get<AnimHumanoid>(anim_rig_get_humanoid, get()); }
  Result<uint32_t> find_human_joint(const char *role) const {
    return detail::get<uint32_t>(anim_rig_find_human_joint, get(), role);
  }
  Status inverse_binds(uint32_t skin, Span<AnimMatrix> out) const {
    return anim_rig_get_inverse_binds(get(), skin, out.data(), out.count());
  }
  Result<uint32_t> find_joint(const char *name) const {
    return detail::get<uint32_t>(anim_rig_find_joint, get(), name);
  }
  Result<uint32_t> find_morph(const char *name) const {
    return detail::get<uint32_t>(anim_rig_find_morph, get(), name);
  }
  Result<uint32_t> find_clip(const char *name) const {
    return detail::get<uint32_t>(anim_rig_find_clip, get(), name);
  }
};

class Pack : public Handle<AnimPack, anim_pack_retain, anim_pack_release> {
 public:
  using Handle::Handle;

  static Result<Pack> load(const Rig &rig, const char *path) { return detail::make<Pack>(anim_pack_load, rig.get(), path); }
  static Result<Pack> load_memory(const Rig &rig, Span<const uint8_t> bytes) {
    return detail::make<Pack>(anim_pack_load_memory, rig.get(), bytes.data(), bytes.size());
  }
  static Result<Pack> create(const Rig &rig, const char *name, Span<const uint32_t> clips) {
    return detail::make<Pack>(anim_pack_create, rig.get(), name, clips.data(), clips.count());
  }

  Status save(const char *path) const { return anim_pack_save(get(), path); }
  Result<AnimPackInfo> info() const { return detail::get<AnimPackInfo>(anim_pack_get_info, get()); }
  Result<AnimClipInfo> clip(uint32_t index) const { return detail::get<AnimClipInfo>(anim_pack_get_clip, get(), index); }
};

class Builder : public Handle<AnimBuilder, anim_builder_retain, anim_builder_release> {
 public:
  using Handle::Handle;

  static Result<Builder> create(const char *name, Span<const AnimJointSource> joints,
                                Span<const AnimMorphSource> morphs = {}) {
    return detail::make<Builder>(anim_builder_create, name, joints.data(), joints.count(),
                                 morphs.data(), morphs.count());
  }

  Status joints(Span<uint32_t> out) const { return anim_builder_get_joints(get(), out.data(), out.count()); }
  Status add_skin(const char *name, Span<const uint32_t> joints, Span<const AnimMatrix> binds = {}) {
    if (binds.data() && binds.size() != joints.size()) return detail::unequal_lengths();
    return anim_builder_add_skin(get(), name, joints.data(), binds.data(), joints.count());
  }
  Result<uint32_t> add_clip(const char *name, double duration, const AnimClipOptions *options = nullptr) {
    return detail::get<uint32_t>(anim_builder_add_clip, get(), name, duration, options);
  }
  Status add_track(uint32_t clip, AnimTrackKind kind, uint32_t target, Span<const float> times,
                   Span<const float> values, AnimInterpolation how = ANIM_INTERPOLATION_LINEAR) {
    const AnimKeys keys{times.data(), values.data(), times.count(), values.count(), how};
    return anim_builder_add_track(get(), clip, kind, target, &keys);
  }
  Status add_event(uint32_t clip, const char *name, double time, double duration = 0,
                   const char *payload = nullptr) {
    return anim_builder_add_event(get(), clip, name, payload, time, duration);
  }
  Status set_clip_travel(uint32_t clip, const AnimClipTravel &travel) {
    return anim_builder_set_clip_travel(get(), clip, &travel);
  }
  Result<Rig> build() const { return detail::make<Rig>(anim_builder_build, get()); }
};

}  // namespace anim

#endif  // ANIM_RIG_HPP
