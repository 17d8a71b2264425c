#include <stdio.h>
#include "anim.h"

static AnimCharacter characters[1000];
static float matrices[1000][55][12]; // 3x4 skinning matrices, ready for the GPU

int main(void) {
  AnimRig *rig = NULL; AnimGraph *graph = NULL; AnimLayout *layout = NULL; AnimCrowd *crowd = NULL;
  uint32_t walk;
  int failed = anim_rig_create_mannequin(&rig) || anim_rig_find_clip(rig, "walk", &walk) ||
               anim_graph_create_looping(rig, walk, &graph) ||
               anim_layout_create_skin(rig, 0, ANIM_MATRIX_3X4, &layout) ||
               anim_crowd_create(graph, NULL, &crowd) || anim_crowd_spawn(crowd, characters, 1000);
  AnimOutput output = {ANIM_OUTPUT_MATRICES, layout, &matrices[0][0][0], sizeof matrices, sizeof matrices[0]};
  for (int frame = 0; frame < 60 && !failed; frame++) failed = anim_crowd_update(crowd, 1.0 / 60, &output, 1);
  puts(failed ? anim_error_message() : "1000 characters walked for a second");
  anim_crowd_release(crowd); anim_layout_release(layout); anim_graph_release(graph); anim_rig_release(rig);
  return failed;
}
