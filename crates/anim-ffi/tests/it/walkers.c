// A crowd of one character that walks on a later file's clip, with root motion. Every other one
// looks to its left, and the rest to their right.
//
//   walkers CHARACTER CLIP_FILE CLIP

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "anim.h"

enum { COUNT = 200, FRAMES = 120 };

static void check(AnimStatus status) {
  if (status != ANIM_OK) {
    fprintf(stderr, "%s\n", anim_error_message());
    exit(1);
  }
}

int main(int argc, char **argv) {
  if (argc != 4) return 2;
  AnimRig *rig;
  AnimHumanoid body;
  AnimJointInfo hips;
  check(anim_rig_load((const char *const *)&argv[1], 2, &rig));
  check(anim_rig_get_humanoid(rig, &body));
  check(anim_rig_get_joint(rig, body.hips, &hips));

  char json[512];
  snprintf(json, sizeof json,
           "{\"version\": 2, \"root_motion\": {}, \"parameters\": {\"gaze\": {\"type\": \"vector\"}},"
           " \"nodes\": {\"walk\": {\"type\": \"clip\", \"clip\": \"%s\"},"
           " \"root\": {\"type\": \"look_at\", \"input\": \"walk\", \"target\": \"gaze\"}}}",
           argv[3]);
  AnimGraph *graph;
  AnimCrowd *crowd;
  AnimLayout *layout;
  uint32_t gaze;
  size_t row_size;
  check(anim_graph_compile(rig, json, strlen(json), NULL, &graph));
  check(anim_graph_find(graph, ANIM_NAME_PARAMETER, "gaze", &gaze));
  check(anim_crowd_create(graph, NULL, &crowd));
  check(anim_layout_create_model(rig, ANIM_MATRIX_3X4, &layout));
  check(anim_layout_get_size(layout, &row_size));

  AnimCharacter characters[COUNT];
  float targets[COUNT][3];
  for (int i = 0; i < COUNT; i++) {
    const float side = i % 2 ? -500 : 500;
    targets[i][0] = 1000 * body.forward.x + side * body.left.x;
    targets[i][1] = 0;
    targets[i][2] = 1000 * body.forward.z + side * body.left.z;
  }
  check(anim_crowd_spawn(crowd, characters, COUNT));
  check(anim_crowd_set_applies_root_motion(crowd, characters, COUNT, true));
  check(anim_crowd_set_parameters(crowd, characters, COUNT, gaze, targets[0], 3, sizeof targets[0]));

  float *matrices = calloc(COUNT, row_size);
  const AnimOutput output = {ANIM_OUTPUT_MATRICES, layout, matrices, COUNT * row_size, 0};
  for (int frame = 0; frame < FRAMES; frame++) check(anim_crowd_update(crowd, 1.0 / 60, &output, 1));

  AnimPlacement last;
  check(anim_crowd_get_placements(crowd, &characters[COUNT - 1], 1, &last, 0));
  const double ahead = last.position.x * body.forward.x + last.position.z * body.forward.z;
  printf("%.3f hip heights ahead\n", ahead / hips.rest_model.m[13]);

  // The first and third rows of two heads' matrices give the turn about Y from one to the other.
  const float *left = matrices + 12 * body.head, *right = left + row_size / sizeof(float);
  double sine = 0, cosine = 0;
  for (int column = 0; column < 3; column++) {
    sine += left[column] * right[8 + column];
    cosine += left[8 + column] * right[8 + column];
  }
  printf("%.3f radians between the gazes\n", atan2(sine, cosine));

  free(matrices);
  anim_layout_release(layout);
  anim_crowd_release(crowd);
  anim_graph_release(graph);
  anim_rig_release(rig);
  return 0;
}
