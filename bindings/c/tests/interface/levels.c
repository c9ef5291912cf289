// Levels, doors and tiles. Most of these are at 10 pixels to a meter with y down, so that each number is converted.

#include "check.h"

static const char LOOKOUT[] =
    "return behavior { memory = { sees = false }, states = { look = function(me, p, mem)\n"
    "  mem.sees = me:can_see(me:nearest('player'))\n"
    "end } }";

static const LurcherVec2 TRIANGLE[] = {{300, 0}, {340, 0}, {320, -20}};
static const LurcherVec2 STOPS[] = {{100, -60}, {160, -70}, {160, -90}};
static const char *const TAGS[] = {"perch", "high"};
static const LurcherTile TILES[] = {
    LURCHER_TILE_EMPTY, LURCHER_TILE_PLATFORM, LURCHER_TILE_LADDER,
    LURCHER_TILE_SOLID, LURCHER_TILE_HAZARD,   LURCHER_TILE_SOLID,
};

static LurcherLevel get_level(LurcherRuntime ai) {
    LurcherLevel level;
    CHECK_OK(lurcher_get_level(ai, &level));
    CHECK(level.struct_size == sizeof level);
    return level;
}

static void check_points(const LurcherVec2 *found, size_t count, const LurcherVec2 expected[3]) {
    CHECK(count == 3);
    for (size_t i = 0; i < count; i++) CHECK_VECTOR(found[i], expected[i].x, expected[i].y);
}

static void set_platformer_with_every_part(LurcherRuntime ai) {
    LurcherNode nodes[] = {
        {"pad", {20, 0}, .radius = 15, .desirability = 50, .left_speed = 40, .right_speed = LURCHER_UNSET, .jump = 25,
         .tags = TAGS, .tag_count = 2},
        {"top", {60, -30}, .radius = 30, .desirability = 100, .left_speed = LURCHER_UNSET, .right_speed = 45},
    };
    LurcherHandLink links[] = {
        {"pad", "top", .jump = 50, .speed = 70, .seconds = LURCHER_UNSET},
        {"top", "pad", .jump = LURCHER_UNSET, .speed = LURCHER_UNSET, .action = "leap", .seconds = 2},
        {"top", "pad", .jump = LURCHER_UNSET, .speed = LURCHER_UNSET, .seconds = LURCHER_UNSET, .forbid = true},
    };
    LurcherLevel level = {
        .struct_size = sizeof level, .is_platformer = true, .gravity = 250,
        .grid = {.top_left = {-100, -40}, .tile_size = 20, .column_count = 3, .row_count = 2, .tiles = TILES},
        .walls = &(LurcherWall){{0, 0}, {400, 10}, .has_id = true, .id = 77}, .wall_count = 1,
        .slopes = &(LurcherSlope){{200, 0}, {240, -20}}, .slope_count = 1,
        .polygons = &(LurcherPolygon){TRIANGLE, 3}, .polygon_count = 1,
        .areas = &(LurcherArea){{10, -80}, {30, -50}, .cost = 4}, .area_count = 1,
        .platforms = &(LurcherPlatform){{50, -30}, .width = 40, .rise = 5}, .platform_count = 1,
        .moving_platforms = &(LurcherMovingPlatform){STOPS, 3, .width = 30, .speed = 20, .wait = 1.5f, .loops = true},
        .moving_platform_count = 1,
        .ladders = &(LurcherLadder){{180, 0}, .height = 60}, .ladder_count = 1,
        .hazards = &(LurcherHazard){{300, -20}, {340, 0}, TRIANGLE, 3}, .hazard_count = 1,
        .portals = &(LurcherPortal){{390, 0}, {70, -35}}, .portal_count = 1,
        .nodes = nodes, .node_count = COUNT(nodes),
        .links = links, .link_count = COUNT(links),
        .spawns = &(LurcherSpawnPoint){{55, -31}, .facing = {0, 1}, .tags = TAGS, .tag_count = 1}, .spawn_count = 1,
        .paths = &(LurcherPatrolPath){"rounds", STOPS, 3, .loops = true}, .path_count = 1,
    };
    CHECK_OK(lurcher_set_level(ai, &level));
}

static void check_shapes(const LurcherLevel *level) {
    CHECK(level->is_platformer);
    CHECK_NEAR(level->gravity, 250);
    CHECK_VECTOR(level->grid.top_left, -100, -40);
    CHECK_NEAR(level->grid.tile_size, 20);
    CHECK(level->grid.column_count == 3 && level->grid.row_count == 2);
    CHECK(memcmp(level->grid.tiles, TILES, sizeof TILES) == 0);

    CHECK(level->wall_count == 1 && level->walls->has_id && level->walls->id == 77);
    CHECK_VECTOR(level->walls->min, 0, 0);
    CHECK_VECTOR(level->walls->max, 400, 10);
    CHECK(level->slope_count == 1);
    CHECK_VECTOR(level->slopes->from, 200, 0);
    CHECK_VECTOR(level->slopes->to, 240, -20);
    CHECK(level->polygon_count == 1);
    check_points(level->polygons->points, level->polygons->point_count, TRIANGLE);
    CHECK(level->area_count == 1 && level->areas->cost == 4);
    CHECK_VECTOR(level->areas->min, 10, -80);
    CHECK_VECTOR(level->areas->max, 30, -50);

    CHECK(level->platform_count == 1);
    CHECK_VECTOR(level->platforms->at, 50, -30);
    CHECK_NEAR(level->platforms->width, 40);
    CHECK_NEAR(level->platforms->rise, 5);
    const LurcherMovingPlatform *lift = level->moving_platforms;
    CHECK(level->moving_platform_count == 1 && lift->wait == 1.5f && lift->loops);
    check_points(lift->points, lift->point_count, STOPS);
    CHECK_NEAR(lift->width, 30);
    CHECK_NEAR(lift->speed, 20);

    CHECK(level->ladder_count == 1);
    CHECK_VECTOR(level->ladders->at, 180, 0);
    CHECK_NEAR(level->ladders->height, 60);
    CHECK(level->hazard_count == 1);
    CHECK_VECTOR(level->hazards->min, 300, -20);
    CHECK_VECTOR(level->hazards->max, 340, 0);
    check_points(level->hazards->points, level->hazards->point_count, TRIANGLE);
    CHECK(level->portal_count == 1);
    CHECK_VECTOR(level->portals->from, 390, 0);
    CHECK_VECTOR(level->portals->to, 70, -35);
}

static void check_places(const LurcherLevel *level) {
    const LurcherNode *pad = level->nodes;
    CHECK(level->node_count == 2 && pad->desirability == 50 && pad->right_speed == LURCHER_UNSET);
    CHECK_TEXT(pad->name, "pad");
    CHECK_VECTOR(pad->at, 20, 0);
    CHECK_NEAR(pad->radius, 15);
    CHECK_NEAR(pad->left_speed, 40);
    CHECK_NEAR(pad->jump, 25);
    CHECK(pad->tag_count == 2);
    CHECK_TEXT(pad->tags[1], "high");
    CHECK_NEAR(level->nodes[1].right_speed, 45);

    const LurcherHandLink *links = level->links;
    CHECK(level->link_count == 3 && !links[0].action && links[0].seconds == LURCHER_UNSET && !links[0].forbid);
    CHECK_TEXT(links[0].from, "pad");
    CHECK_TEXT(links[0].to, "top");
    CHECK_NEAR(links[0].jump, 50);
    CHECK_NEAR(links[0].speed, 70);
    CHECK_TEXT(links[1].action, "leap");
    CHECK(links[1].seconds == 2 && links[1].jump == LURCHER_UNSET && links[2].forbid);

    CHECK(level->spawn_count == 1 && level->spawns->tag_count == 1);
    CHECK_VECTOR(level->spawns->at, 55, -31);
    CHECK_VECTOR(level->spawns->facing, 0, 1);
    CHECK_TEXT(level->spawns->tags[0], "perch");
    CHECK(level->path_count == 1 && level->paths->loops);
    CHECK_TEXT(level->paths->name, "rounds");
    check_points(level->paths->points, level->paths->point_count, STOPS);
}

static void every_part_reads_back(void) {
    Scene scene;
    start_scene_in_pixels(&scene,
                          "return behavior { memory = { top = false }, states = { look = function(me, p, mem)\n"
                          "  mem.top = me:node('top').position\n"
                          "end } }");
    set_platformer_with_every_part(scene.ai);
    LurcherLevel level = get_level(scene.ai);
    check_shapes(&level);
    check_places(&level);
    scene.frame.platforms = &(LurcherPlatformState){STOPS[0], .departs_in = LURCHER_UNSET};
    scene.frame.platform_count = 1;
    tick(&scene, NULL);
    CHECK_VECTOR(memory_of(scene.ai, ENEMY, "top").vector, 6, 3);
    scene.frame.platforms = &(LurcherPlatformState){{NAN, 0}, .departs_in = 1};
    CHECK_FAILS(lurcher_tick(scene.ai, &scene.frame, NULL, &scene.decisions), LURCHER_REFUSED, "platform");

    // Only a top-down level can have bounds.
    LurcherBounds bounds = {{-5, -60}, {70, 8}};
    level = (LurcherLevel){.struct_size = sizeof level, .bounds = &bounds, .bounds_count = 1};
    CHECK_OK(lurcher_set_level(scene.ai, &level));
    level = get_level(scene.ai);
    CHECK(!level.is_platformer && level.bounds_count == 1 && level.wall_count == 0 && level.grid.row_count == 0);
    CHECK_VECTOR(level.bounds->min, -5, -60);
    CHECK_VECTOR(level.bounds->max, 70, 8);
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void a_level_file_is_in_meters(void) {
    LurcherRuntime ai = new_runtime(10, true);
    write_file("yard.ron", "(view: TopDown, walls: [(min: (1, 2), max: (3, 4))])");
    CHECK_OK(lurcher_load_level(ai, temporary_path("yard.ron")));
    CHECK_FAILS(lurcher_load_level(ai, temporary_path("moat.ron")), LURCHER_BAD_FILE, "moat.ron");
    CHECK_FAILS(lurcher_load_level_text(ai, "(wals: [])"), LURCHER_BAD_FILE, "wals");
    LurcherLevel level = get_level(ai);
    CHECK(level.wall_count == 1 && !level.walls->has_id);
    CHECK_VECTOR(level.walls->min, 10, -40);
    CHECK_VECTOR(level.walls->max, 30, -20);

    CHECK_OK(lurcher_load_level_text(ai, "(view: Platformer, gravity: 12)"));
    CHECK_NEAR(get_level(ai).gravity, 120);
    CHECK_OK(lurcher_destroy(ai));
}

static bool sees_player(Scene *scene) {
    tick(scene, NULL);
    return memory_of(scene->ai, ENEMY, "sees").flag;
}

static void a_door_blocks_sight_until_it_is_removed(void) {
    Scene scene;
    start_scene_in_pixels(&scene, LOOKOUT);
    CHECK(sees_player(&scene));
    CHECK_OK(lurcher_set_wall(scene.ai, 9, 10, -30, 20, -10));
    CHECK(!sees_player(&scene));
    CHECK_OK(lurcher_remove_wall(scene.ai, 9));
    CHECK(sees_player(&scene));
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void a_tile_blocks_sight(void) {
    Scene scene;
    start_scene_in_pixels(&scene, LOOKOUT);
    CHECK_OK(lurcher_load_level_text(
        scene.ai, "(tiles: (top_left: (0, 4), tile_size: 1, rows: [\"...\", \"...\", \"...\"]))"));
    CHECK(sees_player(&scene));

    int32_t column, row;
    LurcherTile tile;
    CHECK_OK(lurcher_locate_tile(scene.ai, 15, -15, &column, &row));
    CHECK(column == 1 && row == 2);
    CHECK_OK(lurcher_set_tile(scene.ai, column, row, LURCHER_TILE_SOLID));
    CHECK_OK(lurcher_get_tile(scene.ai, column, row, &tile));
    CHECK(tile == LURCHER_TILE_SOLID && !sees_player(&scene));

    CHECK_FAILS(lurcher_locate_tile(scene.ai, -1, -15, &column, &row), LURCHER_REFUSED, "no tile");
    CHECK_FAILS(lurcher_get_tile(scene.ai, 3, 0, &tile), LURCHER_REFUSED, "column 3");
    CHECK_FAILS(lurcher_set_tile(scene.ai, 0, -1, LURCHER_TILE_SOLID), LURCHER_REFUSED, "row -1");
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void a_walker_jumps_a_gap(void) {
    Scene scene;
    start_scene_in_pixels(&scene,
                          "return behavior { states = { go = function(me) me:follow(me:nearest('player')) end } }");
    CHECK_OK(lurcher_load_level_text(
        scene.ai, "(view: Platformer, walls: [(min: (-2, -1), max: (2, 0)), (min: (5, -1), max: (9, 0))])"));
    LurcherBody *player = &scene.bodies[0], *walker = &scene.bodies[1];
    CHECK_OK(lurcher_default_body(scene.ai, PLAYER, 0, 0, player));
    CHECK_OK(lurcher_add_tag(player, "player"));
    CHECK_OK(lurcher_default_body(scene.ai, ENEMY, 80, 0, walker));
    CHECK(walker->is_standing);
    player->footing = walker->footing = LURCHER_FOOTING_GROUND;
    CHECK_OK(lurcher_prepare_routes(scene.ai, walker));

    scene.frame.dt = 1.0f / 60;
    const LurcherIntent *intent = tick(&scene, NULL);
    CHECK(intent->has_run && !intent->has_jump);
    CHECK_NEAR(intent->run, -60);
    while (!intent->has_jump) {
        walker->velocity.x = intent->run;
        walker->position.x += intent->run * scene.frame.dt;
        // It is on its floor for as long as any of its 8 pixels of width is.
        CHECK(intent->run < 0 && walker->position.x > 46);
        intent = tick(&scene, NULL);
    }
    CHECK(intent->link == LURCHER_LINK_JUMP && intent->jump > 0 && intent->hold_jump && intent->landing.x < 24);
    CHECK_OK(lurcher_destroy(scene.ai));
}

void test_levels(void) {
    every_part_reads_back();
    a_level_file_is_in_meters();
    a_door_blocks_sight_until_it_is_removed();
    a_tile_blocks_sight();
    a_walker_jumps_a_gap();
}
