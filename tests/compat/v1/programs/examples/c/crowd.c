// A crowd that blends from walking to sprinting, each character at its own speed.
//
//   crowd [COUNT [FILE WALK JOG SPRINT]]
//
// FILE is a glTF, FBX or other rig, and the rest are three of its clips. Without them it uses the
// built-in mannequin.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "anim.h"

enum { FRAMES = 60 };

static void check(AnimStatus status) {
  if (status != ANIM_OK) {
    fprintf(stderr, "%s\n", anim_error_message());
    exit(1);
  }
}

static void *allocate(size_t count, size_t size) {
  void *memory = calloc(count, size);
  if (!memory) {
    fprintf(stderr, "out of memory\n");
    exit(1);
  }
  return memory;
}

// A game would keep this in a file, for anim_graph_load.
static AnimGraph *compile_graph(const AnimRig *rig, const char *const names[3]) {
  uint32_t clips[3];
  for (int i = 0; i < 3; i++) check(anim_rig_find_clip(rig, names[i], &clips[i]));

  char json[1024];
  snprintf(json, sizeof json,
           "{\"version\": 2, \"parameters\": {\"speed\": 0}, \"nodes\": {"
           "  \"walk\":   {\"type\": \"clip\", \"clip\": \"#%u\"},"
           "  \"jog\":    {\"type\": \"clip\", \"clip\": \"#%u\"},"
           "  \"sprint\": {\"type\": \"clip\", \"clip\": \"#%u\"},"
           "  \"root\":   {\"type\": \"blend1d\", \"parameter\": \"speed\", \"sync\": \"markers\", \"entries\": ["
           "    {\"position\": 1.4, \"node\": \"walk\"},"
           "    {\"position\": 3, \"node\": \"jog\"},"
           "    {\"position\": 6, \"node\": \"sprint\"}]}}}",
           (unsigned)clips[0], (unsigned)clips[1], (unsigned)clips[2]);
  AnimGraph *graph;
  check(anim_graph_compile(rig, json, strlen(json), NULL, &graph));
  return graph;
}

int main(int argc, char **argv) {
  const int wanted = argc > 1 ? atoi(argv[1]) : 10000;
  if (wanted < 1 || (argc > 2 && argc != 6)) {
    fprintf(stderr, "usage: crowd [COUNT [FILE WALK JOG SPRINT]]\n");
    return 2;
  }
  const uint32_t count = (uint32_t)wanted;
  const char *const *arguments = (const char *const *)argv;
  const char *const mannequin_clips[] = {"walk", "jog", "sprint"};

  // Load once.
  AnimRig *rig;
  check(argc > 2 ? anim_rig_load(&arguments[2], 1, &rig) : anim_rig_create_mannequin(&rig));
  AnimGraph *graph = compile_graph(rig, argc > 2 ? &arguments[3] : mannequin_clips);
  uint32_t speed;
  check(anim_graph_find(graph, ANIM_NAME_PARAMETER, "speed", &speed));

  AnimLayout *layout;
  size_t row_size;
  check(anim_layout_create_model(rig, ANIM_MATRIX_3X4, &layout));
  check(anim_layout_get_size(layout, &row_size));

  // Spawn, with one thread for each core.
  AnimCrowdOptions options;
  AnimCrowd *crowd;
  check(anim_crowd_options_init(&options, sizeof options));
  options.threads = 0;
  check(anim_crowd_create(graph, &options, &crowd));

  AnimCharacter *characters = allocate(count, sizeof *characters);
  float *speeds = allocate(count, sizeof *speeds);
  float *matrices = allocate(count, row_size);
  check(anim_crowd_spawn(crowd, characters, count));
  for (uint32_t i = 0; i < count; i++) {
    const double phase = i * 0.013;
    check(anim_crowd_seek(crowd, &characters[i], 1, &phase, 0));
  }

  // Each frame: parameters in, matrices and events out.
  const AnimOutput output = {ANIM_OUTPUT_MATRICES, layout, matrices, count * row_size, 0};
  unsigned long event_count = 0;
  const clock_t start = clock();
  for (int frame = 0; frame < FRAMES; frame++) {
    for (uint32_t i = 0; i < count; i++) speeds[i] = 1.4f + (float)(i % 32) / 8 + (float)frame / 128;
    check(anim_crowd_set_parameters(crowd, characters, count, speed, speeds, 1, 0));
    check(anim_crowd_update(crowd, 1.0 / 60, &output, 1));

    AnimEvents events;
    check(anim_crowd_get_events(crowd, &events));
    event_count += events.count;
  }
  const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;

  // A 3x4 matrix has its translation at 3, 7 and 11.
  const size_t joint_count = row_size / (12 * sizeof(float));
  float lowest = 1e30f, highest = -1e30f;
  for (size_t i = 0; i < count * joint_count; i++) {
    const float y = matrices[12 * i + 7];
    lowest = y < lowest ? y : lowest;
    highest = y > highest ? y : highest;
  }
  printf("%u characters of %zu joints\n", (unsigned)count, joint_count);
  printf("%lu events in %d frames\n", event_count, FRAMES);
  printf("%.2f m from the lowest joint to the highest\n", highest - lowest);
  printf("%.2f ms of processor time a frame\n", 1000 * seconds / FRAMES);

  // In any order.
  anim_rig_release(rig);
  anim_graph_release(graph);
  anim_crowd_release(crowd);
  anim_layout_release(layout);
  free(characters);
  free(speeds);
  free(matrices);
  return 0;
}
