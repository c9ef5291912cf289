// Snapshots, saved minds and recordings.

#include <stdlib.h>

#include "check.h"

static const char ROLLER[] =
    "return behavior { memory = { rolls = 0 }, states = { roll = function(me, p, mem)\n"
    "  mem.rolls += 1\n"
    "  me:push(vec(math.random(), 0))\n"
    "end } }";

static void a_snapshot_plays_on_as_the_original_did(void) {
    Scene scene, other;
    start_scene(&scene, ROLLER);
    start_scene(&other, ROLLER);
    CHECK_OK(lurcher_set_wall(scene.ai, 9, 10, 10, 11, 11));
    tick(&scene, NULL);
    uint64_t saved_hash = hash_of(scene.ai);
    const uint8_t *bytes;
    size_t length;
    CHECK_OK(lurcher_snapshot(scene.ai, &bytes, &length));
    float next_roll = tick(&scene, NULL)->force.x;
    CHECK(hash_of(scene.ai) != saved_hash && hash_of(other.ai) != saved_hash);

    CHECK_OK(lurcher_restore(other.ai, bytes, length));
    CHECK(hash_of(other.ai) == saved_hash && tick(&other, NULL)->force.x == next_roll);
    LurcherLevel level;
    CHECK_OK(lurcher_get_level(other.ai, &level));
    CHECK(level.wall_count == 1 && level.walls->id == 9);
    CHECK_OK(lurcher_destroy(scene.ai));
    CHECK_OK(lurcher_destroy(other.ai));
}

static void a_saved_mind_moves_to_another_body(void) {
    Scene scene;
    start_scene(&scene, ROLLER);
    tick(&scene, NULL);
    tick(&scene, NULL);
    const uint8_t *bytes;
    size_t length;
    CHECK_FAILS(lurcher_save_mind(scene.ai, PLAYER, &bytes, &length), LURCHER_NOT_ATTACHED, "1");
    CHECK_OK(lurcher_save_mind(scene.ai, ENEMY, &bytes, &length));
    tick(&scene, NULL);
    CHECK_OK(lurcher_restore_mind(scene.ai, 40, bytes, length));
    CHECK(memory_of(scene.ai, 40, "rolls").number == 2 && memory_of(scene.ai, ENEMY, "rolls").number == 3);

    CHECK_FAILS(lurcher_restore_mind(scene.ai, 41, bytes, length - 1), LURCHER_REFUSED, "cut short");
    CHECK_FAILS(lurcher_restore(scene.ai, bytes, length), LURCHER_REFUSED, "snapshot");
    CHECK_FAILS(lurcher_inspect(scene.ai, 41, NULL), LURCHER_NOT_ATTACHED, "41");
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void damaged_bytes_change_nothing(void) {
    Scene scene;
    start_scene(&scene, ROLLER);
    tick(&scene, NULL);
    const uint8_t *bytes;
    size_t length;
    CHECK_OK(lurcher_snapshot(scene.ai, &bytes, &length));
    tick(&scene, NULL);
    uint64_t hash = hash_of(scene.ai);

    uint8_t *damaged = malloc(length);
    CHECK(damaged != NULL);
    for (size_t place = 0; place < length; place += 7) {
        memcpy(damaged, bytes, length);
        damaged[place] ^= 0x10;
        CHECK_FAILS(lurcher_restore(scene.ai, damaged, length), LURCHER_REFUSED, "snapshot");
        CHECK_FAILS(lurcher_restore(scene.ai, bytes, place), LURCHER_REFUSED, "snapshot");
    }
    free(damaged);
    CHECK(hash_of(scene.ai) == hash);
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void record(Scene *scene, const char *path, int tick_count) {
    CHECK_OK(lurcher_start_recording(scene->ai, temporary_path(path)));
    for (int i = 0; i < tick_count; i++) tick(scene, NULL);
    CHECK_OK(lurcher_stop_recording(scene->ai));
}

static void a_recording_grows_with_its_ticks(void) {
    Scene scene;
    start_scene(&scene, ROLLER);
    record(&scene, "short.rec", 1);
    long short_size = file_size("short.rec");
    record(&scene, "long.rec", 41);
    CHECK(short_size > 0 && file_size("short.rec") == short_size && file_size("long.rec") > short_size + 40);

    // On Windows, C cannot open a path in UTF-8, so this file is only counted.
    make_folder("recordings");
    record(&scene, "recordings/l\xC3\xB6ve.rec", 1);
    CHECK(count_files("recordings") == 1);
    CHECK_FAILS(lurcher_start_recording(scene.ai, temporary_path("none/play.rec")), LURCHER_BAD_FILE, "play.rec");
    CHECK_OK(lurcher_destroy(scene.ai));
}

void test_saving(void) {
    a_snapshot_plays_on_as_the_original_did();
    a_saved_mind_moves_to_another_body();
    damaged_bytes_change_nothing();
    a_recording_grows_with_its_ticks();
}
