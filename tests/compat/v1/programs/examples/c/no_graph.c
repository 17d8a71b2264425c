// A host that has its own assets and its own logic: it builds a rig from arrays, then samples,
// masks and blends by itself.

#include <stdio.h>
#include <stdlib.h>

#include "anim.h"

static void check(AnimStatus status) {
  if (status != ANIM_OK) {
    fprintf(stderr, "%s\n", anim_error_message());
    exit(1);
  }
}

enum { HAND, SHOULDER, ELBOW, JOINT_COUNT };

// An arm along +X, in the host's own order. Its one clip turns both joints a quarter about Z.
static AnimRig *build_arm(uint32_t order[JOINT_COUNT], uint32_t *clip) {
  const AnimJointSource joints[JOINT_COUNT] = {
      {"hand", ELBOW, {{1, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}},
      {"shoulder", ANIM_NONE, {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}},
      {"elbow", SHOULDER, {{1, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}},
  };
  const float times[] = {0, 1};
  const float rotations[] = {0, 0, 0, 1, 0, 0, 0.70710678f, 0.70710678f};
  const AnimKeys keys = {times, rotations, 2, 8, ANIM_INTERPOLATION_LINEAR};

  AnimBuilder *builder;
  AnimRig *rig;
  check(anim_builder_create("arm", joints, JOINT_COUNT, NULL, 0, &builder));
  check(anim_builder_add_clip(builder, "curl", 1.0, NULL, clip));
  check(anim_builder_add_track(builder, *clip, ANIM_TRACK_ROTATION, SHOULDER, &keys));
  check(anim_builder_add_track(builder, *clip, ANIM_TRACK_ROTATION, ELBOW, &keys));
  check(anim_builder_get_joints(builder, order, JOINT_COUNT));
  check(anim_builder_build(builder, &rig));
  anim_builder_release(builder);
  return rig;
}

int main(void) {
  uint32_t order[JOINT_COUNT], curl;
  AnimRig *rig = build_arm(order, &curl);

  AnimPose *pose, *layer;
  AnimMask *forearm;
  AnimLayout *layout;
  check(anim_pose_create(rig, &pose));
  check(anim_pose_create(rig, &layer));
  check(anim_mask_create(rig, 0, &forearm));
  check(anim_mask_set_subtree(forearm, order[ELBOW], 1));
  check(anim_layout_create_joints(rig, order, NULL, JOINT_COUNT, ANIM_MATRIX_4X4, &layout));

  // The end of the clip, on the forearm alone, over the rest pose.
  check(anim_pose_sample(layer, rig, curl, 1.0));
  check(anim_pose_blend(pose, pose, layer, 1, forearm));

  float models[JOINT_COUNT][16];
  const AnimPose *poses[] = {pose};
  check(anim_layout_write(layout, poses, 1, (float *)models, sizeof models, 0));
  printf("the hand is at x = %.2f, y = %.2f\n", models[HAND][12], models[HAND][13]);

  anim_rig_release(rig);
  anim_pose_release(pose);
  anim_mask_release(forearm);
  anim_layout_release(layout);
  anim_pose_release(layer);
  return 0;
}
