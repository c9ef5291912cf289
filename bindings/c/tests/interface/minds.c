// Bodies, and reading and changing one enemy between ticks.

#include "check.h"

static const char COUNTER[] =
    "local counter = behavior { start = 'wake', memory = { thoughts = 0, owner = false },\n"
    "  params = { force = slider(14, 0, 100), angry = false, mood = choice('calm', { 'calm', 'wild' }) } }\n"
    "function counter.states.wake() return 'count' end\n"
    "function counter.states.count(me, p, mem)\n"
    "  mem.thoughts += 1\n"
    "  mem.owner = me.owner\n"
    "  me:push(vec(p.force, if p.angry and p.mood == 'wild' then 1 else 0))\n"
    "  if p.force == 0 then me:sleep() end\n"
    "end\n"
    "function counter.on.hit() end\n"
    "return counter";

static void a_body_is_in_the_games_units(void) {
    LurcherRuntime ai = new_runtime(10, true);
    LurcherBody body;
    CHECK_OK(lurcher_default_body(ai, UINT64_MAX, 5, 6, &body));
    CHECK(body.struct_size == sizeof body && body.id == UINT64_MAX && body.mass == 1 && body.tags[0] == 0);
    CHECK_VECTOR(body.position, 5, 6);
    CHECK_VECTOR(body.size, 10, 10);
    CHECK_NEAR(body.speed, 60);
    CHECK_OK(lurcher_add_tag(&body, "boss"));
    CHECK_OK(lurcher_add_tag(&body, "boss"));
    CHECK(body.tags[0] == name_of("boss") && body.tags[1] == 0);

    load_subject(ai,
                 "return behavior { states = { idle = function() end },\n"
                 "  body = { radius = 2, mass = 9, tags = { 'big' }, health = 40, movement = { air_jumps = 2 } } }");
    LurcherDeclaredBody declared;
    CHECK_OK(lurcher_body_for(ai, "subject", 8, 1, 2, &declared));
    CHECK(declared.has_body && declared.body.id == 8 && declared.body.mass == 9);
    CHECK(declared.body.tags[0] == name_of("big") && declared.body.movement.air_jumps == 2);
    CHECK_VECTOR(declared.body.position, 1, 2);
    CHECK_VECTOR(declared.body.size, 40, 40);
    CHECK(declared.field_count == 1 && declared.fields->body == 8 && declared.fields->value.number == 40);
    CHECK_NAME(declared.fields->name, "health");

    load_subject(ai, "return behavior { body = false, states = { direct = function() end } }");
    CHECK_OK(lurcher_body_for(ai, "subject", 8, 1, 2, &declared));
    CHECK(!declared.has_body);
    CHECK_FAILS(lurcher_body_for(ai, "ghost", 8, 1, 2, &declared), LURCHER_UNKNOWN_NAME, "ghost");
    CHECK_OK(lurcher_destroy(ai));
}

static void a_mind_is_inspected_restarted_and_detached(void) {
    Scene scene;
    start_scene(&scene, COUNTER);
    for (int i = 0; i < 4; i++) tick(&scene, NULL);
    LurcherMind mind;
    CHECK_OK(lurcher_inspect(scene.ai, ENEMY, &mind));
    CHECK_NAME(mind.behavior, "subject");
    CHECK_NAME(mind.state, "count");
    CHECK(mind.time == 0.75 && mind.state_time == 0.5 && !mind.is_parked && !mind.is_asleep);

    LurcherBool hears_hit, hears_touch;
    CHECK_OK(lurcher_hears(scene.ai, ENEMY, "hit", &hears_hit));
    CHECK_OK(lurcher_hears(scene.ai, ENEMY, "touch", &hears_touch));
    CHECK(hears_hit && !hears_touch);

    CHECK_OK(lurcher_restart(scene.ai, ENEMY));
    CHECK_OK(lurcher_inspect(scene.ai, ENEMY, &mind));
    CHECK_NAME(mind.state, "wake");
    CHECK(memory_of(scene.ai, ENEMY, "thoughts").number == 0);

    CHECK_OK(lurcher_inspect(scene.ai, ENEMY, NULL));
    CHECK_OK(lurcher_detach(scene.ai, ENEMY));
    CHECK_FAILS(lurcher_inspect(scene.ai, ENEMY, NULL), LURCHER_NOT_ATTACHED, "2");
    CHECK_FAILS(lurcher_restart(scene.ai, ENEMY), LURCHER_NOT_ATTACHED, "2");
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void params_are_set_and_reset(void) {
    Scene scene;
    start_scene(&scene, COUNTER);
    tick(&scene, NULL);
    LurcherValue force = number_value(22), mood = text_value("wild"), found;
    CHECK_OK(lurcher_set_param(scene.ai, ENEMY, "force", &force));
    CHECK_OK(lurcher_set_param(scene.ai, ENEMY, "mood", &mood));
    CHECK_OK(lurcher_set_param(scene.ai, ENEMY, "angry", &(LurcherValue){.kind = LURCHER_VALUE_BOOL, .flag = 2}));
    CHECK_VECTOR(tick(&scene, NULL)->force, 22, 1);
    CHECK_OK(lurcher_get_param(scene.ai, ENEMY, "mood", &found));
    CHECK_TEXT(found.text, "wild");

    CHECK_OK(lurcher_set_param(scene.ai, ENEMY, "force", NULL));
    CHECK_OK(lurcher_get_param(scene.ai, ENEMY, "force", &found));
    CHECK(found.kind == LURCHER_VALUE_NUMBER && found.number == 14);
    CHECK_FAILS(lurcher_set_param(scene.ai, ENEMY, "force", &mood), LURCHER_REFUSED, "force");
    CHECK_FAILS(lurcher_get_param(scene.ai, ENEMY, "forse", &found), LURCHER_UNKNOWN_NAME, "`force`");

    force.number = 0;
    CHECK_OK(lurcher_set_param(scene.ai, ENEMY, "force", &force));
    tick(&scene, NULL);
    LurcherMind mind;
    CHECK_OK(lurcher_inspect(scene.ai, ENEMY, &mind));
    CHECK(mind.is_asleep);
    CHECK_OK(lurcher_destroy(scene.ai));
}

static double thoughts_in_two_seconds(Scene *scene) {
    double before = memory_of(scene->ai, ENEMY, "thoughts").number;
    for (int i = 0; i < 8; i++) tick(scene, NULL);
    return memory_of(scene->ai, ENEMY, "thoughts").number - before;
}

static void the_think_rate_and_the_owner_apply(void) {
    Scene scene;
    start_scene(&scene, COUNTER);
    CHECK_OK(lurcher_set_think_rate(scene.ai, ENEMY, 1));
    thoughts_in_two_seconds(&scene);
    CHECK_NEAR(thoughts_in_two_seconds(&scene), 2);
    CHECK_OK(lurcher_set_think_rate(scene.ai, ENEMY, LURCHER_UNSET));
    CHECK_NEAR(thoughts_in_two_seconds(&scene), 8);
    CHECK_FAILS(lurcher_set_think_rate(scene.ai, ENEMY, 0), LURCHER_REFUSED, "0.01");

    CHECK_OK(lurcher_set_owner(scene.ai, ENEMY, &(uint64_t){PLAYER}));
    tick(&scene, NULL);
    CHECK(memory_of(scene.ai, ENEMY, "owner").body == PLAYER);
    CHECK_OK(lurcher_set_owner(scene.ai, ENEMY, NULL));
    tick(&scene, NULL);
    CHECK(memory_of(scene.ai, ENEMY, "owner").kind == LURCHER_VALUE_NIL);
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void a_blackboard_belongs_to_its_group(void) {
    Scene scene;
    start_scene(&scene,
                "return behavior { states = { share = function(me)\n"
                "  local count = (me:shared('count') or 0) + 1\n"
                "  me:share('count', count)\n"
                "  me:push(vec(count, 0))\n"
                "end } }");
    tick(&scene, NULL);
    CHECK(tick(&scene, NULL)->force.x == 2);
    CHECK_OK(lurcher_set_group(scene.ai, ENEMY, "rebels"));
    CHECK(tick(&scene, NULL)->force.x == 1);
    CHECK_OK(lurcher_set_group(scene.ai, ENEMY, NULL));
    CHECK(tick(&scene, NULL)->force.x == 3);
    CHECK_OK(lurcher_forget_groups(scene.ai));
    CHECK(tick(&scene, NULL)->force.x == 1);
    CHECK_OK(lurcher_destroy(scene.ai));
}

// Returns the velocity of an enemy whose way is blocked by another that comes toward it.
static LurcherVec2 velocity_head_on(bool overlaps) {
    Scene scene;
    start_scene(&scene,
                "return behavior { states = { go = function(me) me:follow(me.position + me.facing * 9) end } }");
    scene.bodies[1].velocity.x = 6;
    scene.bodies[2] = scene.bodies[1];
    scene.bodies[2].id = 3;
    scene.bodies[2].position.x += 1.5f;
    scene.bodies[2].facing.x = -1;
    scene.bodies[2].velocity.x = -6;
    scene.frame.body_count = 3;
    scene.frame.dt = 1.0f / 60;
    CHECK_OK(lurcher_attach(scene.ai, 3, "subject"));
    CHECK_OK(lurcher_set_overlaps(scene.ai, ENEMY, overlaps));
    tick(&scene, NULL);
    LurcherVec2 velocity = tick(&scene, NULL)->velocity;
    CHECK_OK(lurcher_destroy(scene.ai));
    return velocity;
}

static void an_enemy_that_overlaps_does_not_swerve(void) {
    CHECK_VECTOR(velocity_head_on(true), 6, 0);
    CHECK(velocity_head_on(false).x < 5.9f);
}

static void a_spawn_gets_its_params_and_its_owner(void) {
    Scene scene;
    start_scene_in_pixels(&scene,
                          "return behavior { params = { force = 1, size = 1 }, presets = { big = { size = 5 } },\n"
                          "  body = { health = 8 }, states = { breed = function(me, p)\n"
                          "    if me.owner then me:push_toward(me.owner, p.force * p.size) return end\n"
                          "    me:spawn('subject', vec(3, 9),\n"
                          "      { params = { force = 4 }, preset = 'big', velocity = vec(0, 2) })\n"
                          "end } }");
    tick(&scene, NULL);
    const LurcherSpawnRequest *request = scene.decisions.spawn_requests;
    CHECK(scene.decisions.spawn_request_count == 1 && request->by == ENEMY);
    CHECK_NAME(request->behavior, "subject");
    CHECK_NAME(request->preset, "big");
    CHECK_VECTOR(request->at, 30, -90);
    CHECK(request->param_count == 1 && request->params->name == name_of("force") && request->params->value.number == 4);

    LurcherDeclaredBody declared;
    CHECK_OK(lurcher_spawn(scene.ai, 50, request, &declared));
    CHECK(declared.has_body && declared.body.id == 50 && declared.field_count == 1);
    CHECK_VECTOR(declared.body.velocity, 0, -20);
    scene.bodies[scene.frame.body_count++] = declared.body;
    tick(&scene, NULL);
    CHECK_VECTOR(lurcher_find_intent(&scene.decisions, 50)->force, 0, 4 * 5 * 10);
    CHECK_OK(lurcher_destroy(scene.ai));
}

void test_minds(void) {
    a_body_is_in_the_games_units();
    a_mind_is_inspected_restarted_and_detached();
    params_are_set_and_reset();
    the_think_rate_and_the_owner_apply();
    a_blackboard_belongs_to_its_group();
    an_enemy_that_overlaps_does_not_swerve();
    a_spawn_gets_its_params_and_its_owner();
}
