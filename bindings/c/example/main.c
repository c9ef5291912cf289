// The window, the keys and the loop.
//
// Usage: chase [PROJECT_FOLDER [SECONDS]]
//
// The folder has `scripts` and `content`, and is the working folder by default. With SECONDS, the game ends after so
// long.

#include <stdio.h>
#include <stdlib.h>

#include "game.h"

static LurcherVec2 read_stick(void) {
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    float x = (keys[SDL_SCANCODE_D] || keys[SDL_SCANCODE_RIGHT]) - (keys[SDL_SCANCODE_A] || keys[SDL_SCANCODE_LEFT]);
    float y = (keys[SDL_SCANCODE_S] || keys[SDL_SCANCODE_DOWN]) - (keys[SDL_SCANCODE_W] || keys[SDL_SCANCODE_UP]);
    float length = SDL_max(1, SDL_sqrtf(x * x + y * y));
    return (LurcherVec2){x / length, y / length};
}

static bool wants_to_quit(void) {
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        if (event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE)) return true;
    }
    return false;
}

static void update(Game *game) {
    game->bodies[PLAYER].stick = read_stick();
    think(game);
    move_bodies(game);
    game->seconds_since_catch += TICK_SECONDS;
    game->error_seconds -= TICK_SECONDS;
}

static void set_title(SDL_Window *window, const Game *game) {
    char score[80];
    snprintf(score, sizeof score, "Free for %d s. Catches: %d", (int)game->seconds_since_catch, game->catches);
    SDL_SetWindowTitle(window, game->error_seconds > 0 ? game->error : score);
}

int main(int argc, char **argv) {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_SetMainReady();
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0 || SDL_CreateWindowAndRenderer(840, 600, 0, &window, &renderer) != 0) {
        fprintf(stderr, "%s\n", SDL_GetError());
        return EXIT_FAILURE;
    }
    Game game = {0};
    start_enemies(&game, argc > 1 ? argv[1] : ".");

    double time_limit = argc > 2 ? atof(argv[2]) : 0;
    double seconds_played = 0;
    float seconds_due = 0;
    Uint32 last_millis = SDL_GetTicks();
    while (!wants_to_quit() && (time_limit == 0 || seconds_played < time_limit)) {
        // Ticks have a fixed length. After a stall, the game makes up for no more than a tenth of a second.
        Uint32 millis = SDL_GetTicks();
        seconds_due += SDL_min(0.1f, (millis - last_millis) / 1000.0f);
        last_millis = millis;
        for (; seconds_due >= TICK_SECONDS; seconds_due -= TICK_SECONDS) {
            if (workbench_has_paused(&game)) continue;
            update(&game);
            seconds_played += TICK_SECONDS;
        }
        show_diagnostics(&game);
        set_title(window, &game);
        draw(renderer, &game);
        SDL_Delay(1);  // Not every driver waits for the display.
    }

    printf("Catches: %d\n", game.catches);
    stop_enemies(&game);
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return EXIT_SUCCESS;
}
