// include/anim.h as it was released, without its comments. Do not edit.
#ifndef ANIM_H
#define ANIM_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#define ANIM_ABI_LEVEL 1
#define ANIM_MAX_SUPPORT_CORNERS 32
#define ANIM_NONE 4294967295
#define ANIM_MAX_MIXED_POSES 32
typedef struct AnimBuilder AnimBuilder;
typedef struct AnimCrowd AnimCrowd;
typedef struct AnimFeet AnimFeet;
typedef struct AnimGraph AnimGraph;
typedef struct AnimLayout AnimLayout;
typedef struct AnimMask AnimMask;
typedef struct AnimPose AnimPose;
typedef struct AnimRagdoll AnimRagdoll;
typedef struct AnimRagdollRig AnimRagdollRig;
typedef struct AnimRig AnimRig;
typedef struct AnimSolver AnimSolver;
typedef struct AnimSprings AnimSprings;
typedef struct AnimTrace AnimTrace;
typedef struct AnimWorld AnimWorld;
typedef uint32_t AnimStatus;
typedef uint32_t AnimSimd;
typedef struct AnimCrowdOptions {
  uint32_t size;
  uint32_t threads;
  AnimSimd simd;
  uint32_t applies_root_motion;
} AnimCrowdOptions;
typedef struct AnimString {
  const char *data;
  size_t length;
} AnimString;
typedef struct AnimCrowdInfo {
  struct AnimString simd;
  uint32_t character_count;
  uint32_t row_count;
  size_t state_size;
} AnimCrowdInfo;
typedef uint64_t AnimCharacter;
typedef struct AnimClock {
  double time;
  double speed;
  uint32_t is_paused;
} AnimClock;
typedef struct AnimPlayOptions {
  uint32_t size;
  uint32_t looping;
  double fade_in;
  double fade_out;
  double speed;
  double offset;
} AnimPlayOptions;
typedef struct AnimVec3 {
  float x;
  float y;
  float z;
} AnimVec3;
typedef struct AnimVelocity {
  struct AnimVec3 linear;
  struct AnimVec3 angular;
  struct AnimVec3 scale;
} AnimVelocity;
typedef struct AnimLodOptions {
  uint32_t size;
  uint32_t max_poses;
} AnimLodOptions;
typedef struct AnimLodLevel {
  float distance;
  uint32_t interval;
  uint32_t interpolates;
  uint32_t joint_count;
  const uint32_t *joints;
} AnimLodLevel;
typedef struct AnimDVec3 {
  double x;
  double y;
  double z;
} AnimDVec3;
typedef uint32_t AnimLodOutcome;
typedef struct AnimQuat {
  float x;
  float y;
  float z;
  float w;
} AnimQuat;
typedef struct AnimPlacement {
  struct AnimDVec3 position;
  struct AnimQuat rotation;
  float scale;
} AnimPlacement;
typedef struct AnimMatrix {
  float m[16];
} AnimMatrix;
typedef struct AnimRootMotion {
  struct AnimDVec3 translation;
  double yaw;
} AnimRootMotion;
typedef uint32_t AnimEventKind;
typedef struct AnimEvent {
  AnimCharacter character;
  uint32_t name;
  uint32_t payload;
  uint32_t node;
  uint32_t clip;
  AnimEventKind kind;
  uint32_t is_fading;
  float weight;
  float time;
} AnimEvent;
typedef struct AnimEvents {
  const struct AnimEvent *events;
  uint32_t count;
  uint32_t has_dropped;
} AnimEvents;
typedef uint8_t AnimChannels;
typedef struct AnimActiveState {
  struct AnimString machine;
  struct AnimString state;
  double time;
  float weight;
  uint32_t is_fading;
} AnimActiveState;
typedef struct AnimActiveClip {
  struct AnimString node;
  double time;
  uint32_t clip;
  float weight;
  uint32_t is_fading;
} AnimActiveClip;
typedef struct AnimActivity {
  const struct AnimActiveState *states;
  const struct AnimActiveClip *clips;
  uint32_t state_count;
  uint32_t clip_count;
} AnimActivity;
typedef uint32_t AnimOutputKind;
typedef struct AnimOutput {
  AnimOutputKind kind;
  const struct AnimLayout *layout;
  float *data;
  size_t size;
  size_t stride;
} AnimOutput;
typedef struct AnimGraphOptions {
  uint32_t size;
  const char *clip_set;
} AnimGraphOptions;
typedef struct AnimGraphInfo {
  uint32_t parameter_count;
  uint32_t curve_count;
  uint32_t event_count;
  uint32_t slot_count;
  uint32_t velocity_count;
  uint32_t host_pose_count;
  uint32_t has_root_motion;
} AnimGraphInfo;
typedef uint32_t AnimNameKind;
typedef uint32_t AnimParameterType;
typedef uint32_t AnimGraphText;
typedef struct AnimFootGate {
  uint32_t size;
  uint32_t state_count;
  const char *const *states;
  const char *weight_curve;
  const char *const *contact_curves;
  uint32_t contact_curve_count;
} AnimFootGate;
typedef struct AnimGroundRay {
  uint64_t character;
  uint32_t leg;
  struct AnimVec3 origin;
  struct AnimVec3 direction;
  float length;
} AnimGroundRay;
typedef struct AnimGroundHit {
  uint32_t is_hit;
  struct AnimVec3 point;
  struct AnimVec3 normal;
  struct AnimVec3 velocity;
} AnimGroundHit;
typedef void (*AnimGroundFn)(void *user,
                             const struct AnimGroundRay *rays,
                             struct AnimGroundHit *hits,
                             uint32_t count);
typedef struct AnimFootOptions {
  uint32_t size;
  uint32_t pelvis;
  float scale;
  float max_step_up;
  float max_pelvis_drop;
  float ray_margin;
  float max_tilt;
  float max_tilt_speed;
  float max_foot_speed;
  float engage_time;
  float min_transition_time;
  float look_ahead;
  float max_lock_distance;
  float plant_speed;
  float lift_speed;
  float catch_up_half_life;
  float body_pitch;
  uint32_t bend_toes;
} AnimFootOptions;
typedef struct AnimFootStep {
  uint32_t size;
  struct AnimMatrix world;
  float dt;
  float weight;
  float transition_time;
  uint32_t contact_count;
  const float *contacts;
} AnimFootStep;
typedef struct AnimLimb {
  uint32_t upper;
  uint32_t lower;
  uint32_t end;
  uint32_t toes;
} AnimLimb;
typedef struct AnimHumanoid {
  uint32_t hips;
  uint32_t head;
  struct AnimLimb arms[2];
  struct AnimLimb legs[2];
  struct AnimVec3 up;
  struct AnimVec3 forward;
  struct AnimVec3 left;
} AnimHumanoid;
typedef struct AnimTwoBoneOptions {
  uint32_t size;
  float softness;
  float max_reach;
  struct AnimVec3 bend;
} AnimTwoBoneOptions;
typedef struct AnimLookAtOptions {
  uint32_t size;
  struct AnimVec3 forward;
  struct AnimVec3 up;
  struct AnimVec3 offset;
  float max_yaw;
  float max_pitch;
} AnimLookAtOptions;
typedef struct AnimChainLimit {
  uint32_t joint;
  struct AnimVec3 axis;
  float min;
  float max;
  float swing;
  float twist;
} AnimChainLimit;
typedef struct AnimTarget {
  uint32_t size;
  struct AnimVec3 position;
  float weight;
  uint32_t has_rotation;
  struct AnimQuat rotation;
  uint32_t has_pole;
  struct AnimVec3 pole;
} AnimTarget;
typedef struct AnimSpringJoint {
  uint32_t joint;
  uint32_t center;
  struct AnimVec3 tail;
  float stiffness;
  float drag;
  struct AnimVec3 gravity;
  float radius;
  uint32_t collider_count;
  const uint32_t *colliders;
} AnimSpringJoint;
typedef struct AnimSpringCollider {
  uint32_t joint;
  struct AnimVec3 ends[2];
  float radius;
} AnimSpringCollider;
typedef struct AnimEasedTarget {
  struct AnimVec3 position;
  float weight;
} AnimEasedTarget;
typedef uint32_t AnimMatrixFormat;
typedef struct AnimFrame {
  struct AnimVec3 position;
  struct AnimQuat rotation;
} AnimFrame;
typedef struct AnimBodyState {
  struct AnimFrame frame;
  struct AnimVec3 velocity;
  struct AnimVec3 angular_velocity;
} AnimBodyState;
typedef uint32_t AnimBodyAction;
typedef struct AnimAnchorCommand {
  struct AnimFrame frame;
  struct AnimVec3 motor_velocity;
  struct AnimVec3 motor_angular_velocity;
  float damping;
  float angular_damping;
  struct AnimVec3 max_force;
  float max_torque;
} AnimAnchorCommand;
typedef struct AnimRagdollCommand {
  AnimBodyAction action;
  struct AnimAnchorCommand anchor;
  float friction;
  float angular_damping;
  struct AnimFrame placement;
  uint32_t has_placement;
  uint32_t is_limp;
} AnimRagdollCommand;
typedef struct AnimBodyCommand {
  struct AnimQuat target_rotation;
  struct AnimVec3 target_velocity;
  struct AnimVec3 motor_velocity;
  float stiffness;
  float damping;
  float max_torque;
  struct AnimVec3 impulse;
  struct AnimVec3 angular_impulse;
} AnimBodyCommand;
typedef struct AnimImpact {
  uint32_t size;
  float impulse;
  float lift;
  float weakening;
  uint32_t spread;
  float recovery;
  float knock_down_chance;
} AnimImpact;
typedef uint32_t AnimImpactPreset;
typedef struct AnimTransform {
  struct AnimVec3 translation;
  struct AnimQuat rotation;
  struct AnimVec3 scale;
} AnimTransform;
typedef struct AnimRagdollRigInfo {
  struct AnimString json;
  uint32_t body_count;
  float mass;
} AnimRagdollRigInfo;
typedef uint32_t AnimShape;
typedef struct AnimBodyInfo {
  struct AnimString name;
  uint32_t joint;
  uint32_t parent;
  float mass;
  float inertia;
  AnimShape shape;
  struct AnimVec3 half_extents;
  struct AnimFrame shape_frame;
  struct AnimQuat frame;
  struct AnimFrame parent_frame;
  struct AnimVec3 min_angles;
  struct AnimVec3 max_angles;
  struct AnimFrame rest;
  uint32_t is_extremity;
} AnimBodyInfo;
typedef uint32_t AnimRagdollState;
typedef struct AnimRagdollInfo {
  AnimRagdollState state;
  float fatigue;
  float pain;
  float display_weight;
  struct AnimVec3 centre_of_mass;
  struct AnimVec3 velocity;
  struct AnimVec3 capture_point;
  float margin;
  uint32_t steps_taken;
  uint32_t is_active;
  uint32_t is_face_up;
} AnimRagdollInfo;
typedef struct AnimClipOptions {
  uint32_t size;
  float max_distance_error;
  float max_angle_error;
} AnimClipOptions;
typedef struct AnimJointSource {
  const char *name;
  uint32_t parent;
  struct AnimTransform rest;
} AnimJointSource;
typedef struct AnimMorphSource {
  const char *name;
  float rest;
} AnimMorphSource;
typedef uint32_t AnimTrackKind;
typedef uint32_t AnimInterpolation;
typedef struct AnimKeys {
  const float *times;
  const float *values;
  uint32_t time_count;
  uint32_t value_count;
  AnimInterpolation interpolation;
} AnimKeys;
typedef struct AnimClipInfo {
  struct AnimString name;
  double duration;
  float distance_error;
  float angle_error;
  uint32_t event_count;
} AnimClipInfo;
typedef struct AnimClipEventInfo {
  struct AnimString name;
  struct AnimString payload;
  double time;
  double duration;
} AnimClipEventInfo;
typedef struct AnimDatabaseOptions {
  uint32_t size;
  uint32_t mirror;
  float rate;
  float smoothing;
  float horizon;
  float foot_position;
  float foot_velocity;
  float hips_velocity;
  float trajectory_position;
  float trajectory_facing;
} AnimDatabaseOptions;
typedef struct AnimMatchingTag {
  const char *name;
  uint32_t clip;
  double start;
  double end;
} AnimMatchingTag;
typedef struct AnimFile {
  const char *name;
  const void *data;
  size_t size;
} AnimFile;
typedef struct AnimRetargetOptions {
  uint32_t size;
  uint32_t keep_feet;
} AnimRetargetOptions;
typedef struct AnimRigInfo {
  struct AnimString name;
  uint32_t joint_count;
  uint32_t morph_count;
  uint32_t skin_count;
  uint32_t clip_count;
  uint32_t warning_count;
  uint32_t motion_root;
} AnimRigInfo;
typedef struct AnimJointInfo {
  struct AnimString name;
  uint32_t parent;
  uint32_t node;
  struct AnimTransform rest;
  struct AnimMatrix rest_model;
} AnimJointInfo;
typedef struct AnimMorphInfo {
  struct AnimString name;
  float rest;
} AnimMorphInfo;
typedef struct AnimSkinInfo {
  struct AnimString name;
  const uint32_t *joints;
  uint32_t joint_count;
} AnimSkinInfo;
#define ANIM_OK 0
#define ANIM_INVALID_ARGUMENT 1
#define ANIM_NOT_FOUND 2
#define ANIM_AMBIGUOUS 3
#define ANIM_IO 4
#define ANIM_BAD_DATA 5
#define ANIM_BAD_GRAPH 6
#define ANIM_LIMIT_EXCEEDED 7
#define ANIM_STALE_ID 8
#define ANIM_BUFFER_TOO_SMALL 9
#define ANIM_WRONG_STATE 10
#define ANIM_INTERNAL_ERROR 11
#define ANIM_SIMD_AUTO 0
#define ANIM_SIMD_BASELINE 1
#define ANIM_LOD_POSED 0
#define ANIM_LOD_INTERPOLATED 1
#define ANIM_LOD_HELD 2
#define ANIM_LOD_CULLED 3
#define ANIM_EVENT_POINT 0
#define ANIM_EVENT_BEGIN 1
#define ANIM_EVENT_DURING 2
#define ANIM_EVENT_END 3
#define ANIM_OUTPUT_MATRICES 0
#define ANIM_OUTPUT_TRANSFORMS 1
#define ANIM_OUTPUT_MORPHS 2
#define ANIM_PARAMETER_FLOAT 0
#define ANIM_PARAMETER_INT 1
#define ANIM_PARAMETER_BOOL 2
#define ANIM_PARAMETER_TRIGGER 3
#define ANIM_PARAMETER_VECTOR 4
#define ANIM_PARAMETER_ROTATION 5
#define ANIM_NAME_PARAMETER 0
#define ANIM_NAME_CURVE 1
#define ANIM_NAME_EVENT 2
#define ANIM_NAME_SLOT 3
#define ANIM_NAME_VELOCITY 4
#define ANIM_NAME_HOST_POSE 5
#define ANIM_NAME_PAYLOAD 6
#define ANIM_NAME_NODE 7
#define ANIM_GRAPH_TEXT_PROGRAM 0
#define ANIM_GRAPH_TEXT_MERMAID 1
#define ANIM_GRAPH_TEXT_JSON 2
#define ANIM_MATRIX_3X4 0
#define ANIM_MATRIX_4X4 1
#define ANIM_BODIES_REMOVE 0
#define ANIM_BODIES_PLACE 1
#define ANIM_BODIES_KEEP 2
#define ANIM_IMPACT_BULLET 0
#define ANIM_IMPACT_ARROW 1
#define ANIM_IMPACT_MELEE 2
#define ANIM_IMPACT_SHOTGUN 3
#define ANIM_IMPACT_EXPLOSION 4
#define ANIM_IMPACT_SHOVE 5
#define ANIM_SHAPE_SPHERE 0
#define ANIM_SHAPE_CAPSULE 1
#define ANIM_SHAPE_BOX 2
#define ANIM_RAGDOLL_NORMAL 0
#define ANIM_RAGDOLL_STAGGER 1
#define ANIM_RAGDOLL_DOWN 2
#define ANIM_RAGDOLL_GETTING_UP 3
#define ANIM_RAGDOLL_DEAD 4
#define ANIM_TRACK_TRANSLATION 0
#define ANIM_TRACK_ROTATION 1
#define ANIM_TRACK_SCALE 2
#define ANIM_TRACK_MORPH 3
#define ANIM_INTERPOLATION_LINEAR 0
#define ANIM_INTERPOLATION_STEP 1
#define ANIM_INTERPOLATION_CUBIC 2
#define ANIM_CHANNEL_TRANSLATION 1
#define ANIM_CHANNEL_ROTATION 2
#define ANIM_CHANNEL_SCALE 4
#ifdef __cplusplus
extern "C" {
#endif // __cplusplus
uint32_t anim_abi_level(void);
const char *anim_version(void);
const char *anim_error_message(void);
AnimStatus anim_crowd_options_init(struct AnimCrowdOptions *options, size_t size);
AnimStatus anim_crowd_create(const struct AnimGraph *graph,
                             const struct AnimCrowdOptions *options,
                             struct AnimCrowd **crowd);
void anim_crowd_retain(const struct AnimCrowd *crowd);
void anim_crowd_release(const struct AnimCrowd *crowd);
AnimStatus anim_crowd_get_info(const struct AnimCrowd *crowd, struct AnimCrowdInfo *info);
AnimStatus anim_crowd_spawn(struct AnimCrowd *crowd, AnimCharacter *characters, uint32_t count);
AnimStatus anim_crowd_spawn_from(struct AnimCrowd *crowd,
                                 const struct AnimCrowd *source,
                                 AnimCharacter original,
                                 AnimCharacter *character);
AnimStatus anim_crowd_despawn(struct AnimCrowd *crowd,
                              const AnimCharacter *characters,
                              uint32_t count);
AnimStatus anim_crowd_contains(const struct AnimCrowd *crowd,
                               AnimCharacter character,
                               uint32_t *lives);
AnimStatus anim_crowd_get_characters(const struct AnimCrowd *crowd,
                                     AnimCharacter *characters,
                                     uint32_t capacity);
AnimStatus anim_crowd_reserve_transitions(struct AnimCrowd *crowd, uint32_t count);
AnimStatus anim_crowd_get_graph(const struct AnimCrowd *crowd, struct AnimGraph **graph);
AnimStatus anim_crowd_set_graph(struct AnimCrowd *crowd, const struct AnimGraph *graph);
AnimStatus anim_crowd_set_rig(struct AnimCrowd *crowd, const struct AnimRig *rig);
AnimStatus anim_crowd_get_clock(const struct AnimCrowd *crowd,
                                AnimCharacter character,
                                struct AnimClock *clock);
AnimStatus anim_crowd_seek(struct AnimCrowd *crowd,
                           const AnimCharacter *characters,
                           uint32_t count,
                           const double *times,
                           size_t stride);
AnimStatus anim_crowd_set_speeds(struct AnimCrowd *crowd,
                                 const AnimCharacter *characters,
                                 uint32_t count,
                                 const float *speeds,
                                 size_t stride);
AnimStatus anim_crowd_set_paused(struct AnimCrowd *crowd,
                                 const AnimCharacter *characters,
                                 uint32_t count,
                                 uint32_t is_paused);
AnimStatus anim_crowd_set_seeds(struct AnimCrowd *crowd,
                                const AnimCharacter *characters,
                                uint32_t count,
                                const uint32_t *seeds,
                                size_t stride);
AnimStatus anim_play_options_init(struct AnimPlayOptions *options, size_t size);
AnimStatus anim_crowd_play(struct AnimCrowd *crowd,
                           const AnimCharacter *characters,
                           uint32_t count,
                           uint32_t slot,
                           uint32_t clip,
                           const struct AnimPlayOptions *options);
AnimStatus anim_crowd_stop(struct AnimCrowd *crowd,
                           const AnimCharacter *characters,
                           uint32_t count,
                           uint32_t slot,
                           double fade_out);
AnimStatus anim_crowd_set_velocities(struct AnimCrowd *crowd,
                                     const AnimCharacter *characters,
                                     uint32_t count,
                                     uint32_t input,
                                     const struct AnimVelocity *velocities,
                                     uint32_t joint_count,
                                     size_t stride);
AnimStatus anim_crowd_clear_velocities(struct AnimCrowd *crowd,
                                       const AnimCharacter *characters,
                                       uint32_t count,
                                       uint32_t input);
AnimStatus anim_crowd_set_host_poses(struct AnimCrowd *crowd,
                                     const AnimCharacter *characters,
                                     uint32_t count,
                                     uint32_t input,
                                     const struct AnimPose *const *poses);
AnimStatus anim_lod_options_init(struct AnimLodOptions *options, size_t size);
AnimStatus anim_crowd_set_lod(struct AnimCrowd *crowd,
                              const struct AnimLodLevel *levels,
                              uint32_t count,
                              const struct AnimLodOptions *options);
AnimStatus anim_crowd_set_distances(struct AnimCrowd *crowd,
                                    const AnimCharacter *characters,
                                    uint32_t count,
                                    const float *distances,
                                    size_t stride);
AnimStatus anim_crowd_measure_distances(struct AnimCrowd *crowd,
                                        const struct AnimDVec3 *viewers,
                                        uint32_t count);
AnimStatus anim_crowd_set_importances(struct AnimCrowd *crowd,
                                      const AnimCharacter *characters,
                                      uint32_t count,
                                      const float *importances,
                                      size_t stride);
AnimStatus anim_crowd_get_lod_outcomes(const struct AnimCrowd *crowd,
                                       const AnimCharacter *characters,
                                       uint32_t count,
                                       AnimLodOutcome *outcomes,
                                       size_t stride);
AnimStatus anim_crowd_set_parameter(struct AnimCrowd *crowd,
                                    AnimCharacter character,
                                    uint32_t parameter,
                                    double value);
AnimStatus anim_crowd_set_parameters(struct AnimCrowd *crowd,
                                     const AnimCharacter *characters,
                                     uint32_t count,
                                     uint32_t parameter,
                                     const float *values,
                                     uint32_t width,
                                     size_t stride);
AnimStatus anim_crowd_set_parameters_f64(struct AnimCrowd *crowd,
                                         const AnimCharacter *characters,
                                         uint32_t count,
                                         uint32_t parameter,
                                         const double *values,
                                         uint32_t width,
                                         size_t stride);
AnimStatus anim_crowd_get_parameter(const struct AnimCrowd *crowd,
                                    AnimCharacter character,
                                    uint32_t parameter,
                                    double *values,
                                    uint32_t capacity);
AnimStatus anim_crowd_reset_parameters(struct AnimCrowd *crowd,
                                       const AnimCharacter *characters,
                                       uint32_t count);
AnimStatus anim_crowd_set_placements(struct AnimCrowd *crowd,
                                     const AnimCharacter *characters,
                                     uint32_t count,
                                     const struct AnimPlacement *placements,
                                     size_t stride);
AnimStatus anim_crowd_get_placements(const struct AnimCrowd *crowd,
                                     const AnimCharacter *characters,
                                     uint32_t count,
                                     struct AnimPlacement *placements,
                                     size_t stride);
AnimStatus anim_crowd_get_world_matrices(const struct AnimCrowd *crowd,
                                         const AnimCharacter *characters,
                                         uint32_t count,
                                         struct AnimMatrix *matrices,
                                         size_t stride);
AnimStatus anim_crowd_get_root_motions(const struct AnimCrowd *crowd,
                                       const AnimCharacter *characters,
                                       uint32_t count,
                                       struct AnimRootMotion *motions,
                                       size_t stride);
AnimStatus anim_crowd_set_applies_root_motion(struct AnimCrowd *crowd,
                                              const AnimCharacter *characters,
                                              uint32_t count,
                                              uint32_t applies);
AnimStatus anim_crowd_get_events(struct AnimCrowd *crowd, struct AnimEvents *events);
AnimStatus anim_crowd_get_curves(const struct AnimCrowd *crowd,
                                 const AnimCharacter *characters,
                                 uint32_t count,
                                 uint32_t curve,
                                 float *values,
                                 size_t stride);
AnimStatus anim_crowd_get_pose(const struct AnimCrowd *crowd,
                               AnimCharacter character,
                               struct AnimPose *pose);
AnimStatus anim_crowd_overlay_pose(const struct AnimCrowd *crowd,
                                   AnimCharacter character,
                                   struct AnimPose *pose);
AnimStatus anim_crowd_get_ownership(const struct AnimCrowd *crowd,
                                    AnimCharacter character,
                                    AnimChannels *joints,
                                    uint32_t joint_capacity,
                                    uint8_t *morphs,
                                    uint32_t morph_capacity);
AnimStatus anim_crowd_get_activity(struct AnimCrowd *crowd,
                                   AnimCharacter character,
                                   struct AnimActivity *activity);
AnimStatus anim_crowd_save(struct AnimCrowd *crowd, void *bytes, size_t capacity, size_t *size);
AnimStatus anim_crowd_restore(struct AnimCrowd *crowd, const void *bytes, size_t size);
AnimStatus anim_crowd_save_character(struct AnimCrowd *crowd,
                                     AnimCharacter character,
                                     void *bytes,
                                     size_t capacity,
                                     size_t *size);
AnimStatus anim_crowd_restore_character(struct AnimCrowd *crowd,
                                        AnimCharacter character,
                                        const void *bytes,
                                        size_t size);
AnimStatus anim_crowd_update(struct AnimCrowd *crowd,
                             double dt,
                             const struct AnimOutput *outputs,
                             uint32_t count);
AnimStatus anim_crowd_begin(struct AnimCrowd *crowd,
                            double dt,
                            const struct AnimOutput *outputs,
                            uint32_t count,
                            uint32_t *job_count);
AnimStatus anim_crowd_run_jobs(struct AnimCrowd *crowd, uint32_t count);
AnimStatus anim_crowd_end(struct AnimCrowd *crowd);
AnimStatus anim_crowd_animate(struct AnimCrowd *crowd,
                              double dt,
                              const struct AnimOutput *outputs,
                              uint32_t count);
AnimStatus anim_crowd_begin_animate(struct AnimCrowd *crowd,
                                    double dt,
                                    const struct AnimOutput *outputs,
                                    uint32_t count,
                                    uint32_t *job_count);
AnimStatus anim_crowd_finish(struct AnimCrowd *crowd,
                             const struct AnimOutput *outputs,
                             uint32_t count);
AnimStatus anim_graph_options_init(struct AnimGraphOptions *options, size_t size);
AnimStatus anim_graph_load(const struct AnimRig *rig,
                           const char *path,
                           const struct AnimGraphOptions *options,
                           struct AnimGraph **graph);
AnimStatus anim_graph_compile(const struct AnimRig *rig,
                              const char *json,
                              size_t size,
                              const struct AnimGraphOptions *options,
                              struct AnimGraph **graph);
AnimStatus anim_graph_create_looping(const struct AnimRig *rig,
                                     uint32_t clip,
                                     struct AnimGraph **graph);
AnimStatus anim_graph_compile_again(const struct AnimGraph *source,
                                    const struct AnimRig *rig,
                                    const struct AnimGraphOptions *options,
                                    struct AnimGraph **graph);
void anim_graph_retain(const struct AnimGraph *graph);
void anim_graph_release(const struct AnimGraph *graph);
AnimStatus anim_graph_get_info(const struct AnimGraph *graph, struct AnimGraphInfo *info);
AnimStatus anim_graph_find(const struct AnimGraph *graph,
                           AnimNameKind kind,
                           const char *name,
                           uint32_t *id);
AnimStatus anim_graph_get_name(const struct AnimGraph *graph,
                               AnimNameKind kind,
                               uint32_t id,
                               struct AnimString *name);
AnimStatus anim_graph_get_parameter_type(const struct AnimGraph *graph,
                                         uint32_t parameter,
                                         AnimParameterType *kind);
AnimStatus anim_graph_write(const struct AnimGraph *graph,
                            AnimGraphText form,
                            char *text,
                            size_t capacity,
                            size_t *size);
AnimStatus anim_foot_gate_init(struct AnimFootGate *gate, size_t size);
AnimStatus anim_crowd_set_feet(struct AnimCrowd *crowd,
                               const struct AnimFeet *feet,
                               const struct AnimFootGate *gate);
AnimStatus anim_crowd_set_ground(struct AnimCrowd *crowd, AnimGroundFn ground, void *user);
AnimStatus anim_crowd_get_ground_rays(const struct AnimCrowd *crowd,
                                      struct AnimGroundRay *rays,
                                      uint32_t capacity,
                                      uint32_t *count);
AnimStatus anim_crowd_answer_ground(struct AnimCrowd *crowd,
                                    const struct AnimGroundRay *rays,
                                    const struct AnimGroundHit *hits,
                                    uint32_t count);
AnimStatus anim_crowd_set_foot_weight(struct AnimCrowd *crowd,
                                      const AnimCharacter *characters,
                                      uint32_t count,
                                      float weight,
                                      float seconds);
AnimStatus anim_crowd_set_springs(struct AnimCrowd *crowd, const struct AnimSprings *springs);
AnimStatus anim_crowd_set_springs_enabled(struct AnimCrowd *crowd,
                                          const AnimCharacter *characters,
                                          uint32_t count,
                                          uint32_t enabled);
AnimStatus anim_crowd_restart_ik(struct AnimCrowd *crowd,
                                 const AnimCharacter *characters,
                                 uint32_t count);
AnimStatus anim_foot_options_init(struct AnimFootOptions *options, size_t size);
AnimStatus anim_foot_step_init(struct AnimFootStep *step, size_t size);
AnimStatus anim_feet_create(const struct AnimRig *rig,
                            const struct AnimLimb *legs,
                            uint32_t leg_count,
                            const struct AnimFootOptions *options,
                            struct AnimFeet **feet);
void anim_feet_retain(const struct AnimFeet *feet);
void anim_feet_release(const struct AnimFeet *feet);
AnimStatus anim_feet_get_legs(const struct AnimFeet *feet,
                              struct AnimLimb *legs,
                              uint32_t capacity,
                              uint32_t *count);
AnimStatus anim_feet_get_state_size(const struct AnimFeet *feet, size_t *size);
AnimStatus anim_feet_place(const struct AnimFeet *feet,
                           struct AnimPose *pose,
                           float *state,
                           size_t state_size,
                           const struct AnimFootStep *step,
                           AnimGroundFn ground,
                           void *user);
AnimStatus anim_rig_get_humanoid(const struct AnimRig *rig, struct AnimHumanoid *humanoid);
AnimStatus anim_rig_find_human_joint(const struct AnimRig *rig, const char *role, uint32_t *joint);
AnimStatus anim_rig_with_human_joints(const struct AnimRig *rig,
                                      const char *const *roles,
                                      const uint32_t *joints,
                                      uint32_t count,
                                      struct AnimRig **mapped);
AnimStatus anim_two_bone_options_init(struct AnimTwoBoneOptions *options, size_t size);
AnimStatus anim_look_at_options_init(struct AnimLookAtOptions *options, size_t size);
AnimStatus anim_solver_create_two_bone(const struct AnimRig *rig,
                                       const struct AnimLimb *limb,
                                       const struct AnimTwoBoneOptions *options,
                                       struct AnimSolver **solver);
AnimStatus anim_solver_create_look_at(const struct AnimRig *rig,
                                      const uint32_t *joints,
                                      const float *shares,
                                      uint32_t count,
                                      const struct AnimLookAtOptions *options,
                                      struct AnimSolver **solver);
AnimStatus anim_solver_create_chain(const struct AnimRig *rig,
                                    uint32_t root,
                                    uint32_t tip,
                                    const struct AnimChainLimit *limits,
                                    uint32_t limit_count,
                                    uint32_t iterations,
                                    struct AnimSolver **solver);
void anim_solver_retain(const struct AnimSolver *solver);
void anim_solver_release(const struct AnimSolver *solver);
AnimStatus anim_solver_solve(const struct AnimSolver *solver,
                             struct AnimPose *pose,
                             const struct AnimTarget *target,
                             const struct AnimMatrix *world,
                             uint32_t *reached);
AnimStatus anim_springs_create(const struct AnimRig *rig,
                               const struct AnimSpringJoint *joints,
                               uint32_t joint_count,
                               const struct AnimSpringCollider *colliders,
                               uint32_t collider_count,
                               struct AnimSprings **springs);
void anim_springs_retain(const struct AnimSprings *springs);
void anim_springs_release(const struct AnimSprings *springs);
AnimStatus anim_springs_get_state_size(const struct AnimSprings *springs, size_t *size);
AnimStatus anim_springs_solve(const struct AnimSprings *springs,
                              struct AnimPose *pose,
                              float *state,
                              size_t state_size,
                              const struct AnimMatrix *world,
                              float dt);
AnimStatus anim_target_init(struct AnimTarget *target, size_t size);
AnimStatus anim_target_ease(const struct AnimTarget *wanted,
                            float position_half_life,
                            float weight_half_life,
                            float dt,
                            struct AnimEasedTarget *eased);
AnimStatus anim_layout_create_model(const struct AnimRig *rig,
                                    AnimMatrixFormat format,
                                    struct AnimLayout **layout);
AnimStatus anim_layout_create_skin(const struct AnimRig *rig,
                                   uint32_t skin,
                                   AnimMatrixFormat format,
                                   struct AnimLayout **layout);
AnimStatus anim_layout_create_joints(const struct AnimRig *rig,
                                     const uint32_t *joints,
                                     const struct AnimMatrix *inverse_binds,
                                     uint32_t count,
                                     AnimMatrixFormat format,
                                     struct AnimLayout **layout);
void anim_layout_retain(const struct AnimLayout *layout);
void anim_layout_release(const struct AnimLayout *layout);
AnimStatus anim_layout_get_size(const struct AnimLayout *layout, size_t *size);
AnimStatus anim_layout_write(const struct AnimLayout *layout,
                             const struct AnimPose *const *poses,
                             uint32_t count,
                             float *matrices,
                             size_t size,
                             size_t stride);
AnimStatus anim_mask_create(const struct AnimRig *rig,
                            float default_weight,
                            struct AnimMask **mask);
void anim_mask_retain(const struct AnimMask *mask);
void anim_mask_release(const struct AnimMask *mask);
AnimStatus anim_mask_set(struct AnimMask *mask, uint32_t joint, float weight);
AnimStatus anim_mask_set_subtree(struct AnimMask *mask, uint32_t joint, float weight);
AnimStatus anim_mask_add(struct AnimMask *mask, uint32_t joint, float weight);
AnimStatus anim_mask_add_subtree(struct AnimMask *mask, uint32_t joint, float weight);
AnimStatus anim_mask_get(const struct AnimMask *mask, uint32_t joint, float *weight);
AnimStatus anim_ragdoll_get_bodies(const struct AnimRagdoll *const *ragdolls,
                                   uint32_t count,
                                   struct AnimBodyState *states,
                                   uint32_t capacity,
                                   size_t stride);
AnimStatus anim_ragdoll_set_bodies(const struct AnimRagdoll *const *ragdolls,
                                   uint32_t count,
                                   const struct AnimBodyState *states,
                                   uint32_t state_count,
                                   size_t stride);
AnimStatus anim_ragdoll_get_velocities(const struct AnimRagdoll *const *ragdolls,
                                       uint32_t count,
                                       float dt,
                                       struct AnimBodyState *states,
                                       uint32_t capacity,
                                       size_t stride);
AnimStatus anim_ragdoll_set_ground_height(struct AnimRagdoll *ragdoll, const float *height);
AnimStatus anim_ragdoll_set_torques(struct AnimRagdoll *ragdoll,
                                    const struct AnimVec3 *torques,
                                    uint32_t count);
AnimStatus anim_ragdoll_get_commands(const struct AnimRagdoll *const *ragdolls,
                                     uint32_t count,
                                     struct AnimRagdollCommand *commands,
                                     size_t stride);
AnimStatus anim_ragdoll_get_body_commands(const struct AnimRagdoll *const *ragdolls,
                                          uint32_t count,
                                          struct AnimBodyCommand *commands,
                                          uint32_t capacity,
                                          size_t stride);
AnimStatus anim_crowd_attach_ragdolls(struct AnimCrowd *crowd,
                                      const AnimCharacter *characters,
                                      uint32_t count,
                                      const struct AnimRagdollRig *ragdoll_rig);
AnimStatus anim_crowd_detach_ragdolls(struct AnimCrowd *crowd,
                                      const AnimCharacter *characters,
                                      uint32_t count);
AnimStatus anim_crowd_get_ragdoll(const struct AnimCrowd *crowd,
                                  AnimCharacter character,
                                  struct AnimRagdoll **ragdoll);
AnimStatus anim_crowd_get_simulated(const struct AnimCrowd *crowd,
                                    AnimCharacter *characters,
                                    uint32_t capacity,
                                    uint32_t *count);
AnimStatus anim_crowd_set_ragdoll_budget(struct AnimCrowd *crowd, uint32_t max_active);
AnimStatus anim_crowd_add_ragdoll_rig(struct AnimCrowd *crowd,
                                      const struct AnimRagdollRig *ragdoll_rig);
AnimStatus anim_impact_init(struct AnimImpact *impact, size_t size, AnimImpactPreset preset);
AnimStatus anim_ragdoll_hit(struct AnimRagdoll *ragdoll,
                            uint32_t joint,
                            const struct AnimVec3 *direction,
                            const struct AnimVec3 *point,
                            const struct AnimImpact *impact);
AnimStatus anim_ragdoll_knock_down(struct AnimRagdoll *ragdoll);
AnimStatus anim_ragdoll_kill(struct AnimRagdoll *ragdoll);
AnimStatus anim_ragdoll_revive(struct AnimRagdoll *ragdoll);
AnimStatus anim_ragdoll_create(const struct AnimRagdollRig *ragdoll_rig,
                               uint64_t seed,
                               struct AnimRagdoll **ragdoll);
void anim_ragdoll_retain(const struct AnimRagdoll *ragdoll);
void anim_ragdoll_release(const struct AnimRagdoll *ragdoll);
AnimStatus anim_ragdoll_tune(struct AnimRagdoll *ragdoll, const char *json);
AnimStatus anim_ragdoll_set_strength(struct AnimRagdoll *ragdoll, uint32_t body, float scale);
AnimStatus anim_ragdoll_drive(struct AnimRagdoll *ragdoll,
                              float dt,
                              const struct AnimPose *animated,
                              const struct AnimTransform *world);
AnimStatus anim_ragdoll_blend(struct AnimRagdoll *ragdoll, struct AnimPose *pose);
AnimStatus anim_ragdoll_rig_create(const struct AnimRig *rig,
                                   float scale,
                                   struct AnimRagdollRig **ragdoll_rig);
AnimStatus anim_ragdoll_rig_compile(const struct AnimRig *rig,
                                    const char *json,
                                    size_t size,
                                    struct AnimRagdollRig **ragdoll_rig);
void anim_ragdoll_rig_retain(const struct AnimRagdollRig *ragdoll_rig);
void anim_ragdoll_rig_release(const struct AnimRagdollRig *ragdoll_rig);
AnimStatus anim_ragdoll_rig_get_info(const struct AnimRagdollRig *ragdoll_rig,
                                     struct AnimRagdollRigInfo *info);
AnimStatus anim_ragdoll_rig_find_body(const struct AnimRagdollRig *ragdoll_rig,
                                      const char *name,
                                      uint32_t *body);
AnimStatus anim_ragdoll_rig_get_body(const struct AnimRagdollRig *ragdoll_rig,
                                     uint32_t body,
                                     struct AnimBodyInfo *info);
AnimStatus anim_rig_get_joint_path(const struct AnimRig *rig,
                                   uint32_t joint,
                                   char *path,
                                   size_t capacity,
                                   size_t *size);
AnimStatus anim_crowd_get_displayed_poses(struct AnimCrowd *crowd,
                                          const AnimCharacter *characters,
                                          uint32_t count,
                                          struct AnimMatrix *matrices,
                                          uint32_t joint_count,
                                          size_t stride);
AnimStatus anim_crowd_get_animated_poses(struct AnimCrowd *crowd,
                                         const AnimCharacter *characters,
                                         uint32_t count,
                                         struct AnimMatrix *matrices,
                                         uint32_t joint_count,
                                         size_t stride);
AnimStatus anim_crowd_set_physics_poses(struct AnimCrowd *crowd,
                                        const AnimCharacter *characters,
                                        uint32_t count,
                                        const struct AnimMatrix *matrices,
                                        const float *weights,
                                        uint32_t joint_count,
                                        size_t stride,
                                        size_t weight_stride);
AnimStatus anim_crowd_clear_physics_poses(struct AnimCrowd *crowd,
                                          const AnimCharacter *characters,
                                          uint32_t count);
AnimStatus anim_crowd_set_physics_history(struct AnimCrowd *crowd,
                                          const AnimCharacter *characters,
                                          uint32_t count,
                                          uint32_t feeds_history);
AnimStatus anim_ragdoll_get_info(const struct AnimRagdoll *ragdoll, struct AnimRagdollInfo *info);
AnimStatus anim_ragdoll_get_support(const struct AnimRagdoll *ragdoll,
                                    struct AnimVec3 *corners,
                                    uint32_t capacity,
                                    uint32_t *count);
AnimStatus anim_trace_create(const char *path,
                             const struct AnimRagdollRig *ragdoll_rig,
                             const char *engine,
                             struct AnimTrace **trace);
void anim_trace_retain(const struct AnimTrace *trace);
void anim_trace_release(const struct AnimTrace *trace);
AnimStatus anim_trace_record(struct AnimTrace *trace,
                             const struct AnimRagdoll *ragdoll,
                             uint64_t character,
                             double time,
                             float dt,
                             float frame_time);
AnimStatus anim_world_create(struct AnimWorld **world);
void anim_world_retain(const struct AnimWorld *world);
void anim_world_release(const struct AnimWorld *world);
AnimStatus anim_world_add_floor(struct AnimWorld *world, float height, uint64_t *shape);
AnimStatus anim_world_add_box(struct AnimWorld *world,
                              const struct AnimFrame *frame,
                              const struct AnimVec3 *half_extents,
                              uint64_t *shape);
AnimStatus anim_world_add_mesh(struct AnimWorld *world,
                               const struct AnimVec3 *vertices,
                               uint32_t vertex_count,
                               const uint32_t *indices,
                               uint32_t triangle_count,
                               uint64_t *shape);
AnimStatus anim_world_remove_shape(struct AnimWorld *world, uint64_t shape);
AnimStatus anim_world_step(struct AnimWorld *world,
                           const struct AnimCrowd *const *crowds,
                           uint32_t count,
                           double dt);
AnimStatus anim_pose_create(const struct AnimRig *rig, struct AnimPose **pose);
void anim_pose_retain(const struct AnimPose *pose);
void anim_pose_release(const struct AnimPose *pose);
AnimStatus anim_pose_reset(struct AnimPose *pose);
AnimStatus anim_pose_copy(struct AnimPose *pose, const struct AnimPose *source);
AnimStatus anim_pose_sample(struct AnimPose *pose,
                            const struct AnimRig *rig,
                            uint32_t clip,
                            double time);
AnimStatus anim_pose_mix(struct AnimPose *pose,
                         const struct AnimPose *const *inputs,
                         const float *weights,
                         uint32_t count);
AnimStatus anim_pose_blend(struct AnimPose *pose,
                           const struct AnimPose *base,
                           const struct AnimPose *input,
                           float weight,
                           const struct AnimMask *mask);
AnimStatus anim_pose_add(struct AnimPose *pose,
                         const struct AnimPose *base,
                         const struct AnimPose *layer,
                         const struct AnimPose *reference,
                         float weight,
                         const struct AnimMask *mask);
AnimStatus anim_pose_get_joints(const struct AnimPose *pose,
                                uint32_t first,
                                uint32_t count,
                                struct AnimTransform *transforms,
                                size_t stride);
AnimStatus anim_pose_set_joints(struct AnimPose *pose,
                                uint32_t first,
                                uint32_t count,
                                const struct AnimTransform *transforms,
                                size_t stride);
AnimStatus anim_pose_set_model(struct AnimPose *pose,
                               const struct AnimMatrix *matrices,
                               uint32_t count);
AnimStatus anim_pose_get_morphs(const struct AnimPose *pose, float *weights, uint32_t capacity);
AnimStatus anim_pose_set_morphs(struct AnimPose *pose, const float *weights, uint32_t count);
void anim_rig_retain(const struct AnimRig *rig);
void anim_rig_release(const struct AnimRig *rig);
AnimStatus anim_rig_save(const struct AnimRig *rig, const char *path);
AnimStatus anim_clip_options_init(struct AnimClipOptions *options, size_t size);
AnimStatus anim_builder_create(const char *name,
                               const struct AnimJointSource *joints,
                               uint32_t joint_count,
                               const struct AnimMorphSource *morphs,
                               uint32_t morph_count,
                               struct AnimBuilder **builder);
void anim_builder_retain(const struct AnimBuilder *builder);
void anim_builder_release(const struct AnimBuilder *builder);
AnimStatus anim_builder_get_joints(const struct AnimBuilder *builder,
                                   uint32_t *joints,
                                   uint32_t capacity);
AnimStatus anim_builder_add_skin(struct AnimBuilder *builder,
                                 const char *name,
                                 const uint32_t *joints,
                                 const struct AnimMatrix *inverse_binds,
                                 uint32_t count);
AnimStatus anim_builder_add_clip(struct AnimBuilder *builder,
                                 const char *name,
                                 double duration,
                                 const struct AnimClipOptions *options,
                                 uint32_t *clip);
AnimStatus anim_builder_add_track(struct AnimBuilder *builder,
                                  uint32_t clip,
                                  AnimTrackKind kind,
                                  uint32_t target,
                                  const struct AnimKeys *keys);
AnimStatus anim_builder_add_event(struct AnimBuilder *builder,
                                  uint32_t clip,
                                  const char *name,
                                  const char *payload,
                                  double time,
                                  double duration);
AnimStatus anim_builder_add_marker(struct AnimBuilder *builder,
                                   uint32_t clip,
                                   const char *name,
                                   double time);
AnimStatus anim_builder_add_curve(struct AnimBuilder *builder,
                                  uint32_t clip,
                                  const char *name,
                                  const struct AnimKeys *keys);
AnimStatus anim_builder_build(const struct AnimBuilder *builder, struct AnimRig **rig);
AnimStatus anim_rig_find_clip(const struct AnimRig *rig, const char *name, uint32_t *clip);
AnimStatus anim_rig_get_clip(const struct AnimRig *rig, uint32_t clip, struct AnimClipInfo *info);
AnimStatus anim_rig_get_clip_event(const struct AnimRig *rig,
                                   uint32_t clip,
                                   uint32_t event,
                                   struct AnimClipEventInfo *info);
AnimStatus anim_rig_get_clip_channels(const struct AnimRig *rig,
                                      uint32_t clip,
                                      AnimChannels *channels,
                                      uint32_t capacity);
AnimStatus anim_rig_sample_joint(const struct AnimRig *rig,
                                 uint32_t clip,
                                 uint32_t joint,
                                 double time,
                                 struct AnimTransform *transform);
AnimStatus anim_database_options_init(struct AnimDatabaseOptions *options, size_t size);
AnimStatus anim_rig_with_database(const struct AnimRig *source,
                                  const char *name,
                                  const uint32_t *clips,
                                  uint32_t clip_count,
                                  const struct AnimMatchingTag *tags,
                                  uint32_t tag_count,
                                  const struct AnimDatabaseOptions *options,
                                  struct AnimRig **rig);
AnimStatus anim_rig_load(const char *const *paths, uint32_t count, struct AnimRig **rig);
AnimStatus anim_rig_load_memory(const struct AnimFile *files, uint32_t count, struct AnimRig **rig);
AnimStatus anim_rig_create_mannequin(struct AnimRig **rig);
AnimStatus anim_retarget_options_init(struct AnimRetargetOptions *options, size_t size);
AnimStatus anim_rig_retarget(const struct AnimRig *target,
                             const struct AnimRig *source,
                             const uint32_t *clips,
                             uint32_t count,
                             const struct AnimRetargetOptions *options,
                             struct AnimRig **rig);
AnimStatus anim_rig_get_info(const struct AnimRig *rig, struct AnimRigInfo *info);
AnimStatus anim_rig_get_warning(const struct AnimRig *rig,
                                uint32_t index,
                                struct AnimString *warning);
AnimStatus anim_rig_find_joint(const struct AnimRig *rig, const char *name, uint32_t *joint);
AnimStatus anim_rig_get_joint(const struct AnimRig *rig,
                              uint32_t joint,
                              struct AnimJointInfo *info);
AnimStatus anim_rig_find_morph(const struct AnimRig *rig, const char *name, uint32_t *morph);
AnimStatus anim_rig_get_morph(const struct AnimRig *rig,
                              uint32_t morph,
                              struct AnimMorphInfo *info);
AnimStatus anim_rig_get_skin(const struct AnimRig *rig, uint32_t skin, struct AnimSkinInfo *info);
AnimStatus anim_rig_get_inverse_binds(const struct AnimRig *rig,
                                      uint32_t skin,
                                      struct AnimMatrix *matrices,
                                      uint32_t capacity);
#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
#endif  /* ANIM_H */
