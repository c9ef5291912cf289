// Moves round bodies among the level's walls. The force and the drag are the sandbox's, so enemies move as they do in
// the workbench.

#include "game.h"

#define PLAYER_FORCE (12 * PIXELS_PER_METER)
#define DRAG 1.5f
#define STEPS_PER_TICK 8
// The share of their speed with which two bodies bounce apart.
#define BOUNCE 0.8f

static LurcherVec2 add_scaled(LurcherVec2 a, LurcherVec2 b, float scale) {
    return (LurcherVec2){a.x + b.x * scale, a.y + b.y * scale};
}

static LurcherVec2 subtract(LurcherVec2 a, LurcherVec2 b) { return add_scaled(a, b, -1); }
static float dot(LurcherVec2 a, LurcherVec2 b) { return a.x * b.x + a.y * b.y; }
static float length(LurcherVec2 vector) { return SDL_sqrtf(dot(vector, vector)); }
static float radius(const LurcherBody *body) { return body->size.x / 2; }

static void push(LurcherBody *body, LurcherVec2 force, float seconds) {
    body->velocity = add_scaled(body->velocity, force, seconds / body->mass);
}

static void turn_toward(LurcherBody *body, LurcherVec2 direction) {
    float size = length(direction);
    if (size > 0) body->facing = (LurcherVec2){direction.x / size, direction.y / size};
}

static void apply_intent(LurcherBody *body, const LurcherIntent *intent) {
    if (intent->has_velocity) body->velocity = intent->velocity;
    turn_toward(body, intent->has_facing ? intent->facing : intent->has_velocity ? intent->velocity : intent->force);
    push(body, intent->force, TICK_SECONDS);
    push(body, intent->impulse, 1);
}

static void slide_along_wall(LurcherBody *body, const LurcherWall *wall) {
    LurcherVec2 nearest = {SDL_clamp(body->position.x, wall->min.x, wall->max.x),
                           SDL_clamp(body->position.y, wall->min.y, wall->max.y)};
    LurcherVec2 away = subtract(body->position, nearest);
    float distance = length(away);
    if (distance == 0 || distance >= radius(body)) return;

    LurcherVec2 normal = {away.x / distance, away.y / distance};
    body->position = add_scaled(nearest, normal, radius(body));
    body->velocity = add_scaled(body->velocity, normal, SDL_max(0, -dot(body->velocity, normal)));
}

// Moves in short steps, so that a fast body does not pass through a wall.
static void travel(LurcherBody *body, const LurcherLevel *level) {
    for (int step = 0; step < STEPS_PER_TICK; step++) {
        body->position = add_scaled(body->position, body->velocity, TICK_SECONDS / STEPS_PER_TICK);
        for (size_t i = 0; i < level->wall_count; i++) slide_along_wall(body, &level->walls[i]);
    }
    push(body, body->velocity, -DRAG * TICK_SECONDS);
}

// Returns whether the two touch.
static bool bounce_apart(LurcherBody *a, LurcherBody *b) {
    LurcherVec2 toward_b = subtract(b->position, a->position);
    float distance = length(toward_b);
    float overlap = radius(a) + radius(b) - distance;
    if (overlap <= 0) return false;

    LurcherVec2 normal = distance > 0 ? (LurcherVec2){toward_b.x / distance, toward_b.y / distance} : a->facing;
    a->position = add_scaled(a->position, normal, -overlap / 2);
    b->position = add_scaled(b->position, normal, overlap / 2);
    float closing_speed = SDL_max(0, dot(subtract(a->velocity, b->velocity), normal));
    float impulse = (1 + BOUNCE) * closing_speed / (1 / a->mass + 1 / b->mass);
    push(a, normal, -impulse);
    push(b, normal, impulse);
    return true;
}

static void collide_enemy(Game *game, int id) {
    bool is_touching = bounce_apart(&game->bodies[id], &game->bodies[PLAYER]);
    if (is_touching && !game->is_touching_player[id]) {
        game->catches++;
        game->seconds_since_catch = 0;
    }
    game->is_touching_player[id] = is_touching;
    for (int other = id + 1; other < BODY_COUNT; other++) bounce_apart(&game->bodies[id], &game->bodies[other]);
}

void move_bodies(Game *game) {
    LurcherBody *player = &game->bodies[PLAYER];
    push(player, player->stick, PLAYER_FORCE * TICK_SECONDS);
    turn_toward(player, player->stick);
    for (size_t i = 0; i < game->decisions.intent_count; i++) {
        const LurcherIntent *intent = &game->decisions.intents[i];
        apply_intent(&game->bodies[intent->id], intent);
    }

    for (int id = 0; id < BODY_COUNT; id++) travel(&game->bodies[id], &game->level);
    for (int id = FIRST_ENEMY; id < BODY_COUNT; id++) collide_enemy(game, id);
}
