// A shipped game: one baked file holds the rig and its compiled graph, and the library uses the
// engine's allocator, log and profiler. It runs on any flavour of the library.
//
//   anim bake mannequin --graph examples/graphs/game.json -o game.anim
//   shipped game.anim
//
// While the game is being made, a second argument names the graph's source, to compile in its place.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "anim.h"

enum { CHARACTERS = 200, FRAMES = 300 };

// The crowd has no threads of its own here. With them, these must be safe to call from several.
typedef struct Engine {
  size_t bytes, most_bytes;
  unsigned long zones, open_zones;
} Engine;

// C99 has no aligned allocation, so this keeps malloc's own pointer just before the block.
static void *allocate(void *user, size_t size, size_t alignment) {
  Engine *engine = user;
  if (alignment < sizeof(void *)) alignment = sizeof(void *);
  char *whole = malloc(size + alignment);
  if (!whole) return NULL;
  void **block = (void **)(whole + alignment - (uintptr_t)whole % alignment);
  block[-1] = whole;
  engine->bytes += size;
  if (engine->bytes > engine->most_bytes) engine->most_bytes = engine->bytes;
  return block;
}

static void deallocate(void *user, void *memory, size_t size, size_t alignment) {
  (void)alignment;
  ((Engine *)user)->bytes -= size;
  free(((void **)memory)[-1]);
}

static void log_line(void *user, AnimLogLevel level, const char *line) {
  (void)user;
  fprintf(stderr, "%s: %s\n", level == ANIM_LOG_ERROR ? "error" : "warning", line);
}

static void begin_zone(void *user, const char *zone) {
  (void)zone;
  ((Engine *)user)->zones++, ((Engine *)user)->open_zones++;
}

static void end_zone(void *user, const char *zone) {
  (void)zone;
  ((Engine *)user)->open_zones--;
}

// The log has already said why.
static void check(AnimStatus status) {
  if (status != ANIM_OK) exit(1);
}

// A slope that rises along X. Everybody is upright, so each ray points straight down.
static void cast_rays(void *user, const AnimGroundRay *rays, AnimGroundHit *hits, uint32_t count) {
  (void)user;
  for (uint32_t i = 0; i < count; i++) {
    const AnimVec3 from = rays[i].origin;
    const float y = from.x / 8;
    hits[i].is_hit = y <= from.y && y >= from.y - rays[i].length;
    hits[i].point = (AnimVec3){from.x, y, from.z};
    hits[i].normal = (AnimVec3){-1, 8, 0};
  }
}

int main(int count, char **arguments) {
  if (count < 2) return fputs("usage: shipped FILE.anim [GRAPH.json]\n", stderr), 2;
  static Engine engine;
  // It must come first. Only the shipping flavour takes it.
  const bool has_our_allocator = anim_set_allocator(allocate, deallocate, &engine) == ANIM_OK;
  check(anim_set_log(log_line, NULL));

  const char *path = arguments[1];
  AnimRig *rig;
  AnimGraph *graph;
  check(anim_rig_load(&path, 1, &rig));
  check(count > 2 ? anim_graph_load(rig, arguments[2], NULL, &graph) : anim_graph_load_baked(rig, path, "game", &graph));
  uint32_t speed, crouching, target;
  check(anim_graph_find(graph, ANIM_NAME_PARAMETER, "speed", &speed));
  check(anim_graph_find(graph, ANIM_NAME_PARAMETER, "crouching", &crouching));
  check(anim_graph_find(graph, ANIM_NAME_PARAMETER, "target", &target));

  AnimCrowd *crowd;
  AnimFeet *feet;
  AnimLayout *layout;
  AnimProfiler profiler;
  check(anim_crowd_create(graph, NULL, &crowd));
  check(anim_feet_create(rig, NULL, 0, NULL, &feet));
  check(anim_crowd_set_feet(crowd, feet, NULL));
  check(anim_crowd_set_ground(crowd, cast_rays, NULL));
  check(anim_layout_create_skin(rig, 0, ANIM_MATRIX_3X4, &layout));
  check(anim_profiler_init(&profiler, sizeof profiler));
  profiler.begin = begin_zone, profiler.end = end_zone, profiler.user = &engine;
  check(anim_crowd_set_profiler(crowd, &profiler));

  AnimCharacter characters[CHARACTERS];
  check(anim_crowd_spawn(crowd, characters, CHARACTERS));
  check(anim_crowd_set_applies_root_motion(crowd, characters, CHARACTERS, true));
  for (int i = 0; i < CHARACTERS; i++) {
    const AnimPlacement place = {{i, i / 8.0, 0}, {0, 0, 0, 1}, 1};
    const float ahead[3] = {i + 10.0f, i / 8.0f + 2, 30};
    check(anim_crowd_set_placements(crowd, &characters[i], 1, &place, 0));
    check(anim_crowd_set_parameters(crowd, &characters[i], 1, target, ahead, 3, 0));
    check(anim_crowd_set_parameter(crowd, characters[i], speed, (double)i / CHARACTERS));
  }

  AnimOutput output = {ANIM_OUTPUT_MATRICES, layout, NULL, 0, 0};
  check(anim_layout_get_size(layout, &output.stride));
  output.size = CHARACTERS * output.stride;
  output.data = malloc(output.size);
  unsigned long events = 0;
  for (int frame = 0; frame < FRAMES; frame++) {
    // One after another they crouch, and then rise again.
    check(anim_crowd_set_parameter(crowd, characters[frame % CHARACTERS], crouching, frame < CHARACTERS));
    check(anim_crowd_update(crowd, 1.0 / 60, &output, 1));
    AnimEvents fired;
    check(anim_crowd_get_events(crowd, &fired));
    events += fired.count;
  }
  uint64_t hash = 0xcbf29ce484222325;  // FNV-1a.
  for (size_t i = 0; i < output.size; i++) hash = (hash ^ ((unsigned char *)output.data)[i]) * 0x100000001b3;
  printf("%lu events and %lu zones; the last matrices hash to %016" PRIx64 "\n", events, engine.zones, hash);

  free(output.data);
  anim_layout_release(layout);
  anim_feet_release(feet);
  anim_crowd_release(crowd);
  anim_graph_release(graph);
  anim_rig_release(rig);
  if (has_our_allocator) printf("%zu bytes from our allocator at most, and %zu at the end\n", engine.most_bytes, engine.bytes);
  return engine.open_zones != 0;
}
