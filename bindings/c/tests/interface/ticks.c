// What a frame tells the scripts, and what comes back. These are at 10 pixels to a meter, with y down.

#include "check.h"

static void every_part_of_an_intent_is_converted(void) {
    Scene scene;
    start_scene_in_pixels(&scene,
                          "return behavior { start = 'all', states = { none = function() end, all = function(me)\n"
                          "  me:push_toward(vec(3, 9), 2) me:impulse(vec(3, 4)) me:move(vec(5, 6)) me:face(vec(0, 1))\n"
                          "  me:teleport(vec(7, 8)) me:despawn()\n"
                          "  return 'none'\n"
                          "end } }");
    const LurcherIntent *intent = tick(&scene, NULL);
    CHECK(scene.decisions.intent_count == 1 && intent->id == ENEMY && !lurcher_find_intent(&scene.decisions, PLAYER));
    CHECK(intent->has_velocity && intent->has_facing && intent->has_aim && intent->has_teleport && intent->despawns);
    CHECK_VECTOR(intent->force, 0, -20);
    CHECK_VECTOR(intent->aim, 30, -90);
    CHECK_VECTOR(intent->impulse, 30, -40);
    CHECK_VECTOR(intent->velocity, 50, -60);
    CHECK_VECTOR(intent->facing, 0, -1);
    CHECK_VECTOR(intent->teleport, 70, -80);

    intent = tick(&scene, NULL);
    CHECK(!intent->has_velocity && !intent->has_facing && !intent->has_aim && !intent->has_teleport);
    CHECK(!intent->despawns && !intent->has_run && !intent->telegraph && intent->link == LURCHER_LINK_NONE);
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void a_walker_gets_its_buttons(void) {
    Scene scene;
    start_scene_in_pixels(&scene,
                          "return behavior { states = { go = function(me)\n"
                          "  me:dash(-1) me:run(-2) me:jump(1.5) me:climb(3) me:rise(4)\n"
                          "end } }");
    CHECK_OK(lurcher_load_level_text(scene.ai, "(view: Platformer, walls: [(min: (-9, -1), max: (9, 0))])"));
    LurcherBody *walker = &scene.bodies[1];
    CHECK_OK(lurcher_default_body(scene.ai, ENEMY, 30, 0, walker));
    walker->footing = LURCHER_FOOTING_GROUND;
    walker->movement.dash_speed = 200;
    walker->movement.dash_seconds = 0.2f;
    const LurcherIntent *intent = tick(&scene, NULL);
    CHECK(intent->has_run && intent->has_jump && intent->has_climb && intent->has_rise && intent->dash);
    CHECK_NEAR(intent->run, -20);
    CHECK_NEAR(intent->jump, 15);
    CHECK_NEAR(intent->climb, 30);
    CHECK_NEAR(intent->rise, 40);
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void a_telegraph_has_every_warning(void) {
    Scene scene;
    start_scene_in_pixels(&scene,
                          "return behavior { states = { warn = function(me)\n"
                          "  me:tint('#ff8001') me:flash() me:icon('!') me:meter(0.25)\n"
                          "  me:danger_circle(vec(1, 2), 3) me:look_for('player', 12, 90)\n"
                          "end } }");
    const LurcherTelegraph *shown = tick(&scene, NULL)->telegraph;
    CHECK(shown && shown->has_tint && memcmp(shown->tint, "\xff\x80\x01", 3) == 0);
    CHECK(shown->flash && shown->meter == 0.25f);
    CHECK_TEXT(shown->icon, "!");
    CHECK(shown->zone_count == 1 && shown->zones->kind == LURCHER_ZONE_ARC && shown->zones->degrees == 360);
    CHECK_VECTOR(shown->zones->center, 10, -20);
    CHECK_NEAR(shown->zones->radius, 30);
    CHECK(shown->cone_count == 1 && shown->cones->alertness == 0);
    CHECK_NEAR(shown->cones->degrees, 90);
    CHECK_NEAR(shown->cones->range, 120);
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void a_field_lasts_for_one_frame(void) {
    Scene scene;
    start_scene_in_pixels(&scene,
                          "return behavior { states = { heal = function(me) me:set('health', me.health + 1) end } }");
    LurcherField health = {ENEMY, name_of("health"), number_value(20)};
    scene.frame.fields = &health;
    scene.frame.field_count = 1;
    tick(&scene, NULL);
    const LurcherField *change = scene.decisions.field_changes;
    CHECK(scene.decisions.field_change_count == 1 && change->body == ENEMY && change->name == health.name);
    CHECK(change->value.number == 21);

    // A frame may point into the last decisions.
    scene.frame.fields = change;
    tick(&scene, NULL);
    CHECK(scene.decisions.field_changes->value.number == 22);
    scene.frame.field_count = 0;
    tick(&scene, NULL);
    CHECK(scene.decisions.field_changes->value.number == 3 + 1);
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void events_and_noises_reach_their_handlers(void) {
    Scene scene;
    start_scene_in_pixels(&scene,
                          "return behavior { states = { idle = function() end }, on = {\n"
                          "  shove = function(me, p, mem, it) me:push_toward(it.from or vec(9, 4), it.by) end,\n"
                          "  noise = function(me, p, mem, event) me:teleport(event.position) end,\n"
                          "} }");
    LurcherNamedValue by = {name_of("by"), number_value(50)};
    LurcherEvent shoves[] = {
        {ENEMY, name_of("shove"), .has_from = true, .from = PLAYER, .parts = &by, .part_count = 1},
        {.to = ENEMY, .name = name_of("shove")},
    };
    scene.frame.events = shoves;
    scene.frame.event_count = 2;
    // One shove is of 5 toward the player, and the other is of the default 1 to the right.
    CHECK_VECTOR(tick(&scene, NULL)->force, -30 + 10, 40);

    LurcherNoise noise = {.at = {30, 20}, .radius = 50};
    scene.frame.noises = &noise;
    scene.frame.noise_count = 1;
    CHECK(!tick(&scene, NULL)->has_teleport);
    noise.radius = 70;
    scene.frame.noise_count = 1;
    CHECK_VECTOR(tick(&scene, NULL)->teleport, 30, 20);
    noise.has_from = true;
    noise.from = ENEMY;
    scene.frame.noise_count = 1;
    CHECK(!tick(&scene, NULL)->has_teleport);
    CHECK_OK(lurcher_destroy(scene.ai));
}

static const char LEAPER[] =
    "return behavior { start = 'leap', memory = { status = '' },\n"
    "  states = { rest = function() end, leap = function(me, p, mem) mem.status = me:act('leap', vec(1, 2)) end },\n"
    "  on = { hit = function() return 'rest' end } }";

static void an_action_ends_as_reported(bool has_failed, const char *status) {
    Scene scene;
    start_scene_in_pixels(&scene, LEAPER);
    tick(&scene, NULL);
    const LurcherAction *action = scene.decisions.actions;
    CHECK(scene.decisions.action_count == 1 && action->id.body == ENEMY && !action->attack);
    CHECK(action->name == name_of("leap") && action->argument_count == 1);
    CHECK_VECTOR(action->arguments->vector, 10, -20);
    LurcherReport report = {action->id, has_failed};

    tick(&scene, NULL);
    CHECK(scene.decisions.action_count == 0);
    CHECK_TEXT(memory_of(scene.ai, ENEMY, "status").text, "running");
    scene.frame.reports = &report;
    scene.frame.report_count = 1;
    tick(&scene, NULL);
    CHECK_TEXT(memory_of(scene.ai, ENEMY, "status").text, status);
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void leaving_a_state_cancels_its_action(void) {
    Scene scene;
    start_scene_in_pixels(&scene, LEAPER);
    tick(&scene, NULL);
    uint32_t serial = scene.decisions.actions->id.serial;
    scene.frame.events = &(LurcherEvent){.to = ENEMY, .name = name_of("hit")};
    scene.frame.event_count = 1;
    tick(&scene, NULL);
    CHECK(scene.decisions.canceled_count == 1);
    CHECK(scene.decisions.canceled->body == ENEMY && scene.decisions.canceled->serial == serial);
    CHECK_OK(lurcher_destroy(scene.ai));
}

void test_ticks(void) {
    every_part_of_an_intent_is_converted();
    a_walker_gets_its_buttons();
    a_telegraph_has_every_warning();
    a_field_lasts_for_one_frame();
    events_and_noises_reach_their_handlers();
    an_action_ends_as_reported(false, "done");
    an_action_ends_as_reported(true, "failed");
    leaving_a_state_cancels_its_action();
}
