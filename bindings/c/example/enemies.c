// Connects the game to Lurcher.

#include <stdio.h>
#include <stdlib.h>

#include "game.h"

static void check(LurcherStatus status) {
    if (status == LURCHER_OK) return;
    fprintf(stderr, "%s\n", lurcher_last_error());
    exit(EXIT_FAILURE);
}

static void add_enemy(Game *game, int id, const char *behavior, float x, float y) {
    LurcherDeclaredBody declared;
    check(lurcher_body_for(game->ai, behavior, id, x, y, &declared));
    game->bodies[id] = declared.body;
    check(lurcher_add_tag(&game->bodies[id], "enemy"));
    check(lurcher_prepare_routes(game->ai, &game->bodies[id]));
    check(lurcher_attach(game->ai, id, behavior));
}

void start_enemies(Game *game, const char *project_folder) {
    LurcherConfig config = LURCHER_CONFIG_INIT;
    config.units_per_meter = PIXELS_PER_METER;
    config.y_down = true;
    check(lurcher_create(&config, &game->ai));
    check(lurcher_listen(game->ai, "chase"));  // Leave this out of the build that you ship.

    char path[4096];
    snprintf(path, sizeof path, "%s/scripts", project_folder);
    check(lurcher_watch(game->ai, path));
    show_diagnostics(game);
    snprintf(path, sizeof path, "%s/content/levels/compound.ron", project_folder);
    check(lurcher_load_level(game->ai, path));
    check(lurcher_get_level(game->ai, &game->level));

    check(lurcher_default_body(game->ai, PLAYER, -60, 120, &game->bodies[PLAYER]));
    check(lurcher_add_tag(&game->bodies[PLAYER], "player"));
    add_enemy(game, FIRST_ENEMY, "hunter", -340, 220);
    add_enemy(game, FIRST_ENEMY + 1, "hunter", 340, 220);
    add_enemy(game, FIRST_ENEMY + 2, "tracker", -60, -220);
}

void stop_enemies(Game *game) {
    check(lurcher_destroy(game->ai));
}

bool workbench_has_paused(Game *game) {
    LurcherBool should_pause;
    check(lurcher_should_pause(game->ai, &should_pause));
    return should_pause;
}

void think(Game *game) {
    LurcherFrame frame = {
        .struct_size = sizeof frame, .dt = TICK_SECONDS, .bodies = game->bodies, .body_count = BODY_COUNT};
    check(lurcher_tick(game->ai, &frame, NULL, &game->decisions));

    for (int id = FIRST_ENEMY; id < BODY_COUNT; id++) {
        LurcherMind mind;
        check(lurcher_inspect(game->ai, id, &mind));
        game->is_parked[id] = mind.is_parked;
    }
}

void show_diagnostics(Game *game) {
    const LurcherDiagnostic *diagnostics;
    size_t count;
    check(lurcher_take_diagnostics(game->ai, &diagnostics, &count));
    for (size_t i = 0; i < count; i++) {
        const LurcherDiagnostic *diagnostic = &diagnostics[i];
        fprintf(stderr, "%s\n", diagnostic->text);
        if (diagnostic->severity == LURCHER_SEVERITY_ERROR) {
            snprintf(game->error, sizeof game->error, "%s:%u: %s", diagnostic->file, diagnostic->line,
                     diagnostic->message);
            game->error_seconds = 8;
        }
    }
}
