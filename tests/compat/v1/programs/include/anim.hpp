// anim for C++17: handles that release themselves, spans and results, over anim.h.
// It throws nothing and needs no RTTI. anim.h documents each call, and `get()` reaches the calls
// that have no method here. Ownership and threads are as it says: text and arrays that a method
// gives are borrowed, and copies of a handle are one object.

#ifndef ANIM_HPP
#define ANIM_HPP

#include <cassert>
#include <initializer_list>
#include <iterator>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "anim.h"

namespace anim {

// A view of an array, a vector, a std::span or, as an argument, a braced list.
template <class T>
class Span {
 public:
  constexpr Span() = default;
  constexpr Span(T *data, size_t size) : data_(data), size_(size) {}
  template <class Range, class Item = std::remove_pointer_t<decltype(std::data(std::declval<Range &>()))>,
            class = std::enable_if_t<std::is_convertible_v<Item (*)[], T (*)[]>>>
  constexpr Span(Range &&range) : Span(std::data(range), std::size(range)) {}
  template <class U = T, class = std::enable_if_t<std::is_const_v<U>>>
  constexpr Span(std::initializer_list<std::remove_const_t<T>> list) : Span(list.begin(), list.size()) {}

  constexpr T *data() const { return data_; }
  constexpr size_t size() const { return size_; }
  constexpr size_t size_bytes() const { return size_ * sizeof(T); }
  constexpr uint32_t count() const { return size_ < UINT32_MAX ? uint32_t(size_) : UINT32_MAX; }
  constexpr T *begin() const { return data_; }
  constexpr T *end() const { return data_ + size_; }
  constexpr T &operator[](size_t index) const { return data_[index]; }

 private:
  T *data_ = nullptr;
  size_t size_ = 0;
};

inline std::string_view view(AnimString text) { return {text.data, text.length}; }

// True on success. A failure keeps its message, so it can be passed on or stored.
class [[nodiscard]] Status {
 public:
  Status(AnimStatus code) : code_(code) {
    if (code != ANIM_OK) message_ = anim_error_message();
  }
  Status(AnimStatus code, const char *message) : code_(code), message_(message) {}

  explicit operator bool() const { return code_ == ANIM_OK; }
  AnimStatus code() const { return code_; }
  const std::string &message() const { return message_; }

 private:
  AnimStatus code_;
  std::string message_;
};

// A value, or a failure. After a failure the value is zero, or an empty handle.
template <class T>
class [[nodiscard]] Result : public Status {
 public:
  Result(Status status, T value) : Status(std::move(status)), value_(std::move(value)) {}

  T &operator*() & { return assert(*this), value_; }
  const T &operator*() const & { return assert(*this), value_; }
  T operator*() && { return assert(*this), std::move(value_); }
  T *operator->() { return &**this; }
  const T *operator->() const { return &**this; }

 private:
  T value_;
};

// Shares one of the library's objects: a copy adds a reference. Calls on an empty handle fail.
template <class T, void (*Retain)(const T *), void (*Release)(const T *)>
class Handle {
 public:
  Handle() = default;
  // Takes over a reference that the caller owns.
  explicit Handle(T *owned) : raw_(owned) {}
  Handle(const Handle &other) : raw_(other.raw_) { Retain(raw_); }
  Handle(Handle &&other) noexcept : raw_(std::exchange(other.raw_, nullptr)) {}
  Handle &operator=(Handle other) noexcept { return std::swap(raw_, other.raw_), *this; }
  ~Handle() { Release(raw_); }

  T *get() const { return raw_; }
  explicit operator bool() const { return raw_ != nullptr; }

 private:
  T *raw_ = nullptr;
};

namespace detail {

// Calls a function whose last argument receives a T.
template <class T, class Function, class... Arguments>
Result<T> get(Function function, Arguments... arguments) {
  T value{};
  const AnimStatus code = function(arguments..., &value);
  return {code, value};
}

// Calls a function whose last argument receives a reference to the object behind a T.
template <class T, class Function, class... Arguments>
Result<T> make(Function function, Arguments... arguments) {
  decltype(std::declval<T>().get()) raw = nullptr;
  const AnimStatus code = function(arguments..., &raw);
  return {code, T(raw)};
}

// Asks a function for the size of its result, and then for the result.
template <class Bytes, class Function, class... Arguments>
Status fill(Bytes &bytes, Function function, Arguments... arguments) {
  size_t size = 0;
  if (const AnimStatus code = function(arguments..., nullptr, 0, &size)) return code;
  bytes.resize(size);
  return function(arguments..., bytes.data(), bytes.size(), &size);
}

inline Status unequal_lengths() { return {ANIM_INVALID_ARGUMENT, "two spans differ in length"}; }

}  // namespace detail

// An options struct at its defaults: `auto options = anim::defaults(anim_crowd_options_init);`
template <class Options>
Options defaults(AnimStatus (*init)(Options *, size_t)) {
  Options options{};
  init(&options, sizeof options);
  return options;
}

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
  Result<Rig> build() const { return detail::make<Rig>(anim_builder_build, get()); }
};

class Mask : public Handle<AnimMask, anim_mask_retain, anim_mask_release> {
 public:
  using Handle::Handle;

  static Result<Mask> create(const Rig &rig, float default_weight = 0) {
    return detail::make<Mask>(anim_mask_create, rig.get(), default_weight);
  }

  Status set(uint32_t joint, float weight) { return anim_mask_set(get(), joint, weight); }
  Status add(uint32_t joint, float weight) { return anim_mask_add(get(), joint, weight); }
  Status set_subtree(uint32_t joint, float weight) { return anim_mask_set_subtree(get(), joint, weight); }
  Status add_subtree(uint32_t joint, float weight) { return anim_mask_add_subtree(get(), joint, weight); }
};

class Pose : public Handle<AnimPose, anim_pose_retain, anim_pose_release> {
 public:
  using Handle::Handle;

  static Result<Pose> create(const Rig &rig) { return detail::make<Pose>(anim_pose_create, rig.get()); }

  Status copy_from(const Pose &source) { return anim_pose_copy(get(), source.get()); }
  Status sample(const Rig &rig, uint32_t clip, double time) {
    return anim_pose_sample(get(), rig.get(), clip, time);
  }
  Status mix(Span<const AnimPose *const> inputs, Span<const float> weights) {
    if (inputs.size() != weights.size()) return detail::unequal_lengths();
    return anim_pose_mix(get(), inputs.data(), weights.data(), inputs.count());
  }
  Status blend(const Pose &base, const Pose &input, float weight, const Mask &mask = {}) {
    return anim_pose_blend(get(), base.get(), input.get(), weight, mask.get());
  }
  Status add(const Pose &base, const Pose &layer, float weight, const Mask &mask = {},
             const AnimPose *reference = nullptr) {
    return anim_pose_add(get(), base.get(), layer.get(), reference, weight, mask.get());
  }
  Status joints(Span<AnimTransform> out, uint32_t first = 0) const {
    return anim_pose_get_joints(get(), first, out.count(), out.data(), 0);
  }
  Status set_joints(Span<const AnimTransform> transforms, uint32_t first = 0) {
    return anim_pose_set_joints(get(), first, transforms.count(), transforms.data(), 0);
  }
  Status morphs(Span<float> out) const { return anim_pose_get_morphs(get(), out.data(), out.count()); }
};

class Layout : public Handle<AnimLayout, anim_layout_retain, anim_layout_release> {
 public:
  using Handle::Handle;

  static Result<Layout> model(const Rig &rig, AnimMatrixFormat format = ANIM_MATRIX_3X4) {
    return detail::make<Layout>(anim_layout_create_model, rig.get(), format);
  }
  static Result<Layout> skin(const Rig &rig, uint32_t skin, AnimMatrixFormat format = ANIM_MATRIX_3X4) {
    return detail::make<Layout>(anim_layout_create_skin, rig.get(), skin, format);
  }
  static Result<Layout> joints(const Rig &rig, Span<const uint32_t> joints, Span<const AnimMatrix> binds = {},
                               AnimMatrixFormat format = ANIM_MATRIX_3X4) {
    if (binds.data() && binds.size() != joints.size()) return {detail::unequal_lengths(), {}};
    return detail::make<Layout>(anim_layout_create_joints, rig.get(), joints.data(), binds.data(),
                                joints.count(), format);
  }

  // Per character; 0 for an empty handle.
  size_t floats() const {
    size_t size = 0;
    anim_layout_get_size(get(), &size);
    return size / sizeof(float);
  }
  Status write(Span<const AnimPose *const> poses, Span<float> out, size_t stride = 0) const {
    return anim_layout_write(get(), poses.data(), poses.count(), out.data(), out.size_bytes(), stride);
  }
};

class Graph : public Handle<AnimGraph, anim_graph_retain, anim_graph_release> {
 public:
  using Handle::Handle;

  static Result<Graph> load(const Rig &rig, const char *path, const AnimGraphOptions *options = nullptr) {
    return detail::make<Graph>(anim_graph_load, rig.get(), path, options);
  }
  static Result<Graph> compile(const Rig &rig, std::string_view json, const AnimGraphOptions *options = nullptr) {
    return detail::make<Graph>(anim_graph_compile, rig.get(), json.data(), json.size(), options);
  }
  static Result<Graph> looping(const Rig &rig, uint32_t clip) {
    return detail::make<Graph>(anim_graph_create_looping, rig.get(), clip);
  }
  Result<Graph> compile_again(const Rig &rig, const AnimGraphOptions *options = nullptr) const {
    return detail::make<Graph>(anim_graph_compile_again, get(), rig.get(), options);
  }

  Result<AnimGraphInfo> info() const { return detail::get<AnimGraphInfo>(anim_graph_get_info, get()); }
  Result<uint32_t> find(AnimNameKind kind, const char *name) const {
    return detail::get<uint32_t>(anim_graph_find, get(), kind, name);
  }
  Result<AnimString> name(AnimNameKind kind, uint32_t id) const {
    return detail::get<AnimString>(anim_graph_get_name, get(), kind, id);
  }
  Status write(AnimGraphText form, std::string &text) const { return detail::fill(text, anim_graph_write, get(), form); }
};

class Feet : public Handle<AnimFeet, anim_feet_retain, anim_feet_release> {
 public:
  using Handle::Handle;

  static Result<Feet> create(const Rig &rig, Span<const AnimLimb> legs = {}, const AnimFootOptions *options = nullptr) {
    return detail::make<Feet>(anim_feet_create, rig.get(), legs.data(), legs.count(), options);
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
};

// These only own what the C calls give: `anim::World world(raw);`
using Solver = Handle<AnimSolver, anim_solver_retain, anim_solver_release>;
using RagdollRig = Handle<AnimRagdollRig, anim_ragdoll_rig_retain, anim_ragdoll_rig_release>;
using Ragdoll = Handle<AnimRagdoll, anim_ragdoll_retain, anim_ragdoll_release>;
using World = Handle<AnimWorld, anim_world_retain, anim_world_release>;
using Trace = Handle<AnimTrace, anim_trace_retain, anim_trace_release>;

// A character's row in every output.
constexpr uint32_t row(AnimCharacter character) { return uint32_t(character); }

// The outputs of an update. They borrow their arguments.
inline AnimOutput matrices(const Layout &layout, Span<float> out, size_t stride = 0) {
  return {ANIM_OUTPUT_MATRICES, layout.get(), out.data(), out.size_bytes(), stride};
}
inline AnimOutput transforms(Span<AnimTransform> out, size_t stride = 0) {
  return {ANIM_OUTPUT_TRANSFORMS, nullptr, reinterpret_cast<float *>(out.data()), out.size_bytes(), stride};
}
inline AnimOutput morphs(Span<float> out, size_t stride = 0) {
  return {ANIM_OUTPUT_MORPHS, nullptr, out.data(), out.size_bytes(), stride};
}

class Crowd : public Handle<AnimCrowd, anim_crowd_retain, anim_crowd_release> {
 public:
  using Handle::Handle;
  using Characters = Span<const AnimCharacter>;

  static Result<Crowd> create(const Graph &graph, const AnimCrowdOptions *options = nullptr) {
    return detail::make<Crowd>(anim_crowd_create, graph.get(), options);
  }
  Result<AnimCrowdInfo> info() const { return detail::get<AnimCrowdInfo>(anim_crowd_get_info, get()); }
  Result<Graph> graph() const { return detail::make<Graph>(anim_crowd_get_graph, get()); }
  Status set_graph(const Graph &graph) { return anim_crowd_set_graph(get(), graph.get()); }
  Status set_rig(const Rig &rig) { return anim_crowd_set_rig(get(), rig.get()); }

  Status spawn(Span<AnimCharacter> out) { return anim_crowd_spawn(get(), out.data(), out.count()); }
  Result<AnimCharacter> spawn() {
    AnimCharacter character = 0;
    Status status = spawn({&character, 1});
    return {std::move(status), character};
  }
  Result<AnimCharacter> spawn_from(const Crowd &source, AnimCharacter original) {
    return detail::get<AnimCharacter>(anim_crowd_spawn_from, get(), source.get(), original);
  }
  Status despawn(Characters who) { return anim_crowd_despawn(get(), who.data(), who.count()); }

  Status set_parameter(AnimCharacter who, uint32_t parameter, double value) {
    return anim_crowd_set_parameter(get(), who, parameter, value);
  }
  // `values` holds 1, 3 or 4 floats for each character.
  Status set_parameters(Characters who, uint32_t parameter, Span<const float> values) {
    if (who.size() == 0 || values.size() % who.size()) return values.size() ? detail::unequal_lengths() : ANIM_OK;
    const uint32_t width = values.count() / who.count();
    return anim_crowd_set_parameters(get(), who.data(), who.count(), parameter, values.data(), width, 0);
  }
  Status seek(Characters who, Span<const double> times) { return each(anim_crowd_seek, who, times); }
  Status set_speeds(Characters who, Span<const float> speeds) { return each(anim_crowd_set_speeds, who, speeds); }
  Status set_paused(Characters who, bool paused) { return anim_crowd_set_paused(get(), who.data(), who.count(), paused); }
  Status set_placements(Characters who, Span<const AnimPlacement> placements) {
    return each(anim_crowd_set_placements, who, placements);
  }
  Status play(Characters who, uint32_t slot, uint32_t clip, const AnimPlayOptions *options = nullptr) {
    return anim_crowd_play(get(), who.data(), who.count(), slot, clip, options);
  }
  Status stop(Characters who, uint32_t slot, double fade_out) {
    return anim_crowd_stop(get(), who.data(), who.count(), slot, fade_out);
  }

  // An empty handle turns feet or springs off.
  Status set_feet(const Feet &feet, const AnimFootGate *gate = nullptr) { return anim_crowd_set_feet(get(), feet.get(), gate); }
  Status set_ground(AnimGroundFn ground, void *user = nullptr) { return anim_crowd_set_ground(get(), ground, user); }
  Status set_springs(const Springs &springs) { return anim_crowd_set_springs(get(), springs.get()); }
  Status set_lod(Span<const AnimLodLevel> levels, const AnimLodOptions *options = nullptr) {
    return anim_crowd_set_lod(get(), levels.data(), levels.count(), options);
  }
  Status set_distances(Characters who, Span<const float> distances) { return each(anim_crowd_set_distances, who, distances); }
  Status set_importances(Characters who, Span<const float> importances) {
    return each(anim_crowd_set_importances, who, importances);
  }
  Status measure_distances(Span<const AnimDVec3> viewers) {
    return anim_crowd_measure_distances(get(), viewers.data(), viewers.count());
  }
  Status lod_outcomes(Characters who, Span<AnimLodOutcome> out) const { return each(anim_crowd_get_lod_outcomes, who, out); }

  Status update(double dt, Span<const AnimOutput> outputs = {}) {
    return anim_crowd_update(get(), dt, outputs.data(), outputs.count());
  }
  // Gives the number of jobs.
  Result<uint32_t> begin(double dt, Span<const AnimOutput> outputs = {}) {
    return detail::get<uint32_t>(anim_crowd_begin, get(), dt, outputs.data(), outputs.count());
  }
  Status run_jobs(uint32_t count = ANIM_NONE) { return anim_crowd_run_jobs(get(), count); }
  Status end() { return anim_crowd_end(get()); }

  Result<Span<const AnimEvent>> events() {
    AnimEvents all{};
    const AnimStatus code = anim_crowd_get_events(get(), &all);
    return {code, Span<const AnimEvent>(all.events, all.count)};
  }
  Status placements(Characters who, Span<AnimPlacement> out) const { return each(anim_crowd_get_placements, who, out); }
  Status world_matrices(Characters who, Span<AnimMatrix> out) const { return each(anim_crowd_get_world_matrices, who, out); }
  Status root_motions(Characters who, Span<AnimRootMotion> out) const { return each(anim_crowd_get_root_motions, who, out); }
  Status curves(Characters who, uint32_t curve, Span<float> out) const { return each(anim_crowd_get_curves, who, out, curve); }
  Status pose(AnimCharacter who, Pose &out) const { return anim_crowd_get_pose(get(), who, out.get()); }
  Result<AnimClock> clock(AnimCharacter who) const { return detail::get<AnimClock>(anim_crowd_get_clock, get(), who); }
  Result<AnimActivity> activity(AnimCharacter who) { return detail::get<AnimActivity>(anim_crowd_get_activity, get(), who); }

  Status save(std::vector<uint8_t> &bytes) { return detail::fill(bytes, anim_crowd_save, get()); }
  Status save(AnimCharacter who, std::vector<uint8_t> &bytes) {
    return detail::fill(bytes, anim_crowd_save_character, get(), who);
  }
  Status restore(Span<const uint8_t> bytes) { return anim_crowd_restore(get(), bytes.data(), bytes.size()); }
  Status restore(AnimCharacter who, Span<const uint8_t> bytes) {
    return anim_crowd_restore_character(get(), who, bytes.data(), bytes.size());
  }

 private:
  // Calls a batch function with one value for each character.
  template <class Function, class T, class... Arguments>
  Status each(Function function, Characters who, Span<T> values, Arguments... arguments) const {
    if (who.size() != values.size()) return detail::unequal_lengths();
    return function(get(), who.data(), who.count(), arguments..., values.data(), 0);
  }
};

}  // namespace anim

#endif  // ANIM_HPP
