// Loading scripts, hot reload, and diagnostics.

#include "check.h"

#define PUSHER(force) "return behavior { states = { push = function(me) me:push(vec(" force ", 0)) end } }"
#define BROKEN "local x = 1\nreturn behavior {{"

static void the_shipped_hunter_chases(void) {
    Scene scene;
    start_scene(&scene, PUSHER("1"));
    CHECK_FAILS(lurcher_load(scene.ai, "scripts"), LURCHER_BROKEN_SCRIPTS, "this script is gone");
    CHECK_OK(lurcher_attach(scene.ai, ENEMY, "hunter"));
    // It pushes with 14 newtons, from (3, 4) toward the origin.
    CHECK_VECTOR(tick(&scene, NULL)->force, -14 * 0.6, -14 * 0.8);
    CHECK_FAILS(lurcher_attach(scene.ai, ENEMY, "huntr"), LURCHER_UNKNOWN_NAME, "hunter");
    CHECK_FAILS(lurcher_load(scene.ai, temporary_path("n\xC3\xB6ne")), LURCHER_BAD_FILE, "n\xC3\xB6ne");
    CHECK_FAILS(lurcher_watch(scene.ai, temporary_path("nowhere")), LURCHER_BAD_FILE, "nowhere");
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void texts_have_modules_and_lengths(void) {
    Scene scene;
    start_scene(&scene, PUSHER("1"));
    LurcherScript scripts[] = {
        {"subject.lua", "local force = require('lib/force')\n" PUSHER("force"), 0},
        {"lib/force.lua", "return 25 and then what is not read", strlen("return 25")},
    };
    CHECK_OK(lurcher_load_texts(scene.ai, scripts, COUNT(scripts), NULL, NULL));
    CHECK_VECTOR(tick(&scene, NULL)->force, 25, 0);

    scripts[0].text = BROKEN;
    CHECK_FAILS(lurcher_load_texts(scene.ai, scripts, 2, NULL, NULL), LURCHER_BROKEN_SCRIPTS, "subject.lua:2");
    CHECK_FAILS(lurcher_load_texts(scene.ai, scripts, 2, "(feilds: [])", NULL), LURCHER_BAD_FILE, "feilds");
    CHECK_FAILS(lurcher_load_texts(scene.ai, scripts, 2, NULL, "(atacks: [])"), LURCHER_BAD_FILE, "atacks");
    CHECK_VECTOR(tick(&scene, NULL)->force, 25, 0);
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void wait_a_little(int *tries) {
    CHECK(++*tries < 1000);
    sleep_millis(20);
}

// Waits with no tick, as a game that is paused does.
static const LurcherDiagnostic *wait_for_error_on_line(LurcherRuntime ai, uint32_t line) {
    for (int tries = 0;; wait_a_little(&tries)) {
        LurcherBool should_pause;
        const LurcherDiagnostic *diagnostics;
        size_t count;
        CHECK_OK(lurcher_should_pause(ai, &should_pause));
        CHECK_OK(lurcher_take_diagnostics(ai, &diagnostics, &count));
        for (size_t i = 0; i < count; i++) {
            const LurcherDiagnostic *found = &diagnostics[i];
            if (found->severity == LURCHER_SEVERITY_ERROR && found->line == line) return found;
        }
    }
}

static void a_save_reloads_and_a_broken_save_keeps_the_old_code(void) {
    make_folder("scripts");
    write_file("scripts/subject.lua", PUSHER("2"));
    Scene scene;
    start_scene(&scene, PUSHER("1"));
    CHECK_OK(lurcher_watch(scene.ai, temporary_path("scripts")));
    CHECK_VECTOR(tick(&scene, NULL)->force, 2, 0);

    write_file("scripts/subject.lua", PUSHER("3"));
    int tries = 0;
    while (tick(&scene, NULL)->force.x == 2) wait_a_little(&tries);
    CHECK_VECTOR(tick(&scene, NULL)->force, 3, 0);

    write_file("scripts/subject.lua", BROKEN);
    const LurcherDiagnostic *error = wait_for_error_on_line(scene.ai, 2);
    CHECK(strstr(error->file, "subject.lua") && !error->has_enemy);
    CHECK_VECTOR(tick(&scene, NULL)->force, 3, 0);
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void a_fault_parks_its_enemy_and_says_where(void) {
    Scene scene;
    start_scene(&scene,
                "return behavior { params = { force = 1 }, states = { push = function(me, p)\n"
                "  me:push(vec(p.forse, 0))\n"
                "end } }");
    const LurcherDiagnostic *fault = tick_to_fault(&scene, NULL, "forse");
    CHECK(fault->line == 2 && fault->column == 17 && fault->has_enemy && fault->enemy == ENEMY);
    CHECK(strstr(fault->file, "subject.lua") && strstr(fault->help, "`force`"));
    CHECK(strstr(fault->text, "me:push(vec(p.forse, 0))") != NULL);
    LurcherMind mind;
    CHECK_OK(lurcher_inspect(scene.ai, ENEMY, &mind));
    CHECK(mind.is_parked);
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void prints_and_notes_are_given_once(void) {
    Scene scene;
    start_scene(&scene, "return behavior { states = { talk = function(me) print('hello', 2) end } }");
    const LurcherDiagnostic *found;
    size_t count;
    tick(&scene, NULL);
    CHECK_OK(lurcher_take_diagnostics(scene.ai, &found, &count));
    CHECK(count == 1 && found->severity == LURCHER_SEVERITY_PRINT && strstr(found->message, "hello") && !found->help);
    CHECK_OK(lurcher_take_diagnostics(scene.ai, &found, &count));
    CHECK(count == 0);

    load_subject(scene.ai, "return behavior { states = { talk = function(me) me:jump() end } }");
    tick(&scene, NULL);
    CHECK_OK(lurcher_take_diagnostics(scene.ai, &found, &count));
    CHECK(count == 1 && found->severity == LURCHER_SEVERITY_NOTE && strstr(found->message, "jump"));
    CHECK_OK(lurcher_destroy(scene.ai));
}

void test_scripts(void) {
    the_shipped_hunter_chases();
    texts_have_modules_and_lengths();
    a_save_reloads_and_a_broken_save_keeps_the_old_code();
    a_fault_parks_its_enemy_and_says_where();
    prints_and_notes_are_given_once();
}
