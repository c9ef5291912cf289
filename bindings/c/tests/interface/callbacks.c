// The game's functions and rays, and calls from inside them.

#include "check.h"

static const char ASKER[] =
    "return behavior { memory = { answer = false }, states = { ask = function(me, p, mem)\n"
    "  mem.answer = me:nearest('player'):ask('why')\n"
    "end } }";

static const char *answer_with_user(void *user, const LurcherCall *call, LurcherValue *result) {
    CHECK(call->name == name_of("ask") && call->caller == ENEMY && call->body == PLAYER && call->argument_count == 1);
    CHECK_TEXT(call->arguments->text, "why");
    CHECK(result->kind == LURCHER_VALUE_NUMBER && result->number == 7);
    *result = *(LurcherValue *)user;
    return NULL;
}

static const char *refuse(void *user, const LurcherCall *call, LurcherValue *result) {
    (void)user, (void)call, (void)result;
    return "the oracle is out";
}

static void a_function_gives_the_games_answer(void) {
    Scene scene;
    start_scene(&scene, ASKER);
    LurcherValue answer = text_value("because");
    LurcherGame game = {.user = &answer, .call = answer_with_user};
    tick(&scene, &game);
    CHECK_TEXT(memory_of(scene.ai, ENEMY, "answer").text, "because");
    tick(&scene, &(LurcherGame){0});
    CHECK(memory_of(scene.ai, ENEMY, "answer").number == 7);

    CHECK(tick_to_fault(&scene, &(LurcherGame){.call = refuse}, "the oracle is out")->line == 2);
    CHECK_OK(lurcher_restart(scene.ai, ENEMY));
    answer.kind = 99;
    tick_to_fault(&scene, &game, "LURCHER_VALUE_");
    CHECK_OK(lurcher_destroy(scene.ai));
}

// An obstacle along the line on which x is `*user`.
static LurcherBool hit_fence(void *user, const LurcherVec2 *from, const LurcherVec2 *to, LurcherVec2 *hit) {
    CHECK_VECTOR(*from, 30, -40);
    CHECK_VECTOR(*to, 130, -40);
    *hit = (LurcherVec2){*(float *)user, from->y};
    return !(hit->x > to->x);
}

static void a_ray_stops_at_the_games_obstacle(void) {
    Scene scene;
    start_scene_in_pixels(&scene,
                          "return behavior { memory = { hit = false }, states = { look = function(me, p, mem)\n"
                          "  mem.hit = me:raycast(vec(1, 0), 10)\n"
                          "end } }");
    float fence = 80;
    LurcherGame game = {.user = &fence, .ray = hit_fence};
    tick(&scene, &game);
    CHECK_VECTOR(memory_of(scene.ai, ENEMY, "hit").vector, 8, 4);
    fence = 200;
    tick(&scene, &game);
    CHECK(memory_of(scene.ai, ENEMY, "hit").kind == LURCHER_VALUE_NIL);
    fence = NAN;
    CHECK(tick_to_fault(&scene, &game, "ray")->line == 2);
    CHECK_OK(lurcher_destroy(scene.ai));
}

static const char *call_back_in(void *user, const LurcherCall *call, LurcherValue *result) {
    Scene *scene = user;
    LurcherDecisions decisions;
    CHECK_FAILS(lurcher_tick(scene->ai, &scene->frame, NULL, &decisions), LURCHER_BUSY, "callback");
    CHECK_FAILS(lurcher_detach(scene->ai, call->caller), LURCHER_BUSY, "callback");
    CHECK_FAILS(lurcher_destroy(scene->ai), LURCHER_BUSY, "callback");

    // Another runtime is free.
    Scene other;
    start_scene(&other, "return behavior { states = { push = function(me) me:push(vec(5, 0)) end } }");
    result->number = tick(&other, NULL)->force.x;
    CHECK_OK(lurcher_destroy(other.ai));
    return NULL;
}

static void a_callback_cannot_use_its_own_runtime(void) {
    Scene scene;
    start_scene(&scene, ASKER);
    tick(&scene, &(LurcherGame){.user = &scene, .call = call_back_in});
    CHECK(memory_of(scene.ai, ENEMY, "answer").number == 5);
    CHECK_OK(lurcher_destroy(scene.ai));
}

void test_callbacks(void) {
    a_function_gives_the_games_answer();
    a_ray_stops_at_the_games_obstacle();
    a_callback_cannot_use_its_own_runtime();
}
