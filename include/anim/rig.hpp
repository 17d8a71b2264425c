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
  Result<Rig> with_sockets(Span<const AnimSocketSource> sockets) const {
    return detail::make<Rig>(anim_rig_with_sockets, get(), sockets.data(), sockets.count());
  }
  Result<Rig> with_bounds(Span<const uint32_t> joints, Span<const AnimBounds> boxes) const {
    if (joints.size() != boxes.size()) return {detail::unequal_lengths(), {}};
    return detail::make<Rig>(anim_rig_with_bounds, get(), joints.data(), boxes.data(), boxes.count());
  }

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
  Result<Rig> with_constraints(Span<const AnimConstraint> constraints) const {
    return detail::make<Rig>(anim_rig_with_constraints, get(), constraints.data(), constraints.count());
  }
  Result<uint32_t> expression_count() const { return detail::get<uint32_t>(anim_rig_count_expressions, get()); }
  Result<AnimString> expression_name(uint32_t expression) const {
    return detail::get<AnimString>(anim_rig_get_expression_name, get(), expression);
  }
  Result<uint32_t> find_expression(const char *name) const { return detail::get<uint32_t>(anim_rig_find_expression, get(), name); }
  Result<uint32_t> find_clip(const char *name) const {
    return detail::get<uint32_t>(anim_rig_find_clip, get(), name);
  }

  Result<uint32_t> socket_count() const { return detail::get<uint32_t>(anim_rig_count_sockets, get()); }
  Result<uint32_t> find_socket(const char *name) const { return detail::get<uint32_t>(anim_rig_find_socket, get(), name); }
  Result<AnimSocketInfo> socket(uint32_t socket) const { return detail::get<AnimSocketInfo>(anim_rig_get_socket, get(), socket); }

  Result<uint32_t> mesh_count() const { return detail::get<uint32_t>(anim_rig_count_meshes, get()); }
  Result<AnimMeshInfo> mesh(uint32_t mesh) const { return detail::get<AnimMeshInfo>(anim_rig_get_mesh, get(), mesh); }
  Result<AnimMeshMorph> mesh_morph(uint32_t mesh, uint32_t index) const {
    return detail::get<AnimMeshMorph>(anim_rig_get_mesh_morph, get(), mesh, index);
  }
  // Fills one field of your own vertices: `rig.vertices(0, ANIM_VERTEX_UV, all, &Vertex::uv)`.
  template <class Range, class Vertex, class Field>
  Status vertices(uint32_t mesh, AnimVertexAttribute attribute, Range &out, Field Vertex::*field) const {
    const size_t floats = attribute >= ANIM_VERTEX_UV ? 2 : attribute >= ANIM_VERTEX_TANGENT ? 4 : 3;
    if (sizeof(Field) < floats * sizeof(float)) return {ANIM_BUFFER_TOO_SMALL, "the field is smaller than the attribute"};
    const Span<Vertex> all(out);
    float *first = all.size() ? reinterpret_cast<float *>(&(all[0].*field)) : nullptr;
    return anim_rig_get_vertices(get(), mesh, attribute, first, all.count(), sizeof(Vertex));
  }
  template <class Range, class Vertex, size_t N>
  Status weights(uint32_t mesh, Range &out, uint32_t (Vertex::*joints)[N], float (Vertex::*weights)[N]) const {
    const Span<Vertex> all(out);
    return anim_rig_get_weights(get(), mesh, N, all.size() ? &(all[0].*joints)[0] : nullptr,
                                all.size() ? &(all[0].*weights)[0] : nullptr, all.count(), sizeof(Vertex));
  }
  Result<AnimMaterialInfo> material(uint32_t mesh) const { return detail::get<AnimMaterialInfo>(anim_rig_get_material, get(), mesh); }
  Result<AnimTextureInfo> texture(uint32_t mesh, AnimTextureRole role = ANIM_TEXTURE_BASE_COLOR) const {
    return detail::get<AnimTextureInfo>(anim_rig_get_texture, get(), mesh, role);
  }
  Result<uint32_t> image_count() const { return detail::get<uint32_t>(anim_rig_count_images, get()); }
  Result<AnimImageInfo> image(uint32_t image) const { return detail::get<AnimImageInfo>(anim_rig_get_image, get(), image); }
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
