// A small top-down game: stay away from Lurcher's enemies for as long as you can.
// Lengths are in pixels, with y down and the origin in the middle of the window.

#ifndef GAME_H
#define GAME_H

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <lurcher.h>
#include <stdbool.h>

#define PIXELS_PER_METER 20.0f
#define TICK_SECONDS (1.0f / 60.0f)

// A body's id is its place in `bodies`.
enum { PLAYER = 0, FIRST_ENEMY = 1, BODY_COUNT = 4 };

typedef struct Game {
    LurcherRuntime ai;
    LurcherLevel level;
    LurcherBody bodies[BODY_COUNT];
    // What the enemies decided in the last tick.
    LurcherDecisions decisions;
    // Whether a fault has stopped each enemy's script.
    bool is_parked[BODY_COUNT];
    bool is_touching_player[BODY_COUNT];
    int catches;
    float seconds_since_catch;
    // The last error in a script, and for how much longer to show it.
    char error[200];
    float error_seconds;
} Game;

// enemies.c
void start_enemies(Game *game, const char *project_folder);
void stop_enemies(Game *game);
bool workbench_has_paused(Game *game);
void think(Game *game);
void show_diagnostics(Game *game);

// physics.c
void move_bodies(Game *game);

// draw.c
void draw(SDL_Renderer *renderer, const Game *game);

#endif
