// Host.cs in C, to compare with: host GRAPH CHARACTERS FRAMES MATRICES [RIG]
#define _POSIX_C_SOURCE 200112L
#include <anim.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void check(AnimStatus status) {
    if (status == ANIM_OK) return;
    fprintf(stderr, "%s\n", anim_error_message());
    exit(1);
}

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e9 + now.tv_nsec;
}

int main(int argc, char **argv) {
    if (argc < 5) return 2;
    uint32_t count = atoi(argv[2]), frames = atoi(argv[3]), x, y;
    AnimRig *rig;
    AnimGraph *graph;
    AnimCrowd *crowd;
    AnimLayout *layout;
    size_t row;
    check(argc > 5 ? anim_rig_load((const char *const *)&argv[5], 1, &rig) : anim_rig_create_mannequin(&rig));
    check(anim_graph_load(rig, argv[1], NULL, &graph));
    check(anim_graph_find(graph, ANIM_NAME_PARAMETER, "x", &x));
    check(anim_graph_find(graph, ANIM_NAME_PARAMETER, "y", &y));
    check(anim_crowd_create(graph, NULL, &crowd));
    check(anim_layout_create_model(rig, ANIM_MATRIX_3X4, &layout));
    check(anim_layout_get_size(layout, &row));

    AnimCharacter *characters = calloc(count, sizeof *characters);
    float *values = calloc(count, sizeof *values);
    void *matrices;
    if (!characters || !values || posix_memalign(&matrices, 64, count * row)) return 1;
    check(anim_crowd_spawn(crowd, characters, count));
    for (uint32_t i = 0; i < count; i++) {
        double time = i / 64.0;
        check(anim_crowd_seek(crowd, &characters[i], 1, &time, 0));
        check(anim_crowd_set_parameter(crowd, characters[i], y, (i % 31 + 1) / 64.0));
    }

    AnimOutput output = {ANIM_OUTPUT_MATRICES, layout, matrices, count * row, 0};
    double fastest = 1e18;
    unsigned long footsteps = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        for (uint32_t i = 0; i < count; i++) values[i] = ((i + frame) % 29 + 1) / 64.0f;
        AnimEvents events;
        double start = nanoseconds();
        check(anim_crowd_set_parameters(crowd, characters, count, x, values, 1, 0));
        check(anim_crowd_update(crowd, 1.0 / 60, &output, 1));
        check(anim_crowd_get_events(crowd, &events));
        double taken = nanoseconds() - start;
        if (taken < fastest) fastest = taken;
        footsteps += events.count;
    }

    FILE *file = fopen(argv[4], "wb");
    if (!file || fwrite(matrices, row, count, file) != count) return 1;
    fprintf(file, "%lu", footsteps);
    printf("%.0f\n", fastest / count);
    return fclose(file) != 0;
}
