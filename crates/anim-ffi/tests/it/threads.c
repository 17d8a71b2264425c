// Once the last handle is released the library has no thread, so a host may unload it.

#define _POSIX_C_SOURCE 200809L
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "anim.h"

#define OK(call) ((call) == ANIM_OK ? (void)0 : (fputs(anim_error_message(), stderr), exit(1)))

static int threads(void) {
  int count = 0;
  DIR *tasks = opendir("/proc/self/task");
  for (struct dirent *entry; (entry = readdir(tasks));) count += entry->d_name[0] != '.';
  closedir(tasks);
  return count;
}

int main(void) {
  AnimRig *rig;
  AnimGraph *graph;
  AnimCrowd *crowd;
  AnimWorld *world;
  AnimRagdollRig *bodies;
  AnimRagdoll *ragdoll;
  AnimCrowdOptions options;
  AnimCharacter who;
  uint64_t shape;
  OK(anim_rig_create_mannequin(&rig));
  OK(anim_graph_create_looping(rig, 0, &graph));
  OK(anim_crowd_options_init(&options, sizeof options));
  options.threads = 2;
  OK(anim_crowd_create(graph, &options, &crowd));
  OK(anim_crowd_spawn(crowd, &who, 1));
  OK(anim_ragdoll_rig_create(rig, 1, &bodies));
  OK(anim_crowd_attach_ragdolls(crowd, &who, 1, bodies));
  OK(anim_crowd_get_ragdoll(crowd, who, &ragdoll));
  OK(anim_ragdoll_tune(ragdoll, "{\"always_simulated\": true}"));
  OK(anim_world_create(&world));
  OK(anim_world_add_floor(world, 0, &shape));
  for (int frame = 0; frame < 5; frame++) {
    const AnimCrowd *crowds[] = {crowd};
    OK(anim_crowd_animate(crowd, 1 / 60.0, NULL, 0));
    OK(anim_world_step(world, crowds, 1, 1 / 60.0));
    OK(anim_crowd_finish(crowd, NULL, 0));
  }
  const int busy = threads();
  anim_world_release(world);
  anim_ragdoll_release(ragdoll);
  anim_ragdoll_rig_release(bodies);
  anim_crowd_release(crowd);
  anim_graph_release(graph);
  anim_rig_release(rig);
  // The kernel lists a thread for a moment after it was joined.
  const struct timespec moment = {0, 10000000};
  for (int tries = 0; tries < 500 && threads() > 1; tries++) nanosleep(&moment, NULL);
  printf("%s, then %d\n", busy > 2 ? "several" : "few", threads());
  return 0;
}
