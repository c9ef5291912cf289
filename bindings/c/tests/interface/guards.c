// A game's mistakes. Each must give a status and a message, and leave the runtime usable.

#include "check.h"

#define CHECK_BAD(call, part) CHECK_FAILS(call, LURCHER_BAD_ARGUMENT, part)
#define CHECK_NULL(call, name) CHECK_BAD(call, "`" name "` is null")
#define CHECK_STALE(call) CHECK_FAILS(call, LURCHER_STALE_HANDLE, "destroyed, or was never made")

// Every test here uses this one scene, and the outputs below.
static Scene scene;
static LurcherAttack stab, volley;
static LurcherProjectile dart;
static LurcherZone disk = {.kind = LURCHER_ZONE_ARC, .facing = {1, 0}, .radius = 9, .degrees = 360};

static LurcherAttackStage stage;
static LurcherDeclaredBody declared;
static LurcherValue value;
static LurcherVec2 points[LURCHER_MAX_OUTLINE_POINTS];
static LurcherBool flag;
static const uint8_t *bytes;
static size_t count;
static float fraction;
static int32_t place;

static LurcherStatus try_frame(LurcherFrame frame) {
    frame.struct_size = sizeof frame;
    if (!frame.bodies) {
        frame.bodies = scene.bodies;
        frame.body_count = 2;
    }
    return lurcher_tick(scene.ai, &frame, NULL, &scene.decisions);
}

static LurcherStatus try_body(LurcherBody body) { return try_frame((LurcherFrame){.bodies = &body, .body_count = 1}); }
static LurcherStatus try_value(LurcherValue given) { return lurcher_set_memory(scene.ai, ENEMY, "slot", &given); }

static LurcherStatus try_level(LurcherLevel level) {
    level.struct_size = sizeof level;
    return lurcher_set_level(scene.ai, &level);
}

static void null_inputs(LurcherRuntime ai) {
    CHECK_NULL(lurcher_create(NULL, &ai), "config");
    CHECK_NULL(lurcher_intern(NULL, &(LurcherName){0}), "text");
    CHECK_NULL(lurcher_listen(ai, NULL), "name");
    CHECK_NULL(lurcher_load(ai, NULL), "folder");
    CHECK_NULL(lurcher_watch(ai, NULL), "folder");
    CHECK_NULL(lurcher_load_texts(ai, NULL, 1, NULL, NULL), "scripts");
    CHECK_NULL(lurcher_load_texts(ai, &(LurcherScript){"a.lua", NULL, 5}, 1, NULL, NULL), "text");
    CHECK_NULL(lurcher_load_level(ai, NULL), "path");
    CHECK_NULL(lurcher_load_level_text(ai, NULL), "text");
    CHECK_NULL(lurcher_set_level(ai, NULL), "level");
    CHECK_NULL(try_level((LurcherLevel){.wall_count = 1}), "walls");
    CHECK_NULL(try_level((LurcherLevel){.nodes = &(LurcherNode){0}, .node_count = 1}), "name");
    CHECK_NULL(lurcher_prepare_routes(ai, NULL), "body");
    CHECK_NULL(lurcher_body_for(ai, NULL, 5, 0, 0, &declared), "behavior");
    CHECK_NULL(lurcher_add_tag(NULL, "tag"), "body");
    CHECK_NULL(lurcher_add_tag(scene.bodies, NULL), "tag");
    CHECK_NULL(lurcher_attach(ai, 5, NULL), "behavior");
    CHECK_NULL(lurcher_spawn(ai, 5, NULL, &declared), "request");
    CHECK_NULL(lurcher_set_param(ai, ENEMY, NULL, NULL), "name");
    CHECK_NULL(lurcher_get_param(ai, ENEMY, NULL, &value), "name");
    CHECK_NULL(lurcher_set_memory(ai, ENEMY, "slot", NULL), "value");
    CHECK_NULL(try_value((LurcherValue){.kind = LURCHER_VALUE_TEXT, .length = 3}), "text");
    CHECK_NULL(lurcher_hears(ai, ENEMY, NULL, &flag), "event");
    CHECK_NULL(lurcher_tick(ai, NULL, NULL, &scene.decisions), "frame");
    CHECK_NULL(try_frame((LurcherFrame){.event_count = 1}), "events");
    CHECK_NULL(lurcher_attach_projectile(ai, 5, "subject", NULL, &declared), "projectile");
    CHECK_NULL(lurcher_restore(ai, NULL, 9), "bytes");
    CHECK_NULL(lurcher_restore_mind(ai, ENEMY, NULL, 9), "bytes");
    CHECK_NULL(lurcher_start_recording(ai, NULL), "path");
    CHECK_NULL(lurcher_attack_stage(NULL, scene.bodies, 0, 1, &stage), "attack");
    CHECK_NULL(lurcher_attack_impulse(&stab, scene.bodies, NULL, points), "victim");
    CHECK_NULL(lurcher_zone_overlaps(NULL, scene.bodies, &flag), "zone");
    CHECK_NULL(lurcher_gun_directions(NULL, 1, 0, points, 3, &count), "gun");
    CHECK_NULL(lurcher_projectile_first_touch(&dart, 0, 0, NULL, &fraction), "body");
    CHECK_NULL(lurcher_body_faces(NULL, 1, 0, 90, &flag), "body");
    CHECK(lurcher_find_intent(NULL, ENEMY) == NULL);
}

static void null_outputs(LurcherRuntime ai) {
    CHECK_NULL(lurcher_create(&(LurcherConfig)LURCHER_CONFIG_INIT, NULL), "runtime");
    CHECK_NULL(lurcher_intern("text", NULL), "name");
    CHECK_NULL(lurcher_should_pause(ai, NULL), "should_pause");
    CHECK_NULL(lurcher_get_level(ai, NULL), "level");
    CHECK_NULL(lurcher_get_tile(ai, 0, 0, NULL), "tile");
    CHECK_NULL(lurcher_locate_tile(ai, 0, 0, &place, NULL), "row");
    CHECK_NULL(lurcher_default_body(ai, 5, 0, 0, NULL), "body");
    CHECK_NULL(lurcher_body_for(ai, "subject", 5, 0, 0, NULL), "declared");
    CHECK_NULL(lurcher_get_memory(ai, ENEMY, "slot", NULL), "value");
    CHECK_NULL(lurcher_hears(ai, ENEMY, "hit", NULL), "hears");
    CHECK_NULL(lurcher_tick(ai, &scene.frame, NULL, NULL), "decisions");
    CHECK_NULL(lurcher_take_diagnostics(ai, NULL, &count), "diagnostics");
    CHECK_NULL(lurcher_get_attack(ai, "stab", NULL), "attack");
    CHECK_NULL(lurcher_get_projectile_kind(ai, dart.kind, NULL), "kind");
    CHECK_NULL(lurcher_attach_projectile(ai, 5, "subject", &dart, NULL), "declared");
    CHECK_NULL(lurcher_snapshot(ai, &bytes, NULL), "length");
    CHECK_NULL(lurcher_save_mind(ai, ENEMY, NULL, &count), "bytes");
    CHECK_NULL(lurcher_hash(ai, NULL), "hash");
    CHECK_NULL(lurcher_zone_outline(&disk, NULL, 50, &count), "points");
}

static void a_stale_handle(LurcherRuntime handle) {
    uint64_t hash = 123;
    CHECK_STALE(lurcher_hash(handle, &hash));
    CHECK(hash == 123);
    CHECK_STALE(lurcher_attach(handle, ENEMY, "subject"));
    CHECK_STALE(lurcher_tick(handle, &scene.frame, NULL, &scene.decisions));
    CHECK_STALE(lurcher_destroy(handle));
}

static void text_that_is_not_utf8(LurcherRuntime ai) {
    CHECK_BAD(lurcher_intern("ab\xFF", &(LurcherName){0}), "`text` is not UTF-8, from byte 2");
    CHECK_BAD(lurcher_load(ai, "l\xF6ve"), "`folder` is not UTF-8");
    CHECK_BAD(lurcher_load_texts(ai, &(LurcherScript){"a.lua", "\xC3", 0}, 1, NULL, NULL), "`text` is not UTF-8");
    CHECK_BAD(lurcher_set_group(ai, ENEMY, "\x80"), "`group` is not UTF-8");
    // The length cuts a character in two.
    CHECK_BAD(try_value((LurcherValue){.kind = LURCHER_VALUE_TEXT, .text = "\xC3\xB6", .length = 1}), "not UTF-8");
}

static void wrong_sizes_and_versions(LurcherRuntime ai) {
    LurcherConfig config = LURCHER_CONFIG_INIT;
    config.struct_size -= 8;
    CHECK_BAD(lurcher_create(&config, &ai), "LurcherConfig");
    config.struct_size += 8;
    config.abi_version++;
    CHECK_BAD(lurcher_create(&config, &ai), "`abi_version`");
    config.abi_version--;
    config.units_per_meter = 0;
    CHECK_FAILS(lurcher_create(&config, &ai), LURCHER_REFUSED, "units_per_meter");
    CHECK(ai == scene.ai);

    CHECK_BAD(lurcher_set_level(ai, &(LurcherLevel){0}), "LurcherLevel");
    CHECK_BAD(lurcher_tick(ai, &(LurcherFrame){0}, NULL, &scene.decisions), "LurcherFrame");
    CHECK_BAD(try_body((LurcherBody){0}), "in `bodies[0]`, `struct_size` is 0");
}

static void numbers_that_are_no_constant(LurcherRuntime ai) {
    LurcherBody body = scene.bodies[0];
    body.footing = 3;
    CHECK_BAD(try_body(body), "3 is none of the `LURCHER_FOOTING_`");
    body = scene.bodies[0];
    body.tags[1] = 987654;
    CHECK_BAD(try_body(body), "987654, which is not a name");
    CHECK_BAD(try_frame((LurcherFrame){.events = &(LurcherEvent){.to = ENEMY}, .event_count = 1}), "not a name");
    CHECK_BAD(try_value((LurcherValue){.kind = 8}), "LURCHER_VALUE_");
    CHECK_BAD(lurcher_set_tile(ai, 0, 0, 5), "LURCHER_TILE_");
    CHECK_BAD(lurcher_zone_overlaps(&(LurcherZone){.kind = 3}, scene.bodies, &flag), "LURCHER_ZONE_");

    LurcherAttack attack = stab;
    attack.shape.kind = 5;
    CHECK_BAD(lurcher_attack_stage(&attack, scene.bodies, 0, 1, &stage), "LURCHER_SHAPE_");
    attack.hits = 3;
    CHECK_BAD(lurcher_attack_stage(&attack, scene.bodies, 0, 1, &stage), "LURCHER_HITS_");
}

static void negative_counts(LurcherRuntime ai) {
    CHECK_FAILS(try_frame((LurcherFrame){.bodies = scene.bodies, .body_count = -1}), LURCHER_REFUSED, "limit");
    CHECK_BAD(try_frame((LurcherFrame){.noises = &(LurcherNoise){.radius = 1}, .noise_count = -1}), "`noises`");
    CHECK_BAD(try_level((LurcherLevel){.walls = &(LurcherWall){.id = 1}, .wall_count = -1}), "count of `walls`");
    CHECK_FAILS(try_level((LurcherLevel){.grid = {.column_count = -1, .row_count = 1}}), LURCHER_REFUSED, "2,048");
    CHECK_BAD(try_value((LurcherValue){.kind = LURCHER_VALUE_TEXT, .text = "a", .length = -1}), "count of `text`");
    CHECK_BAD(lurcher_restore(ai, (const uint8_t *)"a", -1), "count of `bytes`");
    CHECK_BAD(lurcher_zone_outline(&disk, points, -1, &count), "count of `points`");
}

static void values_that_do_not_fit(void) {
    LurcherValue table = {.kind = LURCHER_VALUE_TABLE, .items = &table, .length = 1};
    CHECK_FAILS(try_value(table), LURCHER_REFUSED, "holds itself");
    table.length = -1;
    CHECK_FAILS(try_value(table), LURCHER_REFUSED, "entries");
    CHECK_FAILS(try_value(number_value(NAN)), LURCHER_REFUSED, "not finite");

    LurcherBody body = scene.bodies[0];
    const char *more_tags[] = {"b", "c", "d", "e", "f", "g", "h"};
    for (size_t i = 0; i < COUNT(more_tags); i++) CHECK_OK(lurcher_add_tag(&body, more_tags[i]));
    CHECK_FAILS(lurcher_add_tag(&body, "ninth"), LURCHER_REFUSED, "limit of 8");
}

static void frames_that_do_not_fit(void) {
    tick(&scene, NULL);
    CHECK_FAILS(try_frame((LurcherFrame){.dt = -1}), LURCHER_REFUSED, "dt");
    CHECK(scene.decisions.intent_count == 0);
    LurcherBody twins[] = {scene.bodies[0], scene.bodies[0]};
    CHECK_FAILS(try_frame((LurcherFrame){.bodies = twins, .body_count = 2}), LURCHER_REFUSED, "#1");
    twins[0].position.x = NAN;
    CHECK_FAILS(try_body(twins[0]), LURCHER_REFUSED, "position");

    LurcherField field = {99, name_of("health"), number_value(1)};
    CHECK_FAILS(try_frame((LurcherFrame){.fields = &field, .field_count = 1}), LURCHER_REFUSED, "#99");
    field = (LurcherField){ENEMY, name_of("helth"), number_value(1)};
    CHECK_FAILS(try_frame((LurcherFrame){.fields = &field, .field_count = 1}), LURCHER_REFUSED, "helth");
    CHECK_FAILS(lurcher_set_wall(scene.ai, 1, NAN, 0, 1, 1), LURCHER_REFUSED, "wall");
}

// The functions that decide a hit do not refuse a NaN. It hits nothing, or comes out again.
static void geometry_with_nan(void) {
    LurcherBody *body = scene.bodies, lost = *body;
    lost.position.x = NAN;
    LurcherZone boundless = disk;
    boundless.radius = NAN;

    CHECK_OK(lurcher_attack_stage(&stab, body, 0, NAN, &stage));
    CHECK(stage.phase != LURCHER_PHASE_ACTIVE);
    CHECK_OK(lurcher_attack_impulse(&stab, body, &lost, points));
    CHECK_VECTOR(points[0], 0, 0);
    CHECK_OK(lurcher_zone_overlaps(&disk, &lost, &flag));
    CHECK(!flag);
    CHECK_OK(lurcher_zone_overlaps(&boundless, body, &flag));
    CHECK(!flag);
    CHECK_OK(lurcher_projectile_first_touch(&dart, NAN, 0, body, &fraction));
    CHECK(fraction == LURCHER_UNSET);
    CHECK_OK(lurcher_body_faces(body, NAN, 0, 90, &flag));
    CHECK(!flag);
    CHECK_OK(lurcher_zone_outline(&boundless, points, COUNT(points), &count));
    CHECK(isnan(points[count - 1].x));
    CHECK_OK(lurcher_gun_directions(&volley.gun, NAN, 0, points, COUNT(points), &count));
    CHECK(count == 3 && points[0].x == 0 && points[0].y == 0);
}

void test_guards(void) {
    LurcherRuntime destroyed = new_runtime(1, false);
    CHECK_OK(lurcher_destroy(destroyed));
    start_scene(&scene,
                "return behavior { memory = { slot = 5 }, states = { push = function(me, p, mem)\n"
                "  me:push(vec(mem.slot, me.health))\n"
                "end } }");
    CHECK_OK(lurcher_get_attack(scene.ai, "stab", &stab));
    CHECK_OK(lurcher_get_attack(scene.ai, "volley", &volley));
    dart = (LurcherProjectile){.owner = ENEMY, .kind = name_of("dart"), .position = {3, 4}, .radius = 0.5f};

    null_inputs(scene.ai);
    null_outputs(scene.ai);
    a_stale_handle(destroyed);
    a_stale_handle(0);
    a_stale_handle(0xDEADBEEF);
    text_that_is_not_utf8(scene.ai);
    wrong_sizes_and_versions(scene.ai);
    numbers_that_are_no_constant(scene.ai);
    negative_counts(scene.ai);
    values_that_do_not_fit();
    frames_that_do_not_fit();
    geometry_with_nan();

    // An empty view of a string may have no pointer.
    CHECK_OK(lurcher_set_memory(scene.ai, ENEMY, "slot", &(LurcherValue){.kind = LURCHER_VALUE_TEXT}));
    CHECK_TEXT(memory_of(scene.ai, ENEMY, "slot").text, "");
    CHECK_OK(lurcher_restart(scene.ai, ENEMY));

    CHECK_VECTOR(tick(&scene, NULL)->force, 5, 3);
    CHECK_OK(lurcher_destroy(scene.ai));
}
