// Times a tick of many hunters through the C interface.
//
// Usage: bench SCRIPTS_FOLDER COUNT TICKS
//
// It runs TICKS ticks to warm up, and times TICKS more. It prints the median nanoseconds of a timed tick, and the sum
// of every intent's force.x, by which to tell that another language has done the same work.

#define _POSIX_C_SOURCE 200809L

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "lurcher.h"

#define DT (1.0f / 60.0f)

static void fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static void check(LurcherStatus status) {
    if (status != LURCHER_OK) fail(lurcher_last_error());
}

static int read_count(const char *text) {
    char *end;
    long count = strtol(text, &end, 10);
    if (*end != '\0' || count < 1 || count > 1000000) fail("COUNT and TICKS are whole numbers from 1 to 1000000");
    return (int)count;
}

static int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static int compare_times(const void *first, const void *second) {
    int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

static void add_bodies(LurcherRuntime ai, LurcherBody *bodies, int enemy_count) {
    check(lurcher_default_body(ai, 0, 0, 0, &bodies[0]));
    check(lurcher_add_tag(&bodies[0], "player"));
    bodies[0].stick = (LurcherVec2){1, 0};
    for (int id = 1; id <= enemy_count; id++) {
        check(lurcher_default_body(ai, id, 5 + (id % 40) * 1.5f, 5 + (id / 40) * 1.5f, &bodies[id]));
        check(lurcher_attach(ai, id, "hunter"));
    }
}

static void move_bodies(LurcherBody *bodies, size_t count, int tick) {
    LurcherVec2 velocity = tick / 60 % 2 == 0 ? (LurcherVec2){1, 0.5f} : (LurcherVec2){-1, -0.5f};
    for (size_t i = 0; i < count; i++) {
        bodies[i].velocity = velocity;
        bodies[i].position.x += velocity.x * DT;
        bodies[i].position.y += velocity.y * DT;
    }
}

int main(int argc, char **argv) {
    if (argc != 4) fail("usage: bench SCRIPTS_FOLDER COUNT TICKS");
    int enemy_count = read_count(argv[2]), tick_count = read_count(argv[3]);
    LurcherBody *bodies = calloc(enemy_count + 1, sizeof *bodies);
    int64_t *times = calloc(tick_count, sizeof *times);
    if (!bodies || !times) fail("out of memory");

    LurcherConfig config = LURCHER_CONFIG_INIT;
    LurcherRuntime ai;
    check(lurcher_create(&config, &ai));
    check(lurcher_load(ai, argv[1]));
    add_bodies(ai, bodies, enemy_count);

    LurcherFrame frame = {.struct_size = sizeof frame, .dt = DT, .bodies = bodies, .body_count = enemy_count + 1};
    double sum = 0;
    for (int tick = 0; tick < 2 * tick_count; tick++) {
        move_bodies(bodies, frame.body_count, tick);
        int64_t start = nanoseconds();
        LurcherDecisions decisions;
        check(lurcher_tick(ai, &frame, NULL, &decisions));
        for (size_t i = 0; i < decisions.intent_count; i++) sum += decisions.intents[i].force.x;
        if (tick >= tick_count) times[tick - tick_count] = nanoseconds() - start;
    }

    qsort(times, tick_count, sizeof *times, compare_times);
    printf("%" PRId64 " %.3f\n", times[tick_count / 2], sum);
    check(lurcher_destroy(ai));
    free(times);
    free(bodies);
    return EXIT_SUCCESS;
}
