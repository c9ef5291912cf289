// Lurcher's C interface. docs/c.md is the guide to it.
// This file is generated from crates/lurcher_c. Do not edit it.
//
// Errors. A function that can fail returns a LurcherStatus, and lurcher_last_error() then says why. The runtime stays
// usable, and the outputs are left as they were.
//
// Who owns what.
// - What you pass in stays yours. Lurcher copies what it needs before the function returns.
// - What Lurcher passes out stays Lurcher's, so never free it. It is valid until you next call the same function on the
//   same runtime, or destroy that runtime.
// - The text of a LurcherName is valid for as long as the process runs.
//
// Pointers. A pointer may be NULL only where its comment says so, or if it is a list whose count is 0. Text is UTF-8, and
// ends with a zero byte.
//
// Threads. Any thread may use a runtime, but only one at a time. A call that overlaps another on the same runtime, as one
// from inside a callback does, returns LURCHER_BUSY. A thread that loads or ticks needs 1 MiB of stack.
//
// Units. Lengths are in the game's units, as LurcherConfig sets them. Times are in seconds.

#ifndef LURCHER_H
#define LURCHER_H

#include <stddef.h>
#include <stdint.h>

// Starts a LurcherConfig with the defaults.
#define LURCHER_CONFIG_INIT {sizeof(LurcherConfig), LURCHER_ABI_VERSION, 0, 1.0f, 0, 1, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0}}

// The version of this header's structs and functions. A library refuses a config with a version that it cannot serve.
#define LURCHER_ABI_VERSION 1

// The most tags that one body can have.
#define LURCHER_MAX_TAGS 8

// The most points in the outline of a zone.
#define LURCHER_MAX_OUTLINE_POINTS 50

// Stands for a number that is not set, in the fields whose comments say so.
#define LURCHER_UNSET (-1.0f)

// `LURCHER_OK`, or the kind of failure.
typedef int32_t LurcherStatus;

// 0 for false, and any other number for true.
typedef uint8_t LurcherBool;

// The limits that docs/limits.md describes. A limit that is 0 has its default.
typedef struct LurcherLimits {
    size_t script_bytes;
    size_t file_bytes;
    size_t bodies;
    size_t spawn_population;
    size_t memory_values;
    size_t memory_depth;
    size_t call_bytes;
    size_t heap_bytes;
    uint32_t call_steps;
    uint32_t call_millis;
} LurcherLimits;

// The settings of a runtime. Start it with `LURCHER_CONFIG_INIT`.
typedef struct LurcherConfig {
    // `sizeof(LurcherConfig)`.
    uint32_t struct_size;
    // `LURCHER_ABI_VERSION`.
    uint32_t abi_version;
    // Each enemy's random numbers depend only on this and on its id.
    uint64_t seed;
    // How many of the game's units, such as pixels, make a meter. Scripts always see meters.
    float units_per_meter;
    // Whether the game's y grows downward. Scripts always see y up.
    LurcherBool y_down;
    // How many threads enemies think on, or 0 for one on each core. The result is the same for any count.
    uint32_t threads;
    struct LurcherLimits limits;
} LurcherConfig;

// The handle of a runtime. It is never 0.
typedef uint64_t LurcherRuntime;

// A tag, or the name of a field, an event, an action or the like, from `lurcher_intern`. The same text always has the same
// number within one process, so compare names with `==`. Do not store one in a file. 0 is no name.
typedef uint32_t LurcherName;

// One script, or one module that scripts require.
typedef struct LurcherScript {
    // Its path within the scripts folder, such as "hunter.lua" or "lib/aim.lua".
    const char *path;
    const char *text;
    // The number of bytes in `text`. With 0, the text is read up to its zero byte, so give an empty file as "" or NULL.
    size_t length;
} LurcherScript;

// A position, a velocity, a size or a direction.
typedef struct LurcherVec2 {
    float x;
    float y;
} LurcherVec2;

// What fills one square of the grid: one of the `LURCHER_TILE_` constants.
typedef uint8_t LurcherTile;

// A rectangle of square tiles. Columns count from 0 at the left, and rows from 0 at the top, whichever way y grows.
typedef struct LurcherTileGrid {
    struct LurcherVec2 top_left;
    float tile_size;
    // Each count is up to 2,048. Both are 0 in a level with no tiles.
    uint32_t column_count;
    uint32_t row_count;
    // `column_count * row_count` tiles, row by row from the top.
    const LurcherTile *tiles;
} LurcherTileGrid;

// A solid rectangle. In every rectangle, `min` has the lesser x and y, whichever way y grows.
typedef struct LurcherWall {
    struct LurcherVec2 min;
    struct LurcherVec2 max;
    LurcherBool has_id;
    // The id by which `lurcher_set_wall` and `lurcher_remove_wall` know it, if `has_id`.
    uint64_t id;
} LurcherWall;

// The solid triangle under a line.
typedef struct LurcherSlope {
    struct LurcherVec2 from;
    struct LurcherVec2 to;
} LurcherSlope;

// A solid with any outline, of 2 to 512 points.
typedef struct LurcherPolygon {
    const struct LurcherVec2 *points;
    size_t point_count;
} LurcherPolygon;

// A rectangle that top-down and flying routes prefer to go around.
typedef struct LurcherArea {
    struct LurcherVec2 min;
    struct LurcherVec2 max;
    // How many times its length a way through it counts as, from 1 to 100.
    float cost;
} LurcherArea;

// A one-way platform.
typedef struct LurcherPlatform {
    // The left end.
    struct LurcherVec2 at;
    float width;
    // How much higher the right end is than the left.
    float rise;
} LurcherPlatform;

// A one-way platform that the game moves. Each frame says where it is.
typedef struct LurcherMovingPlatform {
    // The stops of its left end.
    const struct LurcherVec2 *points;
    size_t point_count;
    float width;
    float speed;
    // The seconds for which it rests at each stop.
    float wait;
    // Whether it goes from the last stop to the first, and not back the way it came.
    LurcherBool loops;
} LurcherMovingPlatform;

// A ladder, one meter wide.
typedef struct LurcherLadder {
    // The middle of its foot.
    struct LurcherVec2 at;
    float height;
} LurcherLadder;

// A rectangle, or a shape within a rectangle, that kills whatever touches it.
typedef struct LurcherHazard {
    struct LurcherVec2 min;
    struct LurcherVec2 max;
    // The corners of its shape. With none, it fills the rectangle.
    const struct LurcherVec2 *points;
    size_t point_count;
} LurcherHazard;

// A one-way door.
typedef struct LurcherPortal {
    struct LurcherVec2 from;
    struct LurcherVec2 to;
} LurcherPortal;

// A rectangle of the playable part of a top-down level.
typedef struct LurcherBounds {
    struct LurcherVec2 min;
    struct LurcherVec2 max;
} LurcherBounds;

// A named place that scripts can score and travel to.
typedef struct LurcherNode {
    const char *name;
    struct LurcherVec2 at;
    // In a level file, the default is 3 meters.
    float radius;
    // In a level file, the default is 100.
    float desirability;
    // The speed for an enemy that touches it while going left, or `LURCHER_UNSET`.
    float left_speed;
    // The same for going right.
    float right_speed;
    // The height for an enemy to jump from it, or 0.
    float jump;
    const char *const *tags;
    size_t tag_count;
} LurcherNode;

// A link between two nodes of a platformer, which the designer adds or forbids.
typedef struct LurcherHandLink {
    // The names of the two nodes.
    const char *from;
    const char *to;
    // The height of its jump, or `LURCHER_UNSET`.
    float jump;
    // The speed of its jump, or `LURCHER_UNSET`.
    float speed;
    // The action by which the game moves the body, or NULL.
    const char *action;
    // How long that action takes, or `LURCHER_UNSET`.
    float seconds;
    LurcherBool forbid;
} LurcherHandLink;

// A place where bodies enter.
typedef struct LurcherSpawnPoint {
    struct LurcherVec2 at;
    // The direction that a body faces as it enters, or zero for any.
    struct LurcherVec2 facing;
    // What belongs here, such as "player".
    const char *const *tags;
    size_t tag_count;
} LurcherSpawnPoint;

// A named line for enemies to patrol.
typedef struct LurcherPatrolPath {
    const char *name;
    const struct LurcherVec2 *points;
    size_t point_count;
    LurcherBool loops;
} LurcherPatrolPath;

// A level in the game's units. Start it with zeros, which make an empty top-down level. docs/files.md describes each list.
typedef struct LurcherLevel {
    // `sizeof(LurcherLevel)`.
    uint32_t struct_size;
    // Whether it is seen from the side, with gravity, and not from above.
    LurcherBool is_platformer;
    // The downward acceleration in a platformer. It is positive whichever way y grows.
    float gravity;
    struct LurcherTileGrid grid;
    const struct LurcherWall *walls;
    size_t wall_count;
    const struct LurcherSlope *slopes;
    size_t slope_count;
    const struct LurcherPolygon *polygons;
    size_t polygon_count;
    const struct LurcherArea *areas;
    size_t area_count;
    const struct LurcherPlatform *platforms;
    size_t platform_count;
    const struct LurcherMovingPlatform *moving_platforms;
    size_t moving_platform_count;
    const struct LurcherLadder *ladders;
    size_t ladder_count;
    const struct LurcherHazard *hazards;
    size_t hazard_count;
    const struct LurcherPortal *portals;
    size_t portal_count;
    const struct LurcherBounds *bounds;
    size_t bounds_count;
    const struct LurcherNode *nodes;
    size_t node_count;
    const struct LurcherHandLink *links;
    size_t link_count;
    const struct LurcherSpawnPoint *spawns;
    size_t spawn_count;
    const struct LurcherPatrolPath *paths;
    size_t path_count;
} LurcherLevel;

// What holds a body up in a platformer: one of the `LURCHER_FOOTING_` constants.
typedef uint32_t LurcherFooting;

// How the game's character controller moves a body in a platformer, as docs/platformer.md describes.
typedef struct LurcherMovement {
    // How fast its speed approaches its `run` on the ground, or `LURCHER_UNSET` for at once.
    float acceleration;
    // How fast it stops on the ground with no `run`, or `LURCHER_UNSET`.
    float braking;
    // How fast its speed approaches its `run` in the air, or `LURCHER_UNSET`.
    float air_acceleration;
    // What gravity is multiplied by while it is not rising.
    float fall_gravity;
    // Its top falling speed, or `LURCHER_UNSET`.
    float max_fall;
    // What letting go of the jump button multiplies its upward speed by, or `LURCHER_UNSET`.
    float jump_cut;
    // How many times it can jump in the air before it lands.
    uint32_t air_jumps;
    // The speed at which a wall jump leaves the wall. With no wall jump, this and the next are `LURCHER_UNSET`.
    float wall_jump_away;
    float wall_jump_height;
    // The speed of its dash. With no dash, this and the next are `LURCHER_UNSET`.
    float dash_speed;
    float dash_seconds;
    // The height of the highest obstacle that it walks up onto.
    float step_up;
} LurcherMovement;

// Anything that scripts can see, such as a player, an enemy or a pickup. Make it with `lurcher_default_body` or
// `lurcher_body_for`. It holds no pointer, so keep it and copy it as you like.
typedef struct LurcherBody {
    // `sizeof(LurcherBody)`.
    uint32_t struct_size;
    LurcherFooting footing;
    // The game chooses the ids. Each must be unique within a frame.
    uint64_t id;
    struct LurcherVec2 position;
    struct LurcherVec2 velocity;
    // The direction that it looks in, with length 1.
    struct LurcherVec2 facing;
    // The direction that a player is steering in, with a length from 0 to 1.
    struct LurcherVec2 stick;
    // The width and the height.
    struct LurcherVec2 size;
    // The offset from `position` to its middle. If `is_standing`, that is half its height, and only the sign of this y counts.
    struct LurcherVec2 center_offset;
    // In kilograms.
    float mass;
    // The speed that it runs and steers at.
    float speed;
    // The height that it can jump.
    float jump;
    // How fast time runs for its mind, where 1 is normal and 0 is frozen.
    float time_scale;
    // Whether `position` is at its feet, as it is in a platformer.
    LurcherBool is_standing;
    // Whether it ignores gravity.
    LurcherBool flies;
    // Whether a hand-made link may ask it to exceed its own `jump` or `speed`.
    LurcherBool takes_boosts;
    // What scripts and diagnostics call it, or 0.
    LurcherName name;
    // The tags by which scripts find it, such as "player". An unused place holds 0.
    LurcherName tags[LURCHER_MAX_TAGS];
    struct LurcherMovement movement;
} LurcherBody;

// One of the `LURCHER_VALUE_` constants.
typedef uint32_t LurcherValueKind;

// A Lua value. Only the fields that its `kind` names are read, and all zeros make nil.
typedef struct LurcherValue {
    LurcherValueKind kind;
    LurcherBool flag;
    double number;
    struct LurcherVec2 vector;
    uint64_t body;
    const char *text;
    // The key of each item. It is NULL for a list, whose keys are the numbers from 1.
    const struct LurcherValue *keys;
    const struct LurcherValue *items;
    // The number of `items`, or of bytes in `text`. With 0, text is read up to its zero byte, so give empty
    // text as "" or NULL.
    size_t length;
} LurcherValue;

// The value of one of the vocabulary's fields, on one body.
typedef struct LurcherField {
    uint64_t body;
    LurcherName name;
    struct LurcherValue value;
} LurcherField;

// A body as its behavior declares it.
typedef struct LurcherDeclaredBody {
    // It is false for a director, which needs no body.
    LurcherBool has_body;
    struct LurcherBody body;
    // The fields that the script gives its body, such as `health`. List them in your frames.
    const struct LurcherField *fields;
    size_t field_count;
} LurcherDeclaredBody;

// A part of an event, or a param of a spawn.
typedef struct LurcherNamedValue {
    LurcherName name;
    struct LurcherValue value;
} LurcherNamedValue;

// A script's request for a new enemy. Ignore it, or grant it with `lurcher_spawn`.
typedef struct LurcherSpawnRequest {
    // The enemy that asks.
    uint64_t by;
    LurcherName behavior;
    // The preset to start with, or 0.
    LurcherName preset;
    struct LurcherVec2 at;
    struct LurcherVec2 velocity;
    const struct LurcherNamedValue *params;
    size_t param_count;
} LurcherSpawnRequest;

// One enemy's mind, as the last tick left it.
typedef struct LurcherMind {
    LurcherName behavior;
    // The state that ran last, or that will run first.
    LurcherName state;
    // The seconds since it entered that state.
    double state_time;
    // The seconds since its first tick.
    double time;
    // Whether a fault has stopped its script.
    LurcherBool is_parked;
    LurcherBool is_asleep;
} LurcherMind;

// Something that has happened to one body, such as a hit. Its script gets it in the `on` handler of the same name.
typedef struct LurcherEvent {
    uint64_t to;
    // The event's name in the vocabulary.
    LurcherName name;
    LurcherBool has_from;
    // The body that caused the event, if `has_from`.
    uint64_t from;
    // The event's data, such as the "damage" of a "hit". A part that is left out has its default.
    const struct LurcherNamedValue *parts;
    size_t part_count;
} LurcherEvent;

// A sound. Every enemy within its radius gets the event `noise`.
typedef struct LurcherNoise {
    struct LurcherVec2 at;
    float radius;
    LurcherBool has_from;
    // The body that made the sound, if `has_from`. That body does not hear it.
    uint64_t from;
} LurcherNoise;

// Identifies one performance of an action, from its start to its end.
typedef struct LurcherActionId {
    uint64_t body;
    uint32_t serial;
} LurcherActionId;

// Says that an action has ended.
typedef struct LurcherReport {
    struct LurcherActionId action;
    // Whether the action could not be done.
    LurcherBool has_failed;
} LurcherReport;

// Where one of the level's moving platforms is.
typedef struct LurcherPlatformState {
    // The left end of its top.
    struct LurcherVec2 at;
    struct LurcherVec2 velocity;
    // The seconds until a resting platform moves on, or `LURCHER_UNSET` if the game does not know.
    float departs_in;
} LurcherPlatformState;

// The bodies that an attack or a projectile can hit: one of the `LURCHER_HITS_` constants. It never hits its maker. A body's
// team is its field "team", or else "player" for a body with that tag, and "enemy" for any other.
typedef uint32_t LurcherHits;

// A projectile in flight. List it in each frame, so that scripts can dodge it.
typedef struct LurcherProjectile {
    // The body that fired it.
    uint64_t owner;
    // The name of its kind.
    LurcherName kind;
    // Its owner's team, such as "player". 0 stands for "enemy".
    LurcherName team;
    struct LurcherVec2 position;
    struct LurcherVec2 velocity;
    float radius;
    LurcherHits hits;
} LurcherProjectile;

// The game's world at one moment. Start it with zeros. Events, noises and reports are news, so give each only once.
typedef struct LurcherFrame {
    // `sizeof(LurcherFrame)`.
    uint32_t struct_size;
    // The seconds since the previous frame. Zero is a pause, in which no script runs.
    float dt;
    // Every body that scripts can see. Any order works, and the same order as in the last frame is fastest.
    const struct LurcherBody *bodies;
    size_t body_count;
    // The bodies' fields. A field that this frame does not list has the vocabulary's default.
    const struct LurcherField *fields;
    size_t field_count;
    const struct LurcherEvent *events;
    size_t event_count;
    const struct LurcherNoise *noises;
    size_t noise_count;
    const struct LurcherReport *reports;
    size_t report_count;
    // One for each of the level's moving platforms, in the level's order.
    const struct LurcherPlatformState *platforms;
    size_t platform_count;
    // Every projectile that scripts can see.
    const struct LurcherProjectile *projectiles;
    size_t projectile_count;
} LurcherFrame;

// A script's call of one of the vocabulary's functions. It is valid until the callback returns.
typedef struct LurcherCall {
    // The function's name in the vocabulary.
    LurcherName name;
    // The enemy whose script is running.
    uint64_t caller;
    // The body before the colon.
    uint64_t body;
    // One value for each argument that the vocabulary declares.
    const struct LurcherValue *arguments;
    size_t argument_count;
} LurcherCall;

// Answers a call by changing `result`, which starts as the vocabulary's default. Returns NULL, or a message that becomes
// a fault on the script's line. The message, and any text or table in `result`, must stay valid after the callback has
// returned, until the next callback or the end of the tick.
typedef const char *(*LurcherCallCallback)(void *user, const struct LurcherCall *call, struct LurcherValue *result);

// Returns whether one of the game's own obstacles is on the line from `from` to `to`, and if so sets `hit` to the first
// point that is blocked. A `hit` that is not finite becomes a fault on the script's line.
typedef LurcherBool (*LurcherRayCallback)(void *user,
                                          const struct LurcherVec2 *from,
                                          const struct LurcherVec2 *to,
                                          struct LurcherVec2 *hit);

// The game's answers to its scripts. Lurcher calls them only during `lurcher_tick`, and only on that thread. A callback
// must return: it must not throw an exception, raise a Lua error or call `longjmp`.
typedef struct LurcherGame {
    // It is passed to each callback, and may be NULL.
    void *user;
    // With NULL, every function gives its default.
    LurcherCallCallback call;
    // With NULL, only the level blocks sight.
    LurcherRayCallback ray;
} LurcherGame;

// How a walker is crossing a gap: one of the `LURCHER_LINK_` constants.
typedef uint32_t LurcherLinkKind;

// One of the `LURCHER_ZONE_` constants.
typedef uint32_t LurcherZoneKind;

// A place in the world that an attack covers, or that an enemy warns of.
typedef struct LurcherZone {
    LurcherZoneKind kind;
    struct LurcherVec2 center;
    struct LurcherVec2 facing;
    struct LurcherVec2 size;
    float radius;
    float degrees;
    // Whether a body's center must be within an arc's angle, and not just some part of the body.
    LurcherBool needs_center;
} LurcherZone;

// An enemy's field of view, with its tip at the enemy's center. Walls cut it short.
typedef struct LurcherSightCone {
    struct LurcherVec2 facing;
    float range;
    float degrees;
    // How near the enemy is to noticing a body in the cone, from 0 to 1.
    float alertness;
} LurcherSightCone;

// The warnings that an enemy shows in one tick. They are only for display.
typedef struct LurcherTelegraph {
    LurcherBool has_tint;
    // The color to draw the body in: red, green and blue in sRGB.
    uint8_t tint[3];
    // Whether the body blinks.
    LurcherBool flash;
    // How full a bar over the body is, from 0 to 1, or `LURCHER_UNSET` for no bar.
    float meter;
    // A symbol or a word to show over the body, or NULL.
    const char *icon;
    // The places that are about to be dangerous.
    const struct LurcherZone *zones;
    size_t zone_count;
    const struct LurcherSightCone *cones;
    size_t cone_count;
} LurcherTelegraph;

// How one enemy wants to move in this tick. Apply the parts that your game has a use for. A part whose `has_` flag is false
// was not asked for, and is zero.
typedef struct LurcherIntent {
    uint64_t id;
    // Apply it for the length of the physics step.
    struct LurcherVec2 force;
    // Apply it once.
    struct LurcherVec2 impulse;
    // The velocity to move at, for a body that is moved and not pushed.
    struct LurcherVec2 velocity;
    // The direction to look in.
    struct LurcherVec2 facing;
    // The last point that the script pushed toward or followed. It is only for display.
    struct LurcherVec2 aim;
    // The position to put the enemy at.
    struct LurcherVec2 teleport;
    // The horizontal speed to hold. Positive is to the right.
    float run;
    // The height to jump, in the tick in which the button is pressed.
    float jump;
    // The speed to climb a ladder at. Positive is up, and a negative speed also drops through a one-way platform.
    float climb;
    // The upward speed to have in this tick, whatever gravity does.
    float rise;
    LurcherBool has_velocity;
    LurcherBool has_facing;
    LurcherBool has_aim;
    LurcherBool has_teleport;
    LurcherBool has_run;
    LurcherBool has_jump;
    LurcherBool has_climb;
    LurcherBool has_rise;
    // Whether the jump button is down.
    LurcherBool hold_jump;
    // Whether to start a dash, in the direction of `run`.
    LurcherBool dash;
    // Whether to remove the enemy, with no death, and detach its mind.
    LurcherBool despawns;
    // The link that a walker is taking, from which a game can choose an animation.
    LurcherLinkKind link;
    // Where its feet should land on that link.
    struct LurcherVec2 landing;
    // What the enemy shows to the player, or NULL.
    const struct LurcherTelegraph *telegraph;
} LurcherIntent;

// One of the `LURCHER_SHAPE_` constants.
typedef uint32_t LurcherShapeKind;

// The shape of an attack. `lurcher_attack_stage` places it in the world.
typedef struct LurcherShape {
    LurcherShapeKind kind;
    // From the attacker's center, with x the way that the attacker faces.
    struct LurcherVec2 offset;
    struct LurcherVec2 size;
    float radius;
    float degrees;
} LurcherShape;

// The shots that an attack fires as its active phase begins.
typedef struct LurcherGun {
    // The name of the kind of projectile, or 0 if the attack has no gun.
    LurcherName projectile;
    // The speed of each shot, or `LURCHER_UNSET` if the shooter's body decides.
    float speed;
    // Unless this is `LURCHER_UNSET`, a shot does not fly, but hits at once whatever is this near.
    float range;
    // The number of shots, up to 1,000.
    uint32_t count;
    // The degrees from the first shot to the last.
    float spread;
    // The seconds until the shooter can fire again.
    float reload;
    // How far away enemies hear a player fire it.
    float noise;
} LurcherGun;

// An attack from `attacks.ron`, as docs/fights.md describes. It holds no pointer, so copy it for as long as it runs.
typedef struct LurcherAttack {
    LurcherName name;
    // The seconds of each of the three phases. It can hit only in the second.
    float startup;
    float active;
    float recovery;
    // The health that a hit takes. It also multiplies the damage of the gun's shots.
    float damage;
    // The speed at which a hit throws its victim back.
    float knockback;
    // A further shove, which moves a heavy victim less than a light one.
    float impulse;
    // The speed at which the attacker moves ahead during the active phase.
    float lunge;
    LurcherHits hits;
    struct LurcherShape shape;
    struct LurcherGun gun;
    // If the attack has this, it takes the place of `gun` in a platformer.
    struct LurcherGun platformer_gun;
} LurcherAttack;

// Something that a script asks the game to start, such as an attack. It runs until a frame reports its end.
typedef struct LurcherAction {
    struct LurcherActionId id;
    // The action's name in the vocabulary.
    LurcherName name;
    const struct LurcherValue *arguments;
    size_t argument_count;
    // The attack that it starts, with any numbers that the script has changed, or NULL if it is no attack.
    const struct LurcherAttack *attack;
} LurcherAction;

// A script's request for one projectile.
typedef struct LurcherShot {
    // The enemy that fires.
    uint64_t by;
    // The name of the kind of projectile.
    LurcherName kind;
    struct LurcherVec2 from;
    struct LurcherVec2 velocity;
} LurcherShot;

// What the enemies decided in one tick. Each list is in order of the enemies' ids.
typedef struct LurcherDecisions {
    // One for each enemy that ran without a fault.
    const struct LurcherIntent *intents;
    size_t intent_count;
    // The actions to stop. Stop these before you start the new `actions`.
    const struct LurcherActionId *canceled;
    size_t canceled_count;
    const struct LurcherAction *actions;
    size_t action_count;
    const struct LurcherShot *shots;
    size_t shot_count;
    // The fields that scripts ask the game to set. Nil asks for the value that the body started with.
    const struct LurcherField *field_changes;
    size_t field_change_count;
    const struct LurcherSpawnRequest *spawn_requests;
    size_t spawn_request_count;
} LurcherDecisions;

// One of the `LURCHER_SEVERITY_` constants.
typedef uint32_t LurcherSeverity;

// A message for the designer about a script or a data file.
typedef struct LurcherDiagnostic {
    LurcherSeverity severity;
    // The line, counted from 1, or 0 if there is none.
    uint32_t line;
    // The column, in the same way.
    uint32_t column;
    LurcherBool has_enemy;
    // The enemy whose script was running, if `has_enemy`.
    uint64_t enemy;
    const char *file;
    const char *message;
    // What to do about it, or NULL.
    const char *help;
    // All of the above as a compiler would print it, with the line of source.
    const char *text;
} LurcherDiagnostic;

// One of the `LURCHER_PHASE_` constants.
typedef uint32_t LurcherPhase;

// What an attack is doing during one step.
typedef struct LurcherAttackStage {
    // A step in which the active phase begins is always active, so that no step is too long to hit.
    LurcherPhase phase;
    // How much of that phase has passed, from 0 to 1.
    float progress;
    // The place that the attack covers. It hits there only while it is active.
    struct LurcherZone zone;
} LurcherAttackStage;

// A kind of projectile from `attacks.ron`, as docs/fights.md describes.
typedef struct LurcherProjectileKind {
    LurcherName name;
    float radius;
    float damage;
    float knockback;
    float impulse;
    float lifetime;
    // Subtract this from the velocity's y in each second, whichever way the game's y grows.
    float gravity;
    // How many times it bounces off walls.
    uint32_t bounces;
    // How many bodies it passes through.
    uint32_t pierces;
    LurcherBool through_walls;
    LurcherHits hits;
    // The behavior that steers it, for `lurcher_attach_projectile`, or 0.
    LurcherName script;
} LurcherProjectileKind;

// The call has succeeded.
#define LURCHER_OK 0

// A pointer is null, text is not UTF-8, a `struct_size` is wrong, or a number is none of its constants.
#define LURCHER_BAD_ARGUMENT 1

// The runtime has been destroyed, or was never made.
#define LURCHER_STALE_HANDLE 2

// The runtime is in another call, on this thread or on another.
#define LURCHER_BUSY 3

// Some scripts did not load, or are gone while enemies run them, and keep their last good code.
// The other scripts did load.
#define LURCHER_BROKEN_SCRIPTS 4

// A file, a folder or a port cannot be read, written or opened, or a file has errors.
#define LURCHER_BAD_FILE 5

// There is no behavior, attack or projectile of that name, or no such param or memory slot to read.
#define LURCHER_UNKNOWN_NAME 6

// The body has no mind.
#define LURCHER_NOT_ATTACHED 7

// The config, frame, level, tile, snapshot, param or value does not fit. Nothing has changed.
#define LURCHER_REFUSED 8

// Lurcher has a bug. All that you can still do with the runtime is to destroy it.
#define LURCHER_INTERNAL_ERROR 9

// Open space.
#define LURCHER_TILE_EMPTY 0

// A wall.
#define LURCHER_TILE_SOLID 1

// A one-way platform along the top edge of the square, in a platformer.
#define LURCHER_TILE_PLATFORM 2

// A part of a ladder, in a platformer.
#define LURCHER_TILE_LADDER 3

// A square that kills whatever touches it.
#define LURCHER_TILE_HAZARD 4

// Nothing holds the body up.
#define LURCHER_FOOTING_AIR 0

// The body stands on a floor.
#define LURCHER_FOOTING_GROUND 1

// The body is on a ladder.
#define LURCHER_FOOTING_LADDER 2

// A file did not load, or a script failed and its enemy is parked.
#define LURCHER_SEVERITY_ERROR 0

// Something has happened that the designer should know about.
#define LURCHER_SEVERITY_NOTE 1

// A script has called `print`.
#define LURCHER_SEVERITY_PRINT 2

// The bodies of any other team.
#define LURCHER_HITS_FOES 0

// The bodies of any other team, and every player.
#define LURCHER_HITS_FOES_AND_PLAYERS 1

// Every body.
#define LURCHER_HITS_EVERYONE 2

// The attack hits nothing itself.
#define LURCHER_SHAPE_NONE 0

// A rectangle of `size` at `offset`.
#define LURCHER_SHAPE_BOX 1

// A disk of `radius` at `offset`.
#define LURCHER_SHAPE_CIRCLE 2

// A slice of `degrees`, of a disk of `radius` around the attacker's center.
#define LURCHER_SHAPE_ARC 3

// A slice of `degrees` that extends `radius` past the attacker's edge.
#define LURCHER_SHAPE_REACH 4

// The wind-up, which warns of the attack.
#define LURCHER_PHASE_STARTUP 0

// The attack can hit.
#define LURCHER_PHASE_ACTIVE 1

// The attack is spent, and the attacker is not yet free.
#define LURCHER_PHASE_RECOVERY 2

// The enemy is on no link.
#define LURCHER_LINK_NONE 0

// It walks along the ground.
#define LURCHER_LINK_WALK 1

// It falls off an edge, or through a one-way platform.
#define LURCHER_LINK_DROP 2

// It jumps.
#define LURCHER_LINK_JUMP 3

// It climbs.
#define LURCHER_LINK_LADDER 4

// It enters a portal.
#define LURCHER_LINK_PORTAL 5

// It jumps again in the air.
#define LURCHER_LINK_AIR_JUMP 6

// It dashes through the air.
#define LURCHER_LINK_DASH 7

// It jumps off a wall.
#define LURCHER_LINK_WALL_JUMP 8

// It rides a moving platform.
#define LURCHER_LINK_RIDE 9

// The game moves it, by the action of a hand-made link.
#define LURCHER_LINK_ACTION 10

// No zone, as for an attack with no shape.
#define LURCHER_ZONE_NONE 0

// A rectangle of `size`, whose length lies along `facing`.
#define LURCHER_ZONE_BOX 1

// A slice of a disk of `radius`, whose middle is along `facing`. With 360 `degrees` it is the whole disk.
#define LURCHER_ZONE_ARC 2

// No value.
#define LURCHER_VALUE_NIL 0

// True or false, in `flag`.
#define LURCHER_VALUE_BOOL 1

// A finite number, in `number`.
#define LURCHER_VALUE_NUMBER 2

// A string, in `text`.
#define LURCHER_VALUE_TEXT 3

// A vector, in `vector`.
#define LURCHER_VALUE_VECTOR 4

// A body, whose id is in `body`.
#define LURCHER_VALUE_BODY 5

// A table, in `keys` and `items`.
#define LURCHER_VALUE_TABLE 6

// A node of the level, whose name is in `text`.
#define LURCHER_VALUE_NODE 7

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Returns why the last call that failed on this thread did so, or "" if none has. The text is valid until another call
// fails on this thread.
const char *lurcher_last_error(void);

// Returns Lurcher's version, such as "0.1.0". The text is always valid.
const char *lurcher_version(void);

// Makes a runtime with no scripts, whose level is an endless plain. It is yours until `lurcher_destroy`.
LurcherStatus lurcher_create(const struct LurcherConfig *config, LurcherRuntime *runtime);

// Ends the runtime's recording, stops its listening and watching, and frees it with all that it has passed out.
LurcherStatus lurcher_destroy(LurcherRuntime runtime);

// Sets the seed for the minds that are attached or restarted from now on.
LurcherStatus lurcher_set_seed(LurcherRuntime runtime, uint64_t seed);

// Lets the workbench attach under `name`, on the loopback address. Whoever attaches can replace your scripts, so do not
// call this in the build that you ship.
LurcherStatus lurcher_listen(LurcherRuntime runtime, const char *name);

// Closes the workbench's port and its connections.
LurcherStatus lurcher_stop_listening(LurcherRuntime runtime);

// Says whether the workbench asks the game to stand still. To honor that, call this once in each frame, and skip the
// frame's update if it says so.
LurcherStatus lurcher_should_pause(LurcherRuntime runtime, LurcherBool *should_pause);

// Gives the name for `text`. Do this once for each name, and not in each frame. It works with no runtime, and in a callback.
// Names are never freed, and there can be 1,000,000.
LurcherStatus lurcher_intern(const char *text,
                             LurcherName *name);

// Returns the text of a name, or "" for a number that is no name.
const char *lurcher_name_text(LurcherName name);

// Loads every script under `folder`, in place of those that were loaded or watched before. The vocabulary and the attacks
// come from `content/game.ron` and `content/attacks.ron` beside the folder, or else are the sandbox's.
LurcherStatus lurcher_load(LurcherRuntime runtime,
                           const char *folder);

// Does the same as `lurcher_load`, and then again after each save, at the start of `lurcher_tick` or in
// `lurcher_should_pause`. A broken script is not a failure here, but a diagnostic.
LurcherStatus lurcher_watch(LurcherRuntime runtime, const char *folder);

// Does the same as `lurcher_load`, for files that the game has read from its own archive. `vocabulary` is the text of a
// `game.ron`, and `attacks` that of an `attacks.ron`. Either may be NULL, for a project that has no such file.
LurcherStatus lurcher_load_texts(LurcherRuntime runtime,
                                 const struct LurcherScript *scripts,
                                 size_t script_count,
                                 const char *vocabulary,
                                 const char *attacks);

// Sets the level from a level file, which may link to an LDtk or Tiled map. A file is always in meters with y up, and its
// origin is the game's.
LurcherStatus lurcher_load_level(LurcherRuntime runtime,
                                 const char *path);

// Does the same as `lurcher_load_level`, from the text of a level file that links to no map.
LurcherStatus lurcher_load_level_text(LurcherRuntime runtime, const char *text);

// Sets a level that the game has built from its own geometry.
LurcherStatus lurcher_set_level(LurcherRuntime runtime, const struct LurcherLevel *level);

// Gives the level as it is now, in the game's units, from which the game can make its own walls and spawns.
LurcherStatus lurcher_get_level(LurcherRuntime runtime, struct LurcherLevel *level);

// Adds a wall, such as a closed door, in place of any wall with this id.
LurcherStatus lurcher_set_wall(LurcherRuntime runtime, uint64_t id, float min_x, float min_y, float max_x, float max_y);

// Takes away the wall with this id, if there is one.
LurcherStatus lurcher_remove_wall(LurcherRuntime runtime, uint64_t id);

// Builds the pathfinding data for bodies like `body`. Call it after setting the level, or the first tick that needs a
// route is slow.
LurcherStatus lurcher_prepare_routes(LurcherRuntime runtime, const struct LurcherBody *body);

// Changes one tile. Only the routes near it are worked out again.
LurcherStatus lurcher_set_tile(LurcherRuntime runtime, int32_t column, int32_t row, LurcherTile tile);

// Gives one tile as it is now. It returns `LURCHER_REFUSED` if the level has no tile there.
LurcherStatus lurcher_get_tile(LurcherRuntime runtime, int32_t column, int32_t row, LurcherTile *tile);

// Gives the column and the row of the tile at a point. It returns `LURCHER_REFUSED` if the level has no tile there.
LurcherStatus lurcher_locate_tile(LurcherRuntime runtime, float x, float y, int32_t *column, int32_t *row);

// Gives a body of the default size, mass, speed and jump, with no tags. In a platformer a body's position is at its feet,
// so set the level first.
LurcherStatus lurcher_default_body(LurcherRuntime runtime,
                                   uint64_t id,
                                   float x,
                                   float y,
                                   struct LurcherBody *body);

// Does the same as `lurcher_default_body`, with the values that `behavior` declares.
LurcherStatus lurcher_body_for(LurcherRuntime runtime,
                               const char *behavior,
                               uint64_t id,
                               float x,
                               float y,
                               struct LurcherDeclaredBody *declared);

// Adds a tag to a body, unless the body has it.
LurcherStatus lurcher_add_tag(struct LurcherBody *body, const char *tag);

// Gives a body a fresh mind that runs `behavior`, in place of any that it had. The mind runs in each tick whose frame has
// the body.
LurcherStatus lurcher_attach(LurcherRuntime runtime,
                             uint64_t id,
                             const char *behavior);

// Drops a body's mind, if it has one.
LurcherStatus lurcher_detach(LurcherRuntime runtime, uint64_t id);

// Starts a mind afresh, as for a respawn. It keeps what the game has set on it, such as its params.
LurcherStatus lurcher_restart(LurcherRuntime runtime, uint64_t id);

// Grants a script's request: attaches the behavior to `id` with its params and its owner, and gives its body.
LurcherStatus lurcher_spawn(LurcherRuntime runtime,
                            uint64_t id,
                            const struct LurcherSpawnRequest *request,
                            struct LurcherDeclaredBody *declared);

// Sets one enemy's param to a number, a boolean or text. With NULL, the param goes back to the script's default.
LurcherStatus lurcher_set_param(LurcherRuntime runtime,
                                uint64_t id,
                                const char *name,
                                const struct LurcherValue *value);

// Gives the value that one enemy's param has now.
LurcherStatus lurcher_get_param(LurcherRuntime runtime, uint64_t id, const char *name, struct LurcherValue *value);

// Sets one slot of an enemy's memory. Lengths in memory are in meters with y up, as the script sees them.
LurcherStatus lurcher_set_memory(LurcherRuntime runtime,
                                 uint64_t id,
                                 const char *name,
                                 const struct LurcherValue *value);

// Gives the value in one slot of an enemy's memory.
LurcherStatus lurcher_get_memory(LurcherRuntime runtime, uint64_t id, const char *name, struct LurcherValue *value);

// Gives an enemy's behavior, state and clocks. `mind` may be NULL, to ask only whether the body has a mind.
LurcherStatus lurcher_inspect(LurcherRuntime runtime, uint64_t id, struct LurcherMind *mind);

// Says whether an enemy's script handles `event`, so that the game can skip the work of finding such events.
LurcherStatus lurcher_hears(LurcherRuntime runtime, uint64_t id, const char *event, LurcherBool *hears);

// Puts an enemy in a group, whose blackboard, tokens and slots it then shares. NULL is its behavior's own group.
LurcherStatus lurcher_set_group(LurcherRuntime runtime, uint64_t id, const char *group);

// Wipes what every group shares, as for a new game.
LurcherStatus lurcher_forget_groups(LurcherRuntime runtime);

// Sets how many times a second an enemy thinks, from 0.01 to 1,000. With `LURCHER_UNSET`, its behavior decides.
LurcherStatus lurcher_set_think_rate(LurcherRuntime runtime, uint64_t id, float rate);

// Says whether an enemy is meant to overlap other enemies, so that they do not avoid each other.
LurcherStatus lurcher_set_overlaps(LurcherRuntime runtime, uint64_t id, LurcherBool overlaps);

// Sets the body that an enemy's script knows as `me.owner`. With NULL, it has none.
LurcherStatus lurcher_set_owner(LurcherRuntime runtime, uint64_t id, const uint64_t *owner);

// Runs every enemy whose body is in `frame`. `game` may be NULL. An enemy whose script faults is no failure: it is parked,
// gives no intent, and leaves a diagnostic. After a failure no script has run, and `decisions` is empty.
LurcherStatus lurcher_tick(LurcherRuntime runtime,
                           const struct LurcherFrame *frame,
                           const struct LurcherGame *game,
                           struct LurcherDecisions *decisions);

// Returns one enemy's intent from among `decisions`, or NULL if that enemy gave none.
const struct LurcherIntent *lurcher_find_intent(const struct LurcherDecisions *decisions, uint64_t id);

// Gives the diagnostics since the last call. Call it in each frame and show them, or a broken enemy only stands still.
LurcherStatus lurcher_take_diagnostics(LurcherRuntime runtime,
                                       const struct LurcherDiagnostic **diagnostics,
                                       size_t *count);

// Gives the attack called `name`, as for a player's weapon. An enemy's action comes with its attack.
LurcherStatus lurcher_get_attack(LurcherRuntime runtime, const char *name, struct LurcherAttack *attack);

// Gives what an attack does in the step from `old_age` to `age`, in seconds since it began. It has ended once its age
// reaches the sum of its three phases.
LurcherStatus lurcher_attack_stage(const struct LurcherAttack *attack,
                                   const struct LurcherBody *attacker,
                                   float old_age,
                                   float age,
                                   struct LurcherAttackStage *stage);

// Gives the impulse with which a hit throws `victim` away from `attacker`.
LurcherStatus lurcher_attack_impulse(const struct LurcherAttack *attack,
                                     const struct LurcherBody *attacker,
                                     const struct LurcherBody *victim,
                                     struct LurcherVec2 *impulse);

// Says whether `body` is in `zone`, even partly. Walls make no difference.
LurcherStatus lurcher_zone_overlaps(const struct LurcherZone *zone,
                                    const struct LurcherBody *body,
                                    LurcherBool *overlaps);

// Writes points around a zone's edge to your array, for drawing it. A fan of triangles from the first point fills the
// zone. A `capacity` of `LURCHER_MAX_OUTLINE_POINTS` is always enough.
LurcherStatus lurcher_zone_outline(const struct LurcherZone *zone,
                                   struct LurcherVec2 *points,
                                   size_t capacity,
                                   size_t *count);

// Writes the direction of each shot to your array, for a gun that points along the aim, which may have any length. The
// gun's `count` is enough `capacity`.
LurcherStatus lurcher_gun_directions(const struct LurcherGun *gun,
                                     float aim_x,
                                     float aim_y,
                                     struct LurcherVec2 *points,
                                     size_t capacity,
                                     size_t *count);

// Gives how far along its way to a point a projectile first touches `body`, from 0 to 1, or `LURCHER_UNSET` if it misses.
LurcherStatus lurcher_projectile_first_touch(const struct LurcherProjectile *projectile,
                                             float to_x,
                                             float to_y,
                                             const struct LurcherBody *body,
                                             float *fraction);

// Says whether `body` faces a hit that comes from a direction, within an arc of `degrees`. This is the test for a shield.
LurcherStatus lurcher_body_faces(const struct LurcherBody *body,
                                 float toward_attacker_x,
                                 float toward_attacker_y,
                                 float degrees,
                                 LurcherBool *faces);

// Gives the kind of projectile called `name`, as a shot or a gun names it.
LurcherStatus lurcher_get_projectile_kind(LurcherRuntime runtime, LurcherName name, struct LurcherProjectileKind *kind);

// Gives a projectile a mind that runs `script`, and gives its body. Keep that body at the projectile in each frame, steer
// the projectile by the body's intent, and detach it when the projectile ends.
LurcherStatus lurcher_attach_projectile(LurcherRuntime runtime,
                                        uint64_t id,
                                        const char *script,
                                        const struct LurcherProjectile *projectile,
                                        struct LurcherDeclaredBody *declared);

// Gives every mind, and the walls and tiles that the game has changed, as bytes for a saved game or a rollback. The bytes
// can be restored on any platform, and by later versions of Lurcher.
LurcherStatus lurcher_snapshot(LurcherRuntime runtime,
                               const uint8_t **bytes,
                               size_t *length);

// Replaces every mind with those of a snapshot, and puts the walls and tiles back as they were. Load the scripts first.
LurcherStatus lurcher_restore(LurcherRuntime runtime, const uint8_t *bytes, size_t length);

// Gives one enemy's mind as bytes, as for a room that is unloaded. The enemy goes on running until you detach it.
LurcherStatus lurcher_save_mind(LurcherRuntime runtime, uint64_t id, const uint8_t **bytes, size_t *length);

// Gives a body a saved mind, in place of any that it has. The actions that the mind was waiting for have failed.
LurcherStatus lurcher_restore_mind(LurcherRuntime runtime, uint64_t id, const uint8_t *bytes, size_t length);

// Gives a hash of every mind. Two runs that agree have the same hash, on any platform.
LurcherStatus lurcher_hash(LurcherRuntime runtime, uint64_t *hash);

// Records from now on into the file at `path`, which is replaced if it exists. `lurcher FILE` opens it in the workbench.
LurcherStatus lurcher_start_recording(LurcherRuntime runtime,
                                      const char *path);

// Ends the recording, and waits until it is written. It fails if any of the recording could not be written.
LurcherStatus lurcher_stop_recording(LurcherRuntime runtime);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LURCHER_H */
