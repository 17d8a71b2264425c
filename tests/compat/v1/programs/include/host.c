// A program of the first release. It is compiled with the anim.h beside it, and runs on today's
// library. Neither file may change once that release is out.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "anim.h"

#define EXPECT(holds) \
  ((holds) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, anim_error_message()), exit(1)))
#define OK(call) EXPECT((call) == ANIM_OK)
#define NEAR(found, expected) EXPECT((found) > (expected) - 1e-3 && (found) < (expected) + 1e-3)

// In its one clip the cart rolls 2 m along Z in a second, and the flag on it rises from 1 m to 2 m.
static AnimRig *build_cart(void) {
  const AnimJointSource joints[] = {
      {"cart", ANIM_NONE, {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}},
      {"flag", 0, {{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}}},
  };
  const float times[] = {0, 1}, rolling[] = {0, 0, 0, 0, 0, 2}, rising[] = {0, 1, 0, 0, 2, 0};
  const AnimKeys roll = {times, rolling, 2, 6, ANIM_INTERPOLATION_LINEAR};
  const AnimKeys rise = {times, rising, 2, 6, ANIM_INTERPOLATION_LINEAR};
  AnimBuilder *builder;
  AnimRig *rig;
  uint32_t clip;
  OK(anim_builder_create("cart", joints, 2, NULL, 0, &builder));
  OK(anim_builder_add_clip(builder, "roll", 1.0, NULL, &clip));
  OK(anim_builder_add_track(builder, clip, ANIM_TRACK_TRANSLATION, 0, &roll));
  OK(anim_builder_add_track(builder, clip, ANIM_TRACK_TRANSLATION, 1, &rise));
  OK(anim_builder_add_event(builder, clip, "bump", NULL, 0.25, 0));
  OK(anim_builder_build(builder, &rig));
  anim_builder_release(builder);
  return rig;
}

int main(void) {
  const char json[] =
      "{\"version\": 2, \"root_motion\": true, \"parameters\": {\"rate\": 1},"
      " \"nodes\": {\"root\": {\"type\": \"clip\", \"clip\": \"roll\", \"speed\": \"rate\"}}}";
  EXPECT(anim_abi_level() >= ANIM_ABI_LEVEL);

  // A later library must not write past the struct that this program knows.
  struct {
    AnimCrowdOptions options;
    uint32_t after;
  } guarded;
  guarded.after = 7;
  OK(anim_crowd_options_init(&guarded.options, sizeof guarded.options));
  EXPECT(guarded.after == 7 && guarded.options.threads == 1);
  guarded.options.applies_root_motion = 1;

  AnimRig *rig = build_cart();
  AnimGraph *graph;
  AnimLayout *layout;
  AnimCrowd *crowd;
  AnimCharacter carts[2];
  uint32_t rate, bump;
  OK(anim_graph_compile(rig, json, strlen(json), NULL, &graph));
  OK(anim_graph_find(graph, ANIM_NAME_PARAMETER, "rate", &rate));
  OK(anim_graph_find(graph, ANIM_NAME_EVENT, "bump", &bump));
  OK(anim_layout_create_model(rig, ANIM_MATRIX_4X4, &layout));
  OK(anim_crowd_create(graph, &guarded.options, &crowd));
  OK(anim_crowd_spawn(crowd, carts, 2));
  anim_rig_release(rig);
  anim_graph_release(graph);

  const float rates[] = {0.25f, 1};
  float matrices[2][2][16];
  const AnimOutput output = {ANIM_OUTPUT_MATRICES, layout, (float *)matrices, sizeof matrices, 0};
  unsigned char snapshot[4096];
  size_t size;
  OK(anim_crowd_set_parameters(crowd, carts, 2, rate, rates, 1, 0));
  OK(anim_crowd_save(crowd, snapshot, sizeof snapshot, &size));
  for (int replay = 0; replay < 2; replay++) {
    AnimEvents events;
    AnimPlacement places[2];
    OK(anim_crowd_restore(crowd, snapshot, size));
    OK(anim_crowd_update(crowd, 0.5, &output, 1));
    OK(anim_crowd_get_events(crowd, &events));
    OK(anim_crowd_get_placements(crowd, carts, 2, places, 0));
    NEAR(matrices[0][1][13], 1.125);
    NEAR(matrices[1][1][13], 1.5);
    NEAR(places[0].position.z, 0.25);
    NEAR(places[1].position.z, 1.0);
    EXPECT(events.count == 1 && events.events[0].character == carts[1] && events.events[0].name == bump);
  }

  OK(anim_crowd_despawn(crowd, carts, 1));
  EXPECT(anim_crowd_set_parameter(crowd, carts[0], rate, 1) == ANIM_STALE_ID);
  anim_crowd_release(crowd);
  anim_layout_release(layout);
  puts("ok");
  return 0;
}
