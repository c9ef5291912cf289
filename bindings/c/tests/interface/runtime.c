// Making a runtime, its settings, names, and listening.

#include <stdio.h>

#include "check.h"

static void there_is_a_version_and_no_error_at_first(void) {
    unsigned major, minor, patch;
    CHECK(sscanf(lurcher_version(), "%u.%u.%u", &major, &minor, &patch) == 3);
    CHECK_TEXT(lurcher_last_error(), "");
}

static void a_name_stands_for_its_text(void) {
    LurcherName wolf = name_of("wolf");
    CHECK(wolf != 0 && wolf == name_of("wolf") && wolf != name_of("Wolf"));
    CHECK_TEXT(lurcher_name_text(wolf), "wolf");
    CHECK_NAME(name_of("l\xC3\xB6ve"), "l\xC3\xB6ve");
    CHECK_TEXT(lurcher_name_text(0), "");
    CHECK_TEXT(lurcher_name_text(UINT32_MAX), "");
}

static float first_roll(Scene *scene) {
    CHECK_OK(lurcher_restart(scene->ai, ENEMY));
    return tick(scene, NULL)->force.x;
}

static void the_seed_decides_the_random_numbers(void) {
    const char *script = "return behavior { states = { roll = function(me) me:push(vec(math.random(), 0)) end } }";
    Scene scene;
    start_scene(&scene, script);
    float with_seed_0 = first_roll(&scene);
    CHECK_OK(lurcher_set_seed(scene.ai, 7));
    float with_seed_7 = first_roll(&scene);
    CHECK(with_seed_7 != with_seed_0);
    CHECK_OK(lurcher_destroy(scene.ai));

    LurcherConfig config = LURCHER_CONFIG_INIT;
    config.seed = 7;
    CHECK_OK(lurcher_create(&config, &scene.ai));
    load_subject(scene.ai, script);
    CHECK_OK(lurcher_attach(scene.ai, ENEMY, "subject"));
    CHECK(tick(&scene, NULL)->force.x == with_seed_7);
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void the_limits_of_the_config_apply(void) {
    const char *script = "return behavior { states = { spin = function() while true do end end } }";
    Scene scene;
    start_scene(&scene, script);
    CHECK_OK(lurcher_destroy(scene.ai));

    LurcherConfig config = LURCHER_CONFIG_INIT;
    config.limits.bodies = 2;
    config.limits.call_steps = 900;
    CHECK_OK(lurcher_create(&config, &scene.ai));
    load_subject(scene.ai, script);
    CHECK_OK(lurcher_attach(scene.ai, ENEMY, "subject"));
    tick_to_fault(&scene, NULL, "900 steps");
    scene.frame.body_count = 3;
    CHECK_FAILS(lurcher_tick(scene.ai, &scene.frame, NULL, &scene.decisions), LURCHER_REFUSED, "limit of 2");
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void a_game_is_listed_for_as_long_as_it_listens(void) {
    LurcherRuntime ai = new_runtime(1, false);
    CHECK_OK(lurcher_listen(ai, "interface test"));
    CHECK(count_files("games") == 1);
    LurcherBool should_pause = true;
    CHECK_OK(lurcher_should_pause(ai, &should_pause));
    CHECK(!should_pause);
    CHECK_OK(lurcher_stop_listening(ai));
    CHECK(count_files("games") == 0);

    CHECK_OK(lurcher_listen(ai, "interface test"));
    CHECK(count_files("games") == 1);
    CHECK_OK(lurcher_destroy(ai));
    CHECK(count_files("games") == 0);
}

void test_runtime(void) {
    there_is_a_version_and_no_error_at_first();
    a_name_stands_for_its_text();
    the_seed_decides_the_random_numbers();
    the_limits_of_the_config_apply();
    a_game_is_listed_for_as_long_as_it_listens();
}
