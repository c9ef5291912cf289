// Draws the level and the bodies.

#include "game.h"

static const SDL_Color FLOOR = {24, 27, 34, 255};
static const SDL_Color WALL = {84, 92, 110, 255};
static const SDL_Color AIM = {96, 64, 56, 255};
static const SDL_Color WHITE = {255, 255, 255, 255};
static const SDL_Color BLUE = {90, 170, 255, 255};
static const SDL_Color ORANGE = {240, 120, 70, 255};
static const SDL_Color GRAY = {130, 130, 130, 255};

static void set_color(SDL_Renderer *renderer, SDL_Color color) {
    SDL_SetRenderDrawColor(renderer, color.r, color.g, color.b, color.a);
}

static SDL_FPoint on_screen(SDL_Renderer *renderer, LurcherVec2 point) {
    int width, height;
    SDL_GetRendererOutputSize(renderer, &width, &height);
    return (SDL_FPoint){point.x + width / 2.0f, point.y + height / 2.0f};
}

static void fill_disk(SDL_Renderer *renderer, SDL_FPoint center, float radius) {
    for (float y = 0.5f - radius; y < radius; y++) {
        float half_width = SDL_roundf(SDL_sqrtf(radius * radius - y * y));
        SDL_RenderFillRectF(renderer, &(SDL_FRect){center.x - half_width, center.y + y, 2 * half_width, 1});
    }
}

static SDL_Color body_color(const Game *game, int id, const LurcherIntent *intent) {
    if (id == PLAYER) return game->catches > 0 && game->seconds_since_catch < 0.15f ? WHITE : BLUE;
    if (game->is_parked[id]) return GRAY;
    const LurcherTelegraph *telegraph = intent ? intent->telegraph : NULL;
    if (!telegraph || !telegraph->has_tint) return ORANGE;
    return (SDL_Color){telegraph->tint[0], telegraph->tint[1], telegraph->tint[2], 255};
}

static void draw_body(SDL_Renderer *renderer, const Game *game, int id) {
    const LurcherBody *body = &game->bodies[id];
    const LurcherIntent *intent = lurcher_find_intent(&game->decisions, id);
    SDL_FPoint center = on_screen(renderer, body->position);
    float radius = body->size.x / 2;

    if (intent && intent->has_aim) {
        SDL_FPoint aim = on_screen(renderer, intent->aim);
        set_color(renderer, AIM);
        SDL_RenderDrawLineF(renderer, center.x, center.y, aim.x, aim.y);
    }
    set_color(renderer, body_color(game, id, intent));
    fill_disk(renderer, center, radius);
    SDL_FPoint eye = {center.x + body->facing.x * radius / 2, center.y + body->facing.y * radius / 2};
    set_color(renderer, FLOOR);
    fill_disk(renderer, eye, 3);
}

void draw(SDL_Renderer *renderer, const Game *game) {
    set_color(renderer, FLOOR);
    SDL_RenderClear(renderer);
    set_color(renderer, WALL);
    for (size_t i = 0; i < game->level.wall_count; i++) {
        SDL_FPoint min = on_screen(renderer, game->level.walls[i].min);
        SDL_FPoint max = on_screen(renderer, game->level.walls[i].max);
        SDL_RenderFillRectF(renderer, &(SDL_FRect){min.x, min.y, max.x - min.x, max.y - min.y});
    }
    for (int id = BODY_COUNT - 1; id >= 0; id--) draw_body(renderer, game, id);
    SDL_RenderPresent(renderer);
}
