// A log whose callback makes a failing call of its own.

#include <stdio.h>
#include <string.h>

#include "anim.h"

static void print(void *file, AnimLogLevel level, const char *line) {
  fprintf(file, "%u %s\n", (unsigned)level, line);
  anim_crowd_end(NULL);
}

int main(void) {
  const char *gltf = "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{}], \"extensionsUsed\": [\"EXT_odd\"]}";
  const AnimFile file = {"odd.gltf", gltf, strlen(gltf)};
  AnimRig *rig;
  uint32_t joint;
  if (anim_set_log(print, stdout) || anim_rig_load_memory(&file, 1, &rig)) return 1;
  anim_rig_find_joint(rig, "tail", &joint);
  puts(anim_error_message());
  anim_set_log(NULL, NULL);
  anim_rig_find_joint(rig, "unheard", &joint);
  anim_rig_release(rig);
  return 0;
}
