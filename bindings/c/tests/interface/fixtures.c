// The scene that most tests start from.

#include <stdio.h>

#include "check.h"

static const char VOCABULARY[] =
    "(fields: [(name: \"health\", kind: Number, default: 3, settable: true)],"
    " events: [(name: \"shove\", data: [(name: \"by\", kind: Meters, default: 1)])],"
    " actions: [(name: \"leap\", takes: [Point], seconds: 1)],"
    " functions: [(name: \"ask\", takes: [Any], gives: Any, default: 7)])";

static const char ATTACKS[] =
    "(attacks: ["
    "  (name: \"stab\", startup: 0.5, active: 0.25, recovery: 1, damage: 2, knockback: 6, impulse: 3, lunge: 4,"
    "   hits: Everyone, shape: Box(offset: (2, 0), size: (2, 1))),"
    "  (name: \"volley\", gun: (projectile: \"dart\", speed: 9, count: 3, spread: 180, reload: 2, noise: 5))],"
    " projectiles: [(name: \"dart\", radius: 0.5, damage: 4, knockback: 1, impulse: 2, lifetime: 3, gravity: 10,"
    "   bounces: 5, pierces: 6, through_walls: true, hits: FoesAndPlayers, script: \"subject\")])";

LurcherRuntime new_runtime(float units_per_meter, bool y_down) {
    LurcherConfig config = LURCHER_CONFIG_INIT;
    config.units_per_meter = units_per_meter;
    config.y_down = y_down;
    LurcherRuntime ai;
    CHECK_OK(lurcher_create(&config, &ai));
    return ai;
}

LurcherName name_of(const char *text) {
    LurcherName name;
    CHECK_OK(lurcher_intern(text, &name));
    return name;
}

void load_subject(LurcherRuntime ai, const char *script) {
    CHECK_OK(lurcher_load_texts(ai, &(LurcherScript){"subject.lua", script, 0}, 1, VOCABULARY, ATTACKS));
}

static void fill_scene(Scene *scene, LurcherRuntime ai, const char *script, LurcherVec2 enemy_at) {
    *scene = (Scene){.ai = ai};
    load_subject(ai, script);
    CHECK_OK(lurcher_default_body(ai, PLAYER, 0, 0, &scene->bodies[0]));
    CHECK_OK(lurcher_add_tag(&scene->bodies[0], "player"));
    CHECK_OK(lurcher_default_body(ai, ENEMY, enemy_at.x, enemy_at.y, &scene->bodies[1]));
    CHECK_OK(lurcher_add_tag(&scene->bodies[1], "enemy"));
    CHECK_OK(lurcher_attach(ai, ENEMY, "subject"));
    scene->frame =
        (LurcherFrame){.struct_size = sizeof(LurcherFrame), .dt = 0.25f, .bodies = scene->bodies, .body_count = 2};
}

void start_scene(Scene *scene, const char *script) {
    fill_scene(scene, new_runtime(1, false), script, (LurcherVec2){3, 4});
}

void start_scene_in_pixels(Scene *scene, const char *script) {
    fill_scene(scene, new_runtime(10, true), script, (LurcherVec2){30, -40});
}

const LurcherIntent *tick(Scene *scene, const LurcherGame *game) {
    CHECK_OK(lurcher_tick(scene->ai, &scene->frame, game, &scene->decisions));
    scene->frame.event_count = scene->frame.noise_count = scene->frame.report_count = 0;
    const LurcherIntent *intent = lurcher_find_intent(&scene->decisions, ENEMY);
    if (!intent) {
        const LurcherDiagnostic *diagnostics;
        size_t count;
        CHECK_OK(lurcher_take_diagnostics(scene->ai, &diagnostics, &count));
        for (size_t i = 0; i < count; i++) fprintf(stderr, "%s\n", diagnostics[i].text);
    }
    CHECK(intent != NULL);
    return intent;
}

const LurcherDiagnostic *tick_to_fault(Scene *scene, const LurcherGame *game, const char *part) {
    CHECK_OK(lurcher_tick(scene->ai, &scene->frame, game, &scene->decisions));
    CHECK(lurcher_find_intent(&scene->decisions, ENEMY) == NULL);
    const LurcherDiagnostic *fault;
    size_t count;
    CHECK_OK(lurcher_take_diagnostics(scene->ai, &fault, &count));
    CHECK(count == 1 && fault->severity == LURCHER_SEVERITY_ERROR);
    if (!strstr(fault->message, part)) CHECK_TEXT(fault->message, part);
    return fault;
}

LurcherValue number_value(double number) { return (LurcherValue){.kind = LURCHER_VALUE_NUMBER, .number = number}; }
LurcherValue text_value(const char *text) { return (LurcherValue){.kind = LURCHER_VALUE_TEXT, .text = text}; }

LurcherValue memory_of(LurcherRuntime ai, uint64_t id, const char *slot) {
    LurcherValue value;
    CHECK_OK(lurcher_get_memory(ai, id, slot, &value));
    return value;
}

uint64_t hash_of(LurcherRuntime ai) {
    uint64_t hash;
    CHECK_OK(lurcher_hash(ai, &hash));
    return hash;
}
