// The runtime's own threads, and the game's.

#include <pthread.h>

#include "check.h"

// Threads take enemies in batches of 256, so this makes three.
enum { CROWD = 520 };

static uint64_t play_crowd(uint32_t threads, LurcherVec2 forces[CROWD]) {
    LurcherConfig config = LURCHER_CONFIG_INIT;
    config.threads = threads;
    LurcherRuntime ai;
    CHECK_OK(lurcher_create(&config, &ai));
    load_subject(ai,
                 "return behavior { memory = { sum = 0 }, states = { roll = function(me, p, mem)\n"
                 "  mem.sum += math.random()\n"
                 "  me:push(vec(me.position.x, mem.sum))\n"
                 "end } }");
    static LurcherBody bodies[CROWD];
    for (int id = 0; id < CROWD; id++) {
        CHECK_OK(lurcher_default_body(ai, id, id, 0, &bodies[id]));
        CHECK_OK(lurcher_attach(ai, id, "subject"));
    }
    LurcherFrame frame = {.struct_size = sizeof frame, .dt = 0.25f, .bodies = bodies, .body_count = CROWD};
    LurcherDecisions decisions;
    for (int i = 0; i < 3; i++) CHECK_OK(lurcher_tick(ai, &frame, NULL, &decisions));
    CHECK(decisions.intent_count == CROWD);
    for (int id = 0; id < CROWD; id++) {
        forces[id] = decisions.intents[id].force;
        CHECK(forces[id].x == id);
    }
    uint64_t hash = hash_of(ai);
    CHECK_OK(lurcher_destroy(ai));
    return hash;
}

static void two_threads_decide_as_one_does(void) {
    LurcherVec2 on_one[CROWD], on_two[CROWD];
    CHECK(play_crowd(1, on_one) == play_crowd(2, on_two));
    CHECK(memcmp(on_one, on_two, sizeof on_one) == 0);
}

static void run_on_another_thread(void *(*function)(void *), Scene *scene) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, function, scene) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
}

static void *find_it_busy(void *scene) {
    CHECK_TEXT(lurcher_last_error(), "");
    CHECK_FAILS(lurcher_restart(((Scene *)scene)->ai, ENEMY), LURCHER_BUSY, "one thread");
    CHECK_FAILS(lurcher_destroy(((Scene *)scene)->ai), LURCHER_BUSY, "one thread");
    return NULL;
}

// The callback holds the tick open, so the two threads are sure to overlap.
static const char *let_another_thread_try(void *scene, const LurcherCall *call, LurcherValue *result) {
    (void)call;
    run_on_another_thread(find_it_busy, scene);
    result->number = 11;
    return NULL;
}

static void *find_it_free(void *scene) {
    CHECK(tick(scene, NULL)->force.x == 7);
    CHECK_OK(lurcher_destroy(((Scene *)scene)->ai));
    return NULL;
}

static void threads_take_turns_and_have_their_own_errors(void) {
    Scene scene;
    start_scene(&scene, "return behavior { states = { ask = function(me) me:push(vec(me:ask(0), 0)) end } }");
    CHECK_FAILS(lurcher_attach(scene.ai, 5, "ghost"), LURCHER_UNKNOWN_NAME, "ghost");
    CHECK(tick(&scene, &(LurcherGame){.user = &scene, .call = let_another_thread_try})->force.x == 11);
    CHECK(strstr(lurcher_last_error(), "ghost") != NULL);
    run_on_another_thread(find_it_free, &scene);
    CHECK_FAILS(lurcher_destroy(scene.ai), LURCHER_STALE_HANDLE, "destroyed");
}

void test_threads(void) {
    two_threads_decide_as_one_does();
    threads_take_turns_and_have_their_own_errors();
}
