-- Lurcher for LÖVE 11 and for plain LuaJIT. docs/love.md is the guide to it.
--
-- This is one file so that a game can copy it. In order, it has the C declarations, errors, finding files, the
-- library, the conversions between Lua tables and C structs, and the runtime's methods.

local ffi = require("ffi")

-- A hot reloader may run this file again, but LuaJIT lets a struct be declared only once.
if not pcall(ffi.typeof, "LurcherConfig") then
-- This block is generated from lurcher.h. Do not edit it.
ffi.cdef [[
enum { LURCHER_ABI_VERSION = 1 };
enum { LURCHER_MAX_TAGS = 8 };
enum { LURCHER_MAX_OUTLINE_POINTS = 50 };
typedef int32_t LurcherStatus;
typedef uint8_t LurcherBool;
typedef struct LurcherLimits { size_t script_bytes; size_t file_bytes; size_t bodies; size_t spawn_population; size_t memory_values; size_t memory_depth; size_t call_bytes; size_t heap_bytes; uint32_t call_steps; uint32_t call_millis; } LurcherLimits;
typedef struct LurcherConfig { uint32_t struct_size; uint32_t abi_version; uint64_t seed; float units_per_meter; LurcherBool y_down; uint32_t threads; struct LurcherLimits limits; } LurcherConfig;
typedef uint64_t LurcherRuntime;
typedef uint32_t LurcherName;
typedef struct LurcherScript { const char *path; const char *text; size_t length; } LurcherScript;
typedef struct LurcherVec2 { float x; float y; } LurcherVec2;
typedef uint8_t LurcherTile;
typedef struct LurcherTileGrid { struct LurcherVec2 top_left; float tile_size; uint32_t column_count; uint32_t row_count; const LurcherTile *tiles; } LurcherTileGrid;
typedef struct LurcherWall { struct LurcherVec2 min; struct LurcherVec2 max; LurcherBool has_id; uint64_t id; } LurcherWall;
typedef struct LurcherSlope { struct LurcherVec2 from; struct LurcherVec2 to; } LurcherSlope;
typedef struct LurcherPolygon { const struct LurcherVec2 *points; size_t point_count; } LurcherPolygon;
typedef struct LurcherArea { struct LurcherVec2 min; struct LurcherVec2 max; float cost; } LurcherArea;
typedef struct LurcherPlatform { struct LurcherVec2 at; float width; float rise; } LurcherPlatform;
typedef struct LurcherMovingPlatform { const struct LurcherVec2 *points; size_t point_count; float width; float speed; float wait; LurcherBool loops; } LurcherMovingPlatform;
typedef struct LurcherLadder { struct LurcherVec2 at; float height; } LurcherLadder;
typedef struct LurcherHazard { struct LurcherVec2 min; struct LurcherVec2 max; const struct LurcherVec2 *points; size_t point_count; } LurcherHazard;
typedef struct LurcherPortal { struct LurcherVec2 from; struct LurcherVec2 to; } LurcherPortal;
typedef struct LurcherBounds { struct LurcherVec2 min; struct LurcherVec2 max; } LurcherBounds;
typedef struct LurcherNode { const char *name; struct LurcherVec2 at; float radius; float desirability; float left_speed; float right_speed; float jump; const char *const *tags; size_t tag_count; } LurcherNode;
typedef struct LurcherHandLink { const char *from; const char *to; float jump; float speed; const char *action; float seconds; LurcherBool forbid; } LurcherHandLink;
typedef struct LurcherSpawnPoint { struct LurcherVec2 at; struct LurcherVec2 facing; const char *const *tags; size_t tag_count; } LurcherSpawnPoint;
typedef struct LurcherPatrolPath { const char *name; const struct LurcherVec2 *points; size_t point_count; LurcherBool loops; } LurcherPatrolPath;
typedef struct LurcherLevel { uint32_t struct_size; LurcherBool is_platformer; float gravity; struct LurcherTileGrid grid; const struct LurcherWall *walls; size_t wall_count; const struct LurcherSlope *slopes; size_t slope_count; const struct LurcherPolygon *polygons; size_t polygon_count; const struct LurcherArea *areas; size_t area_count; const struct LurcherPlatform *platforms; size_t platform_count; const struct LurcherMovingPlatform *moving_platforms; size_t moving_platform_count; const struct LurcherLadder *ladders; size_t ladder_count; const struct LurcherHazard *hazards; size_t hazard_count; const struct LurcherPortal *portals; size_t portal_count; const struct LurcherBounds *bounds; size_t bounds_count; const struct LurcherNode *nodes; size_t node_count; const struct LurcherHandLink *links; size_t link_count; const struct LurcherSpawnPoint *spawns; size_t spawn_count; const struct LurcherPatrolPath *paths; size_t path_count; } LurcherLevel;
typedef uint32_t LurcherFooting;
typedef struct LurcherMovement { float acceleration; float braking; float air_acceleration; float fall_gravity; float max_fall; float jump_cut; uint32_t air_jumps; float wall_jump_away; float wall_jump_height; float dash_speed; float dash_seconds; float step_up; } LurcherMovement;
typedef struct LurcherBody { uint32_t struct_size; LurcherFooting footing; uint64_t id; struct LurcherVec2 position; struct LurcherVec2 velocity; struct LurcherVec2 facing; struct LurcherVec2 stick; struct LurcherVec2 size; struct LurcherVec2 center_offset; float mass; float speed; float jump; float time_scale; LurcherBool is_standing; LurcherBool flies; LurcherBool takes_boosts; LurcherName name; LurcherName tags[LURCHER_MAX_TAGS]; struct LurcherMovement movement; } LurcherBody;
typedef uint32_t LurcherValueKind;
typedef struct LurcherValue { LurcherValueKind kind; LurcherBool flag; double number; struct LurcherVec2 vector; uint64_t body; const char *text; const struct LurcherValue *keys; const struct LurcherValue *items; size_t length; } LurcherValue;
typedef struct LurcherField { uint64_t body; LurcherName name; struct LurcherValue value; } LurcherField;
typedef struct LurcherDeclaredBody { LurcherBool has_body; struct LurcherBody body; const struct LurcherField *fields; size_t field_count; } LurcherDeclaredBody;
typedef struct LurcherNamedValue { LurcherName name; struct LurcherValue value; } LurcherNamedValue;
typedef struct LurcherSpawnRequest { uint64_t by; LurcherName behavior; LurcherName preset; struct LurcherVec2 at; struct LurcherVec2 velocity; const struct LurcherNamedValue *params; size_t param_count; } LurcherSpawnRequest;
typedef struct LurcherMind { LurcherName behavior; LurcherName state; double state_time; double time; LurcherBool is_parked; LurcherBool is_asleep; } LurcherMind;
typedef struct LurcherEvent { uint64_t to; LurcherName name; LurcherBool has_from; uint64_t from; const struct LurcherNamedValue *parts; size_t part_count; } LurcherEvent;
typedef struct LurcherNoise { struct LurcherVec2 at; float radius; LurcherBool has_from; uint64_t from; } LurcherNoise;
typedef struct LurcherActionId { uint64_t body; uint32_t serial; } LurcherActionId;
typedef struct LurcherReport { struct LurcherActionId action; LurcherBool has_failed; } LurcherReport;
typedef struct LurcherPlatformState { struct LurcherVec2 at; struct LurcherVec2 velocity; float departs_in; } LurcherPlatformState;
typedef uint32_t LurcherHits;
typedef struct LurcherProjectile { uint64_t owner; LurcherName kind; LurcherName team; struct LurcherVec2 position; struct LurcherVec2 velocity; float radius; LurcherHits hits; } LurcherProjectile;
typedef struct LurcherFrame { uint32_t struct_size; float dt; const struct LurcherBody *bodies; size_t body_count; const struct LurcherField *fields; size_t field_count; const struct LurcherEvent *events; size_t event_count; const struct LurcherNoise *noises; size_t noise_count; const struct LurcherReport *reports; size_t report_count; const struct LurcherPlatformState *platforms; size_t platform_count; const struct LurcherProjectile *projectiles; size_t projectile_count; } LurcherFrame;
typedef struct LurcherCall { LurcherName name; uint64_t caller; uint64_t body; const struct LurcherValue *arguments; size_t argument_count; } LurcherCall;
typedef const char *(*LurcherCallCallback)(void *user, const struct LurcherCall *call, struct LurcherValue *result);
typedef LurcherBool (*LurcherRayCallback)(void *user, const struct LurcherVec2 *from, const struct LurcherVec2 *to, struct LurcherVec2 *hit);
typedef struct LurcherGame { void *user; LurcherCallCallback call; LurcherRayCallback ray; } LurcherGame;
typedef uint32_t LurcherLinkKind;
typedef uint32_t LurcherZoneKind;
typedef struct LurcherZone { LurcherZoneKind kind; struct LurcherVec2 center; struct LurcherVec2 facing; struct LurcherVec2 size; float radius; float degrees; LurcherBool needs_center; } LurcherZone;
typedef struct LurcherSightCone { struct LurcherVec2 facing; float range; float degrees; float alertness; } LurcherSightCone;
typedef struct LurcherTelegraph { LurcherBool has_tint; uint8_t tint[3]; LurcherBool flash; float meter; const char *icon; const struct LurcherZone *zones; size_t zone_count; const struct LurcherSightCone *cones; size_t cone_count; } LurcherTelegraph;
typedef struct LurcherIntent { uint64_t id; struct LurcherVec2 force; struct LurcherVec2 impulse; struct LurcherVec2 velocity; struct LurcherVec2 facing; struct LurcherVec2 aim; struct LurcherVec2 teleport; float run; float jump; float climb; float rise; LurcherBool has_velocity; LurcherBool has_facing; LurcherBool has_aim; LurcherBool has_teleport; LurcherBool has_run; LurcherBool has_jump; LurcherBool has_climb; LurcherBool has_rise; LurcherBool hold_jump; LurcherBool dash; LurcherBool despawns; LurcherLinkKind link; struct LurcherVec2 landing; const struct LurcherTelegraph *telegraph; } LurcherIntent;
typedef uint32_t LurcherShapeKind;
typedef struct LurcherShape { LurcherShapeKind kind; struct LurcherVec2 offset; struct LurcherVec2 size; float radius; float degrees; } LurcherShape;
typedef struct LurcherGun { LurcherName projectile; float speed; float range; uint32_t count; float spread; float reload; float noise; } LurcherGun;
typedef struct LurcherAttack { LurcherName name; float startup; float active; float recovery; float damage; float knockback; float impulse; float lunge; LurcherHits hits; struct LurcherShape shape; struct LurcherGun gun; struct LurcherGun platformer_gun; } LurcherAttack;
typedef struct LurcherAction { struct LurcherActionId id; LurcherName name; const struct LurcherValue *arguments; size_t argument_count; const struct LurcherAttack *attack; } LurcherAction;
typedef struct LurcherShot { uint64_t by; LurcherName kind; struct LurcherVec2 from; struct LurcherVec2 velocity; } LurcherShot;
typedef struct LurcherDecisions { const struct LurcherIntent *intents; size_t intent_count; const struct LurcherActionId *canceled; size_t canceled_count; const struct LurcherAction *actions; size_t action_count; const struct LurcherShot *shots; size_t shot_count; const struct LurcherField *field_changes; size_t field_change_count; const struct LurcherSpawnRequest *spawn_requests; size_t spawn_request_count; } LurcherDecisions;
typedef uint32_t LurcherSeverity;
typedef struct LurcherDiagnostic { LurcherSeverity severity; uint32_t line; uint32_t column; LurcherBool has_enemy; uint64_t enemy; const char *file; const char *message; const char *help; const char *text; } LurcherDiagnostic;
typedef uint32_t LurcherPhase;
typedef struct LurcherAttackStage { LurcherPhase phase; float progress; struct LurcherZone zone; } LurcherAttackStage;
typedef struct LurcherProjectileKind { LurcherName name; float radius; float damage; float knockback; float impulse; float lifetime; float gravity; uint32_t bounces; uint32_t pierces; LurcherBool through_walls; LurcherHits hits; LurcherName script; } LurcherProjectileKind;
enum { LURCHER_OK = 0 };
enum { LURCHER_BAD_ARGUMENT = 1 };
enum { LURCHER_STALE_HANDLE = 2 };
enum { LURCHER_BUSY = 3 };
enum { LURCHER_BROKEN_SCRIPTS = 4 };
enum { LURCHER_BAD_FILE = 5 };
enum { LURCHER_UNKNOWN_NAME = 6 };
enum { LURCHER_NOT_ATTACHED = 7 };
enum { LURCHER_REFUSED = 8 };
enum { LURCHER_INTERNAL_ERROR = 9 };
enum { LURCHER_TILE_EMPTY = 0 };
enum { LURCHER_TILE_SOLID = 1 };
enum { LURCHER_TILE_PLATFORM = 2 };
enum { LURCHER_TILE_LADDER = 3 };
enum { LURCHER_TILE_HAZARD = 4 };
enum { LURCHER_FOOTING_AIR = 0 };
enum { LURCHER_FOOTING_GROUND = 1 };
enum { LURCHER_FOOTING_LADDER = 2 };
enum { LURCHER_SEVERITY_ERROR = 0 };
enum { LURCHER_SEVERITY_NOTE = 1 };
enum { LURCHER_SEVERITY_PRINT = 2 };
enum { LURCHER_HITS_FOES = 0 };
enum { LURCHER_HITS_FOES_AND_PLAYERS = 1 };
enum { LURCHER_HITS_EVERYONE = 2 };
enum { LURCHER_SHAPE_NONE = 0 };
enum { LURCHER_SHAPE_BOX = 1 };
enum { LURCHER_SHAPE_CIRCLE = 2 };
enum { LURCHER_SHAPE_ARC = 3 };
enum { LURCHER_SHAPE_REACH = 4 };
enum { LURCHER_PHASE_STARTUP = 0 };
enum { LURCHER_PHASE_ACTIVE = 1 };
enum { LURCHER_PHASE_RECOVERY = 2 };
enum { LURCHER_LINK_NONE = 0 };
enum { LURCHER_LINK_WALK = 1 };
enum { LURCHER_LINK_DROP = 2 };
enum { LURCHER_LINK_JUMP = 3 };
enum { LURCHER_LINK_LADDER = 4 };
enum { LURCHER_LINK_PORTAL = 5 };
enum { LURCHER_LINK_AIR_JUMP = 6 };
enum { LURCHER_LINK_DASH = 7 };
enum { LURCHER_LINK_WALL_JUMP = 8 };
enum { LURCHER_LINK_RIDE = 9 };
enum { LURCHER_LINK_ACTION = 10 };
enum { LURCHER_ZONE_NONE = 0 };
enum { LURCHER_ZONE_BOX = 1 };
enum { LURCHER_ZONE_ARC = 2 };
enum { LURCHER_VALUE_NIL = 0 };
enum { LURCHER_VALUE_BOOL = 1 };
enum { LURCHER_VALUE_NUMBER = 2 };
enum { LURCHER_VALUE_TEXT = 3 };
enum { LURCHER_VALUE_VECTOR = 4 };
enum { LURCHER_VALUE_BODY = 5 };
enum { LURCHER_VALUE_TABLE = 6 };
enum { LURCHER_VALUE_NODE = 7 };
const char *lurcher_last_error(void);
const char *lurcher_version(void);
LurcherStatus lurcher_create(const struct LurcherConfig *config, LurcherRuntime *runtime);
LurcherStatus lurcher_destroy(LurcherRuntime runtime);
LurcherStatus lurcher_set_seed(LurcherRuntime runtime, uint64_t seed);
LurcherStatus lurcher_listen(LurcherRuntime runtime, const char *name);
LurcherStatus lurcher_stop_listening(LurcherRuntime runtime);
LurcherStatus lurcher_should_pause(LurcherRuntime runtime, LurcherBool *should_pause);
LurcherStatus lurcher_intern(const char *text, LurcherName *name);
const char *lurcher_name_text(LurcherName name);
LurcherStatus lurcher_load(LurcherRuntime runtime, const char *folder);
LurcherStatus lurcher_watch(LurcherRuntime runtime, const char *folder);
LurcherStatus lurcher_load_texts(LurcherRuntime runtime, const struct LurcherScript *scripts, size_t script_count, const char *vocabulary, const char *attacks);
LurcherStatus lurcher_load_level(LurcherRuntime runtime, const char *path);
LurcherStatus lurcher_load_level_text(LurcherRuntime runtime, const char *text);
LurcherStatus lurcher_set_level(LurcherRuntime runtime, const struct LurcherLevel *level);
LurcherStatus lurcher_get_level(LurcherRuntime runtime, struct LurcherLevel *level);
LurcherStatus lurcher_set_wall(LurcherRuntime runtime, uint64_t id, float min_x, float min_y, float max_x, float max_y);
LurcherStatus lurcher_remove_wall(LurcherRuntime runtime, uint64_t id);
LurcherStatus lurcher_prepare_routes(LurcherRuntime runtime, const struct LurcherBody *body);
LurcherStatus lurcher_set_tile(LurcherRuntime runtime, int32_t column, int32_t row, LurcherTile tile);
LurcherStatus lurcher_get_tile(LurcherRuntime runtime, int32_t column, int32_t row, LurcherTile *tile);
LurcherStatus lurcher_locate_tile(LurcherRuntime runtime, float x, float y, int32_t *column, int32_t *row);
LurcherStatus lurcher_default_body(LurcherRuntime runtime, uint64_t id, float x, float y, struct LurcherBody *body);
LurcherStatus lurcher_body_for(LurcherRuntime runtime, const char *behavior, uint64_t id, float x, float y, struct LurcherDeclaredBody *declared);
LurcherStatus lurcher_add_tag(struct LurcherBody *body, const char *tag);
LurcherStatus lurcher_attach(LurcherRuntime runtime, uint64_t id, const char *behavior);
LurcherStatus lurcher_detach(LurcherRuntime runtime, uint64_t id);
LurcherStatus lurcher_restart(LurcherRuntime runtime, uint64_t id);
LurcherStatus lurcher_spawn(LurcherRuntime runtime, uint64_t id, const struct LurcherSpawnRequest *request, struct LurcherDeclaredBody *declared);
LurcherStatus lurcher_set_param(LurcherRuntime runtime, uint64_t id, const char *name, const struct LurcherValue *value);
LurcherStatus lurcher_get_param(LurcherRuntime runtime, uint64_t id, const char *name, struct LurcherValue *value);
LurcherStatus lurcher_set_memory(LurcherRuntime runtime, uint64_t id, const char *name, const struct LurcherValue *value);
LurcherStatus lurcher_get_memory(LurcherRuntime runtime, uint64_t id, const char *name, struct LurcherValue *value);
LurcherStatus lurcher_inspect(LurcherRuntime runtime, uint64_t id, struct LurcherMind *mind);
LurcherStatus lurcher_hears(LurcherRuntime runtime, uint64_t id, const char *event, LurcherBool *hears);
LurcherStatus lurcher_set_group(LurcherRuntime runtime, uint64_t id, const char *group);
LurcherStatus lurcher_forget_groups(LurcherRuntime runtime);
LurcherStatus lurcher_set_think_rate(LurcherRuntime runtime, uint64_t id, float rate);
LurcherStatus lurcher_set_overlaps(LurcherRuntime runtime, uint64_t id, LurcherBool overlaps);
LurcherStatus lurcher_set_owner(LurcherRuntime runtime, uint64_t id, const uint64_t *owner);
LurcherStatus lurcher_tick(LurcherRuntime runtime, const struct LurcherFrame *frame, const struct LurcherGame *game, struct LurcherDecisions *decisions);
const struct LurcherIntent *lurcher_find_intent(const struct LurcherDecisions *decisions, uint64_t id);
LurcherStatus lurcher_take_diagnostics(LurcherRuntime runtime, const struct LurcherDiagnostic **diagnostics, size_t *count);
LurcherStatus lurcher_get_attack(LurcherRuntime runtime, const char *name, struct LurcherAttack *attack);
LurcherStatus lurcher_attack_stage(const struct LurcherAttack *attack, const struct LurcherBody *attacker, float old_age, float age, struct LurcherAttackStage *stage);
LurcherStatus lurcher_attack_impulse(const struct LurcherAttack *attack, const struct LurcherBody *attacker, const struct LurcherBody *victim, struct LurcherVec2 *impulse);
LurcherStatus lurcher_zone_overlaps(const struct LurcherZone *zone, const struct LurcherBody *body, LurcherBool *overlaps);
LurcherStatus lurcher_zone_outline(const struct LurcherZone *zone, struct LurcherVec2 *points, size_t capacity, size_t *count);
LurcherStatus lurcher_gun_directions(const struct LurcherGun *gun, float aim_x, float aim_y, struct LurcherVec2 *points, size_t capacity, size_t *count);
LurcherStatus lurcher_projectile_first_touch(const struct LurcherProjectile *projectile, float to_x, float to_y, const struct LurcherBody *body, float *fraction);
LurcherStatus lurcher_body_faces(const struct LurcherBody *body, float toward_attacker_x, float toward_attacker_y, float degrees, LurcherBool *faces);
LurcherStatus lurcher_get_projectile_kind(LurcherRuntime runtime, LurcherName name, struct LurcherProjectileKind *kind);
LurcherStatus lurcher_attach_projectile(LurcherRuntime runtime, uint64_t id, const char *script, const struct LurcherProjectile *projectile, struct LurcherDeclaredBody *declared);
LurcherStatus lurcher_snapshot(LurcherRuntime runtime, const uint8_t **bytes, size_t *length);
LurcherStatus lurcher_restore(LurcherRuntime runtime, const uint8_t *bytes, size_t length);
LurcherStatus lurcher_save_mind(LurcherRuntime runtime, uint64_t id, const uint8_t **bytes, size_t *length);
LurcherStatus lurcher_restore_mind(LurcherRuntime runtime, uint64_t id, const uint8_t *bytes, size_t length);
LurcherStatus lurcher_hash(LurcherRuntime runtime, uint64_t *hash);
LurcherStatus lurcher_start_recording(LurcherRuntime runtime, const char *path);
LurcherStatus lurcher_stop_recording(LurcherRuntime runtime);
]]
end

local UNSET = -1
-- Past this, a Lua number no longer holds every whole number.
local MAX_ID = 2 ^ 53
local MAX_UINT32 = 2 ^ 32 - 1

local lurcher = {}

-- Errors --------------------------------------------------------------------------------------------------------------

local THIS_FILE = debug.getinfo(1, "S").source

-- Raises an error on the line of the game that has called into this file.
local function fail(format, ...)
  local level, frame = 1, debug.getinfo(1, "S")
  while frame and (frame.source == THIS_FILE or frame.what == "C") do
    level = level + 1
    frame = debug.getinfo(level, "S")
  end
  error(format:format(...), frame and level or 0)
end

-- A value's place in an error is the name of its table and its key, as in `bodies[2].x`. An argument has no key.
local function place_of(place, key)
  if key == nil then return place end
  return type(key) == "number" and place .. "[" .. key .. "]" or place .. "." .. tostring(key)
end

local function refuse(value, wanted, place, key)
  local found = "a " .. type(value)
  if value == nil then
    found = "missing"
  elseif type(value) == "string" then
    found = '"' .. value:sub(1, 40):gsub("%c", "?") .. '"'
  elseif type(value) == "number" or type(value) == "boolean" then
    found = tostring(value)
  end
  fail("`%s` must be %s, but is %s", place_of(place, key), wanted, found)
end

local function check_type(value, wanted, place, key)
  if type(value) ~= wanted then refuse(value, "a " .. wanted, place, key) end
  return value
end

local function check_number(value, place, key)
  return check_type(value, "number", place, key)
end

local function check_text(value, place, key)
  if check_type(value, "string", place, key):find("\0", 1, true) then
    fail("`%s` must not have a zero byte", place_of(place, key))
  end
  return value
end

local function check_whole(value, min, max, place, key)
  if type(value) ~= "number" or not (value >= min and value <= max and math.floor(value) == value) then
    refuse(value, ("a whole number from %.0f to %.0f"):format(min, max), place, key)
  end
  return value
end

local function check_id(value, place, key)
  return check_whole(value, 0, MAX_ID, place, key)
end

local function count_keys(given)
  local count = 0
  for _ in pairs(given) do count = count + 1 end
  return count
end

local function is_list(given)
  for index = 1, #given do
    if given[index] == nil then return false end
  end
  return count_keys(given) == #given
end

local function check_list(value, place, key)
  if not is_list(check_type(value, "table", place, key)) then
    fail("`%s` must be a list, whose only keys are 1, 2, 3 and so on", place_of(place, key))
  end
  return value
end

local function sorted_keys(given)
  local keys = {}
  for key in pairs(given) do keys[#keys + 1] = key end
  table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
  return keys
end

local function check_keys(given, known, place)
  for key in pairs(given) do
    if not known[key] then
      fail("`%s` has the unknown key `%s`. Its keys are: %s", place, tostring(key),
        table.concat(sorted_keys(known), ", "))
    end
  end
end

-- Finding files -------------------------------------------------------------------------------------------------------

local filesystem = rawget(_G, "love") and love.filesystem

local function is_absolute(path)
  return path:find("^[/\\]") or path:find("^%a:[/\\]")
end

local function exists_on_disk(path)
  local NO_SUCH_FILE = 2
  local file, _, code = io.open(path, "rb")
  if file then file:close() end
  return code ~= NO_SUCH_FILE
end

-- Returns whether LÖVE runs the game from a .love file or a fused program, and not from a folder.
local function is_game_packed()
  local source = filesystem.getSource()
  local file = io.open(source, "rb")
  -- Windows opens no folder, and no file whose name is outside its code page.
  if not file then return source:find("%.love$") or source:find("%.exe$") end
  local first_byte = file:read(1)
  file:close()
  return first_byte ~= nil
end

-- Returns the game's source folder, or the folder that a packed game is in.
local function game_folder()
  return is_game_packed() and filesystem.getSourceBaseDirectory() or filesystem.getSource()
end

-- Returns the path by which the library can read a file or a folder, or nil if only love.filesystem can read it.
local function find_on_disk(path)
  if not filesystem or is_absolute(path) then return path end
  local in_game_folder = game_folder() .. "/" .. path
  if filesystem.getInfo(path) then
    local is_in_source = filesystem.getRealDirectory(path) == filesystem.getSource()
    return is_in_source and not is_game_packed() and in_game_folder or nil
  end
  return (exists_on_disk(in_game_folder) or not exists_on_disk(path)) and in_game_folder or path
end

-- Returns a path as love.filesystem takes it, which is with no `./`.
local function tidy_path(path)
  check_text(path, "path")
  return filesystem and path:gsub("^%./", "") or path
end

local function read_packed_file(path)
  local text, problem = filesystem.read(path)
  if not text then fail("%s cannot be read: %s", path, problem) end
  return text
end

-- Adds the text of each script under `folder` to `texts`, by `prefix` and its path from that folder.
local function read_packed_scripts(folder, prefix, texts)
  for _, name in ipairs(filesystem.getDirectoryItems(folder)) do
    local path, is_hidden = folder .. "/" .. name, name:find("^%.")
    if not is_hidden and filesystem.getInfo(path, "directory") then
      read_packed_scripts(path, prefix .. name .. "/", texts)
    elseif not is_hidden and name:lower():find("%.luau?$") then
      texts[prefix .. name] = read_packed_file(path)
    end
  end
  return texts
end

-- The library ---------------------------------------------------------------------------------------------------------

local function library_paths()
  local chosen = os.getenv("LURCHER_LIB")
  if chosen and chosen ~= "" then return { chosen } end

  local name = ({ Windows = "lurcher_c.dll", OSX = "liblurcher_c.dylib" })[ffi.os] or "liblurcher_c.so"
  local this_file = THIS_FILE:match("^@(.*)") or ""
  local beside = (this_file:match("^.*[/\\]") or "./") .. name
  if not filesystem then return { beside, name } end
  if filesystem.getInfo(this_file) then beside = filesystem.getRealDirectory(this_file) .. "/" .. beside end
  return { beside, game_folder() .. "/" .. name, name }
end

local function load_library()
  local problems = {}
  for _, path in ipairs(library_paths()) do
    local is_loaded, result = pcall(ffi.load, path)
    if is_loaded and pcall(function() return result.lurcher_version end) then return result end
    problems[#problems + 1] = is_loaded and path .. ": it is some other library" or result
  end
  fail("Lurcher's library cannot be loaded. Put it beside lurcher.lua, or name it in LURCHER_LIB. These failed:\n%s",
    table.concat(problems, "\n"))
end

-- What must outlive a reload of this file: the library, and the callbacks, of which LuaJIT has only a few hundred.
local registry = debug.getregistry()
registry.lurcher = registry.lurcher or { library = load_library() }
local shared = registry.lurcher
local C = shared.library

local function check(status)
  if status ~= C.LURCHER_OK then fail("%s", ffi.string(C.lurcher_last_error())) end
end

-- Conversions ---------------------------------------------------------------------------------------------------------

-- A pointer in a C struct does not keep Lua's memory alive, so all that the running method points to is listed here.
local pinned = {}

local function pin(object)
  pinned[#pinned + 1] = object
  return object
end

local function new_array(c_type, count)
  return pin(ffi.new(c_type .. "[?]", count))
end

local function read_list(first, count, read)
  local list = {}
  for index = 1, tonumber(count) do list[index] = read(first[index - 1]) end
  return list
end

-- A scalar converts one member of a struct, with `to_c(value, place, key)` and `to_lua(member)`.

local NUMBER = { to_c = check_number, to_lua = tonumber }
local ID = { to_c = check_id, to_lua = tonumber }

local COUNT = {
  to_c = function(value, place, key) return check_whole(value, 0, MAX_UINT32, place, key) end,
  to_lua = tonumber,
}

local FLAG = {
  to_c = function(value, place, key) return check_type(value, "boolean", place, key) and 1 or 0 end,
  to_lua = function(flag) return flag ~= 0 end,
}

local TEXT = {
  to_c = function(value, place, key) return pin(check_text(value, place, key)) end,
  to_lua = function(text) return ffi.string(text) end,
}

local names_by_text, texts_by_name = {}, {}

local NAME = {
  to_c = function(text, place, key)
    if not names_by_text[text] then
      local name = ffi.new("LurcherName[1]")
      check(C.lurcher_intern(check_text(text, place, key), name))
      names_by_text[text] = name[0]
    end
    return names_by_text[text]
  end,
  to_lua = function(name)
    texts_by_name[name] = texts_by_name[name] or ffi.string(C.lurcher_name_text(name))
    return texts_by_name[name]
  end,
}

-- A game's -1 must not pass for `UNSET`.
local NOT_NEGATIVE = {
  to_c = function(value, place, key)
    if type(value) ~= "number" or value < 0 then refuse(value, "a number from 0 up", place, key) end
    return value
  end,
  to_lua = tonumber,
}

-- Lets a scalar be nil, for which C has `none`.
local function optional(scalar, none)
  return {
    to_c = function(value, place, key)
      if value == nil then return none end
      return scalar.to_c(value, place, key)
    end,
    to_lua = function(member)
      if member == none then return nil end
      return scalar.to_lua(member)
    end,
  }
end

local OPTIONAL_NUMBER, OPTIONAL_NAME, OPTIONAL_TEXT = optional(NOT_NEGATIVE, UNSET), optional(NAME, 0), optional(TEXT)

-- Makes the scalar for a family of constants. Each is one of `words` in Lua: "ground" is `LURCHER_FOOTING_GROUND`.
local function constants(prefix, words)
  local by_word, by_constant = {}, {}
  for _, word in ipairs(words) do
    local constant = C[prefix .. word:upper()]
    by_word[word], by_constant[constant] = constant, word
  end
  local wanted = 'one of "' .. table.concat(words, '", "') .. '"'
  return {
    to_c = function(word, place, key) return by_word[word] or refuse(word, wanted, place, key) end,
    to_lua = function(constant) return by_constant[constant] end,
  }
end

local FOOTING = constants("LURCHER_FOOTING_", { "ground", "air", "ladder" })
local TILE = constants("LURCHER_TILE_", { "empty", "solid", "platform", "ladder", "hazard" })
local HITS = constants("LURCHER_HITS_", { "foes", "foes_and_players", "everyone" })
local PHASE = constants("LURCHER_PHASE_", { "startup", "active", "recovery" })
local SEVERITY = constants("LURCHER_SEVERITY_", { "error", "note", "print" })
local LINK_KIND = constants("LURCHER_LINK_",
  { "walk", "drop", "jump", "ladder", "portal", "air_jump", "dash", "wall_jump", "ride", "action" })

-- A part converts some `keys` of a table, with `write(struct, given, place)` and `read(struct, result)`.

local function or_default(value, default)
  if value == nil then return default end
  return value
end

-- A key that has the name of its member. With no `default`, the scalar decides whether it may be left out.
local function member(key, scalar, default)
  return {
    keys = { key },
    write = function(struct, given, place) struct[key] = scalar.to_c(or_default(given[key], default), place, key) end,
    read = function(struct, result) result[key] = scalar.to_lua(struct[key]) end,
  }
end

local function vector(name, x, y, default)
  return {
    keys = { x, y },
    write = function(struct, given, place)
      struct[name].x = check_number(or_default(given[x], default), place, x)
      struct[name].y = check_number(or_default(given[y], default), place, y)
    end,
    read = function(struct, result) result[x], result[y] = struct[name].x, struct[name].y end,
  }
end

-- An id that has a `has_` flag.
local function optional_id(key)
  local flag = "has_" .. key
  return {
    keys = { key },
    write = function(struct, given, place)
      if given[key] ~= nil then struct[flag], struct[key] = 1, check_id(given[key], place, key) end
    end,
    read = function(struct, result)
      if struct[flag] ~= 0 then result[key] = tonumber(struct[key]) end
    end,
  }
end

-- `min` and `max` are a corner and a size in Lua, as love.graphics.rectangle takes them.
local RECTANGLE = {
  keys = { "x", "y", "width", "height" },
  write = function(struct, given, place)
    local x, y = check_number(given.x, place, "x"), check_number(given.y, place, "y")
    struct.min.x, struct.min.y = x, y
    struct.max.x = x + NOT_NEGATIVE.to_c(given.width, place, "width")
    struct.max.y = y + NOT_NEGATIVE.to_c(given.height, place, "height")
  end,
  read = function(struct, result)
    result.x, result.y = struct.min.x, struct.min.y
    result.width, result.height = struct.max.x - struct.min.x, struct.max.y - struct.min.y
  end,
}

-- Returns x1, y1, x2, y2 and so on in one list, as love.graphics.polygon takes them.
local function read_points(points, count)
  local numbers = {}
  for index = 1, tonumber(count) do
    numbers[2 * index - 1], numbers[2 * index] = points[index - 1].x, points[index - 1].y
  end
  return numbers
end

local POINTS = {
  keys = { "points" },
  write = function(struct, given, place)
    place = place .. ".points"
    local numbers = check_list(or_default(given.points, {}), place)
    local count = math.ceil(#numbers / 2)
    local points = new_array("LurcherVec2", count)
    for index = 1, count do
      points[index - 1].x = check_number(numbers[2 * index - 1], place, 2 * index - 1)
      points[index - 1].y = check_number(numbers[2 * index], place, 2 * index)
    end
    struct.points, struct.point_count = points, count
  end,
  read = function(struct, result) result.points = read_points(struct.points, struct.point_count) end,
}

local TAGS = {
  keys = { "tags" },
  write = function(struct, given, place)
    place = place .. ".tags"
    local tags = check_list(or_default(given.tags, {}), place)
    local texts = new_array("const char *", #tags)
    for index, tag in ipairs(tags) do texts[index - 1] = TEXT.to_c(tag, place, index) end
    struct.tags, struct.tag_count = texts, #tags
  end,
  read = function(struct, result) result.tags = read_list(struct.tags, struct.tag_count, TEXT.to_lua) end,
}

-- A record converts a whole struct, by its list of parts. A key that no part has is an error, unless the record is
-- `for_entities`: a game's own tables, which hold more than Lurcher needs.
local function record(c_type, parts)
  local known = {}
  for _, part in ipairs(parts) do
    for _, key in ipairs(part.keys) do known[key] = true end
  end

  local function write(struct, given, place)
    check_type(given, "table", place)
    if not parts.for_entities then check_keys(given, known, place) end
    for _, part in ipairs(parts) do part.write(struct, given, place) end
    return struct
  end

  local function read(struct)
    local result = {}
    for _, part in ipairs(parts) do part.read(struct, result) end
    return result
  end

  local function new(given, place) return write(ffi.new(c_type), given, place) end
  return { c_type = c_type, write = write, read = read, new = new }
end

local function write_list(item, given, place)
  local array = new_array(item.c_type, #check_list(given, place))
  for index = 1, #given do item.write(array[index - 1], given[index], place_of(place, index)) end
  return array, #given
end

-- A list of `item` records, whose length is in the member `count`.
local function list(key, count, item)
  return {
    keys = { key },
    write = function(struct, given, place)
      if given[key] ~= nil then struct[key], struct[count] = write_list(item, given[key], place_of(place, key)) end
    end,
    read = function(struct, result) result[key] = read_list(struct[key], struct[count], item.read) end,
  }
end

-- A record within a struct. In Lua it is nil while its member `marker` is 0.
local function nested(key, item, marker)
  return {
    keys = { key },
    write = function(struct, given, place)
      if given[key] ~= nil then item.write(struct[key], given[key], place_of(place, key)) end
    end,
    read = function(struct, result)
      if struct[key][marker] ~= 0 then result[key] = item.read(struct[key]) end
    end,
  }
end

-- A record that a struct points to, and that only Lurcher makes.
local function pointer(key, item)
  return {
    keys = { key },
    read = function(struct, result)
      if struct[key] ~= nil then result[key] = item.read(struct[key]) end
    end,
  }
end

-- Values --------------------------------------------------------------------------------------------------------------

-- These metatables tell a script's vector, body or node from a table that has the same keys.
local AS_VECTOR, AS_BODY, AS_NODE = { lurcher_kind = "vector" }, { lurcher_kind = "body" }, { lurcher_kind = "node" }
local MAX_VALUE_DEPTH, MAX_VALUE_ENTRIES = 100, 1000000

function lurcher.vec(x, y)
  return setmetatable({ x = check_number(x, "x"), y = check_number(y, "y") }, AS_VECTOR)
end

function lurcher.body(id)
  return setmetatable({ id = check_id(id, "id") }, AS_BODY)
end

function lurcher.node(name)
  return setmetatable({ name = check_text(name, "name") }, AS_NODE)
end

local function read_value(value)
  local kind = value.kind
  if kind == C.LURCHER_VALUE_BOOL then return value.flag ~= 0 end
  if kind == C.LURCHER_VALUE_NUMBER then return value.number end
  if kind == C.LURCHER_VALUE_VECTOR then return lurcher.vec(value.vector.x, value.vector.y) end
  if kind == C.LURCHER_VALUE_BODY then return setmetatable({ id = tonumber(value.body) }, AS_BODY) end
  if kind == C.LURCHER_VALUE_TEXT or kind == C.LURCHER_VALUE_NODE then
    local text = value.length == 0 and ffi.string(value.text) or ffi.string(value.text, value.length)
    return kind == C.LURCHER_VALUE_NODE and lurcher.node(text) or text
  end
  if kind ~= C.LURCHER_VALUE_TABLE then return nil end

  local result = {}
  for index = 0, tonumber(value.length) - 1 do
    local key = index + 1
    if value.keys ~= nil then key = read_value(value.keys[index]) end
    result[key] = read_value(value.items[index])
  end
  return result
end

local write_table

-- `budget` is nil but for a value within a table.
local function write_value(value, given, place, key, budget)
  local kind = type(given)
  local metatable = kind == "table" and getmetatable(given)
  kind = type(metatable) == "table" and rawget(metatable, "lurcher_kind") or kind

  if kind == "nil" then
    value.kind = C.LURCHER_VALUE_NIL
  elseif kind == "boolean" then
    value.kind, value.flag = C.LURCHER_VALUE_BOOL, given and 1 or 0
  elseif kind == "number" then
    value.kind, value.number = C.LURCHER_VALUE_NUMBER, given
  elseif kind == "string" then
    value.kind, value.text, value.length = C.LURCHER_VALUE_TEXT, TEXT.to_c(given, place, key), 0
  elseif kind == "node" then
    value.kind, value.text, value.length = C.LURCHER_VALUE_NODE, TEXT.to_c(given.name, place, key), 0
  elseif kind == "body" then
    value.kind, value.body = C.LURCHER_VALUE_BODY, check_id(given.id, place, key)
  elseif kind == "vector" then
    value.kind = C.LURCHER_VALUE_VECTOR
    value.vector.x, value.vector.y = check_number(given.x, place, key), check_number(given.y, place, key)
  elseif kind == "table" then
    write_table(value, given, place_of(place, key), budget or { depth = MAX_VALUE_DEPTH, entries = MAX_VALUE_ENTRIES })
  else
    refuse(given, "nil, a boolean, a number, a string or a table", place, key)
  end
  return value
end

function write_table(value, given, place, budget)
  local count = count_keys(given)
  budget.depth, budget.entries = budget.depth - 1, budget.entries - count
  if budget.depth < 0 then fail("a table holds itself, or tables nest more than 100 deep") end
  if budget.entries < 0 then fail("a value has more than 1,000,000 entries") end

  local keys, items, index = new_array("LurcherValue", count), new_array("LurcherValue", count), 0
  for key, item in pairs(given) do
    write_value(keys[index], key, "a key of " .. place, nil, budget)
    write_value(items[index], item, place, key, budget)
    index = index + 1
  end
  value.kind, value.keys, value.items, value.length = C.LURCHER_VALUE_TABLE, keys, items, count
  budget.depth = budget.depth + 1
end

local function read_named_values(first, count)
  local result = {}
  for index = 0, tonumber(count) - 1 do result[NAME.to_lua(first[index].name)] = read_value(first[index].value) end
  return result
end

-- A table of values by name, under `key`. In C it is the list `first`, whose length is in `count`.
local function named_values(key, first, count)
  return {
    keys = { key },
    write = function(struct, given, place)
      if given[key] == nil then return end
      place = place_of(place, key)
      -- The order of `pairs` differs from run to run.
      local names = sorted_keys(check_type(given[key], "table", place))
      local array = new_array("LurcherNamedValue", #names)
      for index, name in ipairs(names) do
        array[index - 1].name = NAME.to_c(name, "a key of " .. place)
        write_value(array[index - 1].value, given[key][name], place, name)
      end
      struct[first], struct[count] = array, #names
    end,
    read = function(struct, result) result[key] = read_named_values(struct[first], struct[count]) end,
  }
end

-- Levels --------------------------------------------------------------------------------------------------------------

local DEFAULT_GRAVITY_IN_METERS, DEFAULT_NODE_RADIUS_IN_METERS = 30, 3
local AT = vector("at", "x", "y")
local VELOCITY = vector("velocity", "vx", "vy", 0)

local VIEW = {
  keys = { "view" },
  write = function(level, given, place)
    if given.view ~= nil and given.view ~= "top_down" and given.view ~= "platformer" then
      refuse(given.view, '"top_down" or "platformer"', place, "view")
    end
    level.is_platformer = given.view == "platformer" and 1 or 0
  end,
  read = function(level, result) result.view = level.is_platformer ~= 0 and "platformer" or "top_down" end,
}

-- The characters of a level file's rows, in the order of the `LURCHER_TILE_` constants.
local TILE_CHARACTERS = ".#-H^"

local ROWS = {
  keys = { "rows" },
  write = function(grid, given, place)
    place = place .. ".rows"
    local rows = check_list(given.rows, place)
    local width = #check_text(rows[1], place, 1)
    local tiles = new_array("LurcherTile", width * #rows)
    for number, row in ipairs(rows) do
      if #check_text(row, place, number) ~= width then refuse(row, "as long as the first row", place, number) end
      for column = 1, width do
        local found = TILE_CHARACTERS:find(row:sub(column, column), 1, true)
        if not found then refuse(row, 'made of the characters "' .. TILE_CHARACTERS .. '"', place, number) end
        tiles[(number - 1) * width + column - 1] = found - 1
      end
    end
    grid.tiles, grid.column_count, grid.row_count = tiles, width, #rows
  end,
  read = function(grid, result)
    result.rows = {}
    for number = 1, grid.row_count do
      local tiles = ffi.string(grid.tiles + (number - 1) * grid.column_count, grid.column_count)
      result.rows[number] = tiles:gsub(".", function(tile)
        return TILE_CHARACTERS:sub(tile:byte() + 1, tile:byte() + 1)
      end)
    end
  end,
}

local GRID = record("LurcherTileGrid", { vector("top_left", "x", "y", 0), member("tile_size", NUMBER), ROWS })

local TILES = {
  keys = { "tiles" },
  write = function(level, given, place)
    if given.tiles ~= nil then GRID.write(level.grid, given.tiles, place .. ".tiles") end
  end,
  read = function(level, result)
    if level.grid.row_count > 0 then result.tiles = GRID.read(level.grid) end
  end,
}

local LEVEL = record("LurcherLevel", {
  VIEW,
  member("gravity", NUMBER, 0),
  TILES,
  list("walls", "wall_count", record("LurcherWall", { RECTANGLE, optional_id("id") })),
  list("slopes", "slope_count", record("LurcherSlope", { vector("from", "x1", "y1"), vector("to", "x2", "y2") })),
  list("polygons", "polygon_count", record("LurcherPolygon", { POINTS })),
  list("areas", "area_count", record("LurcherArea", { RECTANGLE, member("cost", NUMBER) })),
  list("platforms", "platform_count", record("LurcherPlatform", {
    AT, member("width", NUMBER), member("rise", NUMBER, 0),
  })),
  list("moving_platforms", "moving_platform_count", record("LurcherMovingPlatform", {
    POINTS, member("width", NUMBER), member("speed", NUMBER), member("wait", NUMBER, 0), member("loops", FLAG, false),
  })),
  list("ladders", "ladder_count", record("LurcherLadder", { AT, member("height", NUMBER) })),
  list("hazards", "hazard_count", record("LurcherHazard", { RECTANGLE, POINTS })),
  list("portals", "portal_count", record("LurcherPortal", { vector("from", "x", "y"), vector("to", "to_x", "to_y") })),
  list("bounds", "bounds_count", record("LurcherBounds", { RECTANGLE })),
  list("nodes", "node_count", record("LurcherNode", {
    member("name", TEXT), AT, member("radius", OPTIONAL_NUMBER), member("desirability", NUMBER, 100),
    member("left_speed", OPTIONAL_NUMBER), member("right_speed", OPTIONAL_NUMBER), member("jump", NUMBER, 0), TAGS,
  })),
  list("links", "link_count", record("LurcherHandLink", {
    member("from", TEXT), member("to", TEXT), member("jump", OPTIONAL_NUMBER), member("speed", OPTIONAL_NUMBER),
    member("action", OPTIONAL_TEXT), member("seconds", OPTIONAL_NUMBER), member("forbid", FLAG, false),
  })),
  list("spawns", "spawn_count", record("LurcherSpawnPoint", { AT, vector("facing", "facing_x", "facing_y", 0), TAGS })),
  list("paths", "path_count", record("LurcherPatrolPath", {
    member("name", TEXT), POINTS, member("loops", FLAG, false),
  })),
})

local function new_level(given, units_per_meter)
  local level = LEVEL.new(given, "level")
  level.struct_size = ffi.sizeof(level)
  if given.gravity == nil and level.is_platformer ~= 0 then
    level.gravity = DEFAULT_GRAVITY_IN_METERS * units_per_meter
  end
  local nodes = ffi.cast("LurcherNode *", level.nodes)
  for index = 0, tonumber(level.node_count) - 1 do
    if nodes[index].radius == UNSET then nodes[index].radius = DEFAULT_NODE_RADIUS_IN_METERS * units_per_meter end
  end
  return level
end

-- Bodies --------------------------------------------------------------------------------------------------------------

-- An ability such as `dash = { speed = 18, seconds = 0.2 }`, whose members are `dash_speed` and `dash_seconds`.
local function ability(key, first, second)
  local known = { [first] = true, [second] = true }
  local first_member, second_member = key .. "_" .. first, key .. "_" .. second
  return {
    keys = { key },
    write = function(movement, given, place)
      movement[first_member], movement[second_member] = UNSET, UNSET
      if given[key] == nil then return end
      place = place_of(place, key)
      check_keys(check_type(given[key], "table", place), known, place)
      movement[first_member] = NOT_NEGATIVE.to_c(given[key][first], place, first)
      movement[second_member] = NOT_NEGATIVE.to_c(given[key][second], place, second)
    end,
    read = function(movement, result)
      if movement[first_member] == UNSET then return end
      result[key] = { [first] = movement[first_member], [second] = movement[second_member] }
    end,
  }
end

local MOVEMENT = record("LurcherMovement", {
  member("acceleration", OPTIONAL_NUMBER), member("braking", OPTIONAL_NUMBER),
  member("air_acceleration", OPTIONAL_NUMBER), member("fall_gravity", NUMBER, 1), member("max_fall", OPTIONAL_NUMBER),
  member("jump_cut", OPTIONAL_NUMBER), member("air_jumps", COUNT, 0), member("step_up", NUMBER, 0),
  ability("wall_jump", "away", "height"), ability("dash", "speed", "seconds"),
})

local function number_or(default, given, place, key)
  local value = given[key]
  if value == nil then return default end
  return check_type(value, "number", place, key)
end

local function write_vector(target, given, place, x, y)
  target.x, target.y = number_or(0, given, place, x), number_or(0, given, place, y)
end

local function write_body_tags(body, tags, place)
  if #check_list(tags, place) > C.LURCHER_MAX_TAGS then
    fail("`%s` has %d tags, which is past the limit of %d", place, #tags, C.LURCHER_MAX_TAGS)
  end
  ffi.fill(body.tags, ffi.sizeof("LurcherName") * C.LURCHER_MAX_TAGS)
  for index = 1, #tags do body.tags[index - 1] = NAME.to_c(tags[index], place, index) end
end

local function write_body_shape(body, given, place, y_down)
  if given.is_standing ~= nil then body.is_standing = FLAG.to_c(given.is_standing, place, "is_standing") end
  if given.radius ~= nil then
    local diameter = 2 * check_number(given.radius, place, "radius")
    body.size.x, body.size.y = diameter, diameter
  end
  body.size.x = number_or(body.size.x, given, place, "width")
  if body.is_standing ~= 0 then
    body.size.y = number_or(body.size.y, given, place, "height")
    body.center_offset.x, body.center_offset.y = 0, body.size.y * (y_down and -0.5 or 0.5)
  else
    body.size.y = number_or(given.width or body.size.y, given, place, "height")
    write_vector(body.center_offset, given, place, "center_offset_x", "center_offset_y")
  end
end

-- Changes `body`, which starts as a copy of a template, by the keys that the game's table has.
local function write_body(body, given, place, y_down)
  body.id = given.id
  write_vector(body.position, given, place, "x", "y")
  write_vector(body.velocity, given, place, "vx", "vy")
  write_vector(body.stick, given, place, "stick_x", "stick_y")
  if given.facing_x ~= nil or given.facing_y ~= nil then
    write_vector(body.facing, given, place, "facing_x", "facing_y")
  end
  write_body_shape(body, given, place, y_down)

  body.mass = number_or(body.mass, given, place, "mass")
  body.speed = number_or(body.speed, given, place, "speed")
  body.time_scale = number_or(body.time_scale, given, place, "time_scale")
  -- Many a game's entities have a method called `jump`.
  if type(given.jump) ~= "function" then body.jump = number_or(body.jump, given, place, "jump") end

  if given.footing ~= nil then body.footing = FOOTING.to_c(given.footing, place, "footing") end
  if given.flies ~= nil then body.flies = FLAG.to_c(given.flies, place, "flies") end
  if given.takes_boosts ~= nil then body.takes_boosts = FLAG.to_c(given.takes_boosts, place, "takes_boosts") end
  if given.name ~= nil then body.name = NAME.to_c(given.name, place, "name") end
  if given.tags ~= nil then write_body_tags(body, given.tags, place .. ".tags") end
  if given.movement ~= nil then MOVEMENT.write(body.movement, given.movement, place .. ".movement") end
end

local function read_body(body, fields)
  local tags = {}
  for index = 0, C.LURCHER_MAX_TAGS - 1 do tags[#tags + 1] = OPTIONAL_NAME.to_lua(body.tags[index]) end
  return {
    id = tonumber(body.id),
    x = body.position.x, y = body.position.y,
    vx = body.velocity.x, vy = body.velocity.y,
    facing_x = body.facing.x, facing_y = body.facing.y,
    width = body.size.x, height = body.size.y,
    mass = body.mass, speed = body.speed, jump = body.jump,
    footing = FOOTING.to_lua(body.footing),
    is_standing = body.is_standing ~= 0,
    flies = body.flies ~= 0,
    tags = tags,
    movement = MOVEMENT.read(body.movement),
    fields = fields,
  }
end

local function read_declared_body(declared)
  if declared.has_body == 0 then return nil end
  return read_body(declared.body, read_named_values(declared.fields, declared.field_count))
end

-- A template is what a body has where the game's table says nothing: a C `body`, and a table of `fields`.
local function new_template(ai, behavior)
  local declared = ffi.new("LurcherDeclaredBody")
  if behavior then
    check(C.lurcher_body_for(ai._handle[0], behavior, 0, 0, 0, declared))
    check(C.lurcher_add_tag(declared.body, "enemy"))
  else
    check(C.lurcher_default_body(ai._handle[0], 0, 0, 0, declared.body))
  end
  return {
    body = ffi.new("LurcherBody", declared.body),
    fields = read_named_values(declared.fields, declared.field_count),
  }
end

-- Returns the behavior that a body runs, or false. Asking the library for every body in every tick would be slow.
local function behavior_of(ai, id)
  if ai._behaviors[id] == nil then
    local mind = ffi.new("LurcherMind")
    local status = C.lurcher_inspect(ai._handle[0], id, mind)
    if status ~= C.LURCHER_NOT_ATTACHED then check(status) end
    ai._behaviors[id] = status == C.LURCHER_OK and NAME.to_lua(mind.behavior)
    ai._lookups = ai._lookups + 1
  end
  return ai._behaviors[id]
end

local function forget_behaviors(ai)
  ai._behaviors, ai._lookups = {}, 0
end

-- `templates` holds those that the running method has made. None is kept longer, since a save or the workbench may
-- change a script at any time.
local function template_for(ai, given, place, templates)
  local behavior = behavior_of(ai, check_id(check_type(given, "table", place).id, place, "id"))
  templates[behavior] = templates[behavior] or new_template(ai, behavior)
  return templates[behavior]
end

local function new_body(ai, given, place)
  local body = ffi.new("LurcherBody", template_for(ai, given, place, {}).body)
  write_body(body, given, place, ai._y_down)
  return body
end

-- Fights --------------------------------------------------------------------------------------------------------------

local SIZE = vector("size", "width", "height", 0)

local ZONE = record("LurcherZone", {
  member("kind", constants("LURCHER_ZONE_", { "box", "arc" })),
  vector("center", "x", "y"), vector("facing", "facing_x", "facing_y"), SIZE,
  member("radius", NUMBER, 0), member("degrees", NUMBER, 360), member("needs_center", FLAG, false),
})

local SHAPE = record("LurcherShape", {
  member("kind", constants("LURCHER_SHAPE_", { "box", "circle", "arc", "reach" })),
  vector("offset", "x", "y", 0), SIZE, member("radius", NUMBER, 0), member("degrees", NUMBER, 360),
})

local GUN = record("LurcherGun", {
  member("projectile", NAME), member("speed", OPTIONAL_NUMBER), member("range", OPTIONAL_NUMBER),
  member("count", COUNT, 1), member("spread", NUMBER, 0), member("reload", NUMBER, 0), member("noise", NUMBER, 0),
})

local ATTACK = record("LurcherAttack", {
  member("name", NAME), member("startup", NUMBER), member("active", NUMBER), member("recovery", NUMBER),
  member("damage", NUMBER), member("knockback", NUMBER), member("impulse", NUMBER), member("lunge", NUMBER),
  member("hits", HITS), nested("shape", SHAPE, "kind"),
  nested("gun", GUN, "projectile"), nested("platformer_gun", GUN, "projectile"),
  for_entities = true,
})

local ATTACK_STAGE = record("LurcherAttackStage", {
  member("phase", PHASE), member("progress", NUMBER), nested("zone", ZONE, "kind"),
})

local PROJECTILE_KIND = record("LurcherProjectileKind", {
  member("name", NAME), member("radius", NUMBER), member("damage", NUMBER), member("knockback", NUMBER),
  member("impulse", NUMBER), member("lifetime", NUMBER), member("gravity", NUMBER), member("bounces", COUNT),
  member("pierces", COUNT), member("through_walls", FLAG), member("hits", HITS), member("script", OPTIONAL_NAME),
})

local PROJECTILE = record("LurcherProjectile", {
  member("owner", ID), member("kind", NAME), member("team", OPTIONAL_NAME), vector("position", "x", "y"), VELOCITY,
  member("radius", NUMBER, 0), member("hits", HITS, "foes"),
  for_entities = true,
})

-- Frames --------------------------------------------------------------------------------------------------------------

local ACTION_ID = record("LurcherActionId", { member("body", ID), member("serial", COUNT), for_entities = true })

local REPORTS = {
  keys = { "done", "failed" },
  write = function(frame, given, place)
    local done = check_list(or_default(given.done, {}), place, "done")
    local failed = check_list(or_default(given.failed, {}), place, "failed")
    local reports = new_array("LurcherReport", #done + #failed)
    for index, action in ipairs(done) do
      ACTION_ID.write(reports[index - 1].action, action, place_of(place .. ".done", index))
    end
    for index, action in ipairs(failed) do
      ACTION_ID.write(reports[#done + index - 1].action, action, place_of(place .. ".failed", index))
      reports[#done + index - 1].has_failed = 1
    end
    frame.reports, frame.report_count = reports, #done + #failed
  end,
}

local FRAME = record("LurcherFrame", {
  list("events", "event_count", record("LurcherEvent", {
    member("to", ID), member("name", NAME), optional_id("from"), named_values("data", "parts", "part_count"),
  })),
  list("noises", "noise_count", record("LurcherNoise", { AT, member("radius", NUMBER), optional_id("from") })),
  REPORTS,
  list("platforms", "platform_count", record("LurcherPlatformState", {
    AT, VELOCITY, member("departs_in", OPTIONAL_NUMBER),
    for_entities = true,
  })),
  list("projectiles", "projectile_count", PROJECTILE),
})

-- Returns the runtime's array called `name`, with room for `count` items, and with the items that it had.
local function reserve(ai, name, c_type, count)
  local buffer = ai._buffers[name]
  if not buffer or buffer.capacity < count then
    local larger = { capacity = 2 * count, items = ffi.new(c_type .. "[?]", 2 * count) }
    if buffer then ffi.copy(larger.items, buffer.items, ffi.sizeof(buffer.items)) end
    ai._buffers[name], buffer = larger, larger
  end
  return buffer.items
end

-- Adds one body's fields after the first `count` of this frame, and returns the new count.
local function add_fields(ai, count, id, fields, place)
  for name, value in pairs(check_type(fields, "table", place)) do
    if type(name) ~= "string" then refuse(name, "a string", "a key of " .. place) end
    local field = reserve(ai, "fields", "LurcherField", count + 1)[count]
    field.body, field.name = id, NAME.to_c(name, place)
    write_value(field.value, value, place, name)
    count = count + 1
  end
  return count
end

local body_places = {}

local function write_bodies(ai, frame, given, has_declared_fields)
  local bodies = reserve(ai, "bodies", "LurcherBody", #check_list(given, "bodies"))
  -- Ids come and go, so those of the past must not pile up.
  if ai._lookups > 2 * #given + 1000 then forget_behaviors(ai) end

  local templates, field_count = {}, 0
  for index = 1, #given do
    body_places[index] = body_places[index] or place_of("bodies", index)
    local entity, place = given[index], body_places[index]
    local template = template_for(ai, entity, place, templates)
    bodies[index - 1] = template.body
    write_body(bodies[index - 1], entity, place, ai._y_down)
    local fields = or_default(entity.fields, has_declared_fields and template.fields or nil)
    if fields ~= nil then field_count = add_fields(ai, field_count, entity.id, fields, place .. ".fields") end
  end
  frame.bodies, frame.body_count = bodies, #given
  frame.fields, frame.field_count = reserve(ai, "fields", "LurcherField", field_count), field_count
end

-- Decisions -----------------------------------------------------------------------------------------------------------

local TINT = {
  keys = { "tint" },
  read = function(telegraph, result)
    local tint = telegraph.tint
    if telegraph.has_tint ~= 0 then result.tint = { tint[0] / 255, tint[1] / 255, tint[2] / 255 } end
  end,
}

local TELEGRAPH = record("LurcherTelegraph", {
  TINT, member("flash", FLAG), member("meter", OPTIONAL_NUMBER), member("icon", OPTIONAL_TEXT),
  list("zones", "zone_count", ZONE),
  list("cones", "cone_count", record("LurcherSightCone", {
    vector("facing", "facing_x", "facing_y"), member("range", NUMBER), member("degrees", NUMBER),
    member("alertness", NUMBER),
  })),
})

local function read_intent(intent)
  local result = {
    force_x = intent.force.x, force_y = intent.force.y,
    impulse_x = intent.impulse.x, impulse_y = intent.impulse.y,
    hold_jump = intent.hold_jump ~= 0,
    dash = intent.dash ~= 0,
    despawns = intent.despawns ~= 0,
  }
  if intent.has_velocity ~= 0 then result.velocity_x, result.velocity_y = intent.velocity.x, intent.velocity.y end
  if intent.has_facing ~= 0 then result.facing_x, result.facing_y = intent.facing.x, intent.facing.y end
  if intent.has_aim ~= 0 then result.aim_x, result.aim_y = intent.aim.x, intent.aim.y end
  if intent.has_teleport ~= 0 then result.teleport_x, result.teleport_y = intent.teleport.x, intent.teleport.y end
  if intent.has_run ~= 0 then result.run = intent.run end
  if intent.has_jump ~= 0 then result.jump = intent.jump end
  if intent.has_climb ~= 0 then result.climb = intent.climb end
  if intent.has_rise ~= 0 then result.rise = intent.rise end
  if intent.link ~= C.LURCHER_LINK_NONE then
    result.link, result.landing_x, result.landing_y = LINK_KIND.to_lua(intent.link), intent.landing.x, intent.landing.y
  end
  if intent.telegraph ~= nil then result.telegraph = TELEGRAPH.read(intent.telegraph) end
  return result
end

local ACTION = record("LurcherAction", {
  member("name", NAME),
  pointer("attack", ATTACK),
  {
    keys = { "body", "serial", "arguments" },
    read = function(action, result)
      result.body, result.serial = tonumber(action.id.body), action.id.serial
      result.arguments = read_list(action.arguments, action.argument_count, read_value)
    end,
  },
})

local SPAWN_REQUEST = record("LurcherSpawnRequest", {
  member("by", ID), member("behavior", NAME), member("preset", OPTIONAL_NAME), AT, VELOCITY,
  named_values("params", "params", "param_count"),
})

local REQUESTS = record("LurcherDecisions", {
  list("canceled", "canceled_count", ACTION_ID),
  list("actions", "action_count", ACTION),
  list("shots", "shot_count", record("LurcherShot", {
    member("by", ID), member("kind", NAME), vector("from", "x", "y"), VELOCITY,
  })),
  list("field_changes", "field_change_count", record("LurcherField", {
    member("body", ID), member("name", NAME), member("value", { to_lua = read_value }),
  })),
  list("spawn_requests", "spawn_request_count", SPAWN_REQUEST),
})

local DIAGNOSTIC = record("LurcherDiagnostic", {
  member("severity", SEVERITY), member("file", TEXT), member("line", optional(COUNT, 0)),
  member("column", optional(COUNT, 0)), optional_id("enemy"), member("message", TEXT), member("help", OPTIONAL_TEXT),
  member("text", TEXT),
})

-- The game's answers --------------------------------------------------------------------------------------------------

-- No Lua error may pass through the library, so each callback runs the game's function within `pcall`.

local function describe_error(problem)
  local is_described, text = pcall(tostring, problem)
  return is_described and type(text) == "string" and text:gsub("%z", "?") or "an error that is not a string"
end

local function answer_call(ai, call, result)
  local name = NAME.to_lua(call.name)
  local answer = ai._functions[name]
  if not answer then return end
  local who = { name = name, body = tonumber(call.body), caller = tonumber(call.caller) }
  local arguments = read_list(call.arguments, call.argument_count, read_value)
  write_value(result, answer(who, unpack(arguments, 1, tonumber(call.argument_count))), "result")
end

local function answer_ray(ai, from, to, hit)
  if not ai._ray then return 0 end
  local x, y = ai._ray(from.x, from.y, to.x, to.y)
  if not x then return 0 end
  hit.x, hit.y = check_number(x, "the ray's x"), check_number(y, "the ray's y")
  return 1
end

local CALLBACKS = {}

function CALLBACKS.call(ai, call, result)
  local has_answered, problem = pcall(answer_call, ai, call, result)
  if not has_answered then return pin(describe_error(problem)) end
end

function CALLBACKS.ray(ai, from, to, hit)
  local has_answered, result = pcall(answer_ray, ai, from, to, hit)
  if has_answered then return result end
  -- A hit that is not finite is a fault. That fault cannot carry a message, so `diagnostics` adds this one.
  ai._ray_error = ai._ray_error or describe_error(result)
  hit.x, hit.y = math.huge, math.huge
  return 1
end

-- Every runtime uses these two, which go to the runtime that is ticking, in the copy of this file that made it.
shared.call = shared.call or ffi.cast("LurcherCallCallback", function(_, call, result)
  return shared.ticking._callbacks.call(shared.ticking, call, result)
end)
shared.ray = shared.ray or ffi.cast("LurcherRayCallback", function(_, from, to, hit)
  return shared.ticking._callbacks.ray(shared.ticking, from, to, hit)
end)

local function run_tick(ai, frame, decisions)
  local call, ray = next(ai._functions) and shared.call, ai._ray and shared.ray
  local game = (call or ray) and pin(ffi.new("LurcherGame", { call = call, ray = ray }))

  -- One runtime's callback may tick another.
  local outer = shared.ticking
  shared.ticking = ai
  local status = C.lurcher_tick(ai._handle[0], frame, game, decisions)
  shared.ticking = outer
  return status
end

-- LuaJIT aborts the process if a C function that compiled code has called makes a callback.
jit.off(run_tick)

-- Methods -------------------------------------------------------------------------------------------------------------

-- Each of these is called through `guard`, below. docs/love.md describes them, and lurcher.h the functions they call.
local methods = {}

-- Calls a function whose last argument is its output, and returns that output.
local function get(c_type, c_function, ...)
  local output = new_array(c_type, 1)
  local arguments, count = { ... }, select("#", ...) + 1
  arguments[count] = output
  check(c_function(unpack(arguments, 1, count)))
  return output[0]
end

function methods.set_seed(ai, seed)
  check(C.lurcher_set_seed(ai._handle[0], check_id(seed, "seed")))
end

function methods.listen(ai, name)
  check(C.lurcher_listen(ai._handle[0], check_text(name, "name")))
  ai._is_listening = true
end

function methods.stop_listening(ai)
  check(C.lurcher_stop_listening(ai._handle[0]))
  ai._is_listening = false
end

function methods.should_pause(ai)
  return get("LurcherBool", C.lurcher_should_pause, ai._handle[0]) ~= 0
end

-- Methods: scripts

function methods.load_texts(ai, texts, vocabulary, attacks)
  local paths = sorted_keys(check_type(texts, "table", "scripts"))
  local scripts = new_array("LurcherScript", #paths)
  for index, path in ipairs(paths) do
    scripts[index - 1].path = TEXT.to_c(path, "a key of scripts")
    scripts[index - 1].text = TEXT.to_c(texts[path], "scripts", path)
  end
  vocabulary, attacks = OPTIONAL_TEXT.to_c(vocabulary, "vocabulary"), OPTIONAL_TEXT.to_c(attacks, "attacks")
  check(C.lurcher_load_texts(ai._handle[0], scripts, #paths, vocabulary, attacks))
end

local function load_packed(ai, folder)
  if not filesystem.getInfo(folder, "directory") then fail("%s is not a folder", folder) end
  folder = folder:gsub("/+$", "")
  local function read_content(name)
    local path = (folder:match("^.*/") or "") .. "content/" .. name
    return filesystem.getInfo(path) and read_packed_file(path)
  end
  local texts = read_packed_scripts(folder, "", {})
  methods.load_texts(ai, texts, read_content("game.ron"), read_content("attacks.ron"))
end

function methods.load(ai, folder)
  folder = tidy_path(folder)
  local on_disk = find_on_disk(folder)
  if not on_disk then return load_packed(ai, folder) end
  check(C.lurcher_load(ai._handle[0], on_disk))
end

function methods.watch(ai, folder)
  folder = tidy_path(folder)
  local on_disk = find_on_disk(folder)
  if not on_disk then return load_packed(ai, folder) end
  check(C.lurcher_watch(ai._handle[0], on_disk))
  ai._has_watched = true
end

-- Methods: the level

function methods.set_level_text(ai, text)
  check(C.lurcher_load_level_text(ai._handle[0], check_text(text, "text")))
end

function methods.set_level(ai, level)
  if type(level) == "table" then
    return check(C.lurcher_set_level(ai._handle[0], new_level(level, ai._units_per_meter)))
  end
  if type(level) ~= "string" then refuse(level, "a path or a table", "level") end
  local path = tidy_path(level)
  local on_disk = find_on_disk(path)
  if not on_disk then return methods.set_level_text(ai, read_packed_file(path)) end
  check(C.lurcher_load_level(ai._handle[0], on_disk))
end

function methods.level(ai)
  return LEVEL.read(get("LurcherLevel", C.lurcher_get_level, ai._handle[0]))
end

function methods.set_wall(ai, id, x, y, width, height)
  check(C.lurcher_set_wall(ai._handle[0], check_id(id, "id"), check_number(x, "x"), check_number(y, "y"),
    x + NOT_NEGATIVE.to_c(width, "width"), y + NOT_NEGATIVE.to_c(height, "height")))
end

function methods.remove_wall(ai, id)
  check(C.lurcher_remove_wall(ai._handle[0], check_id(id, "id")))
end

local function check_tile_place(column, row)
  return check_whole(column, -2 ^ 31, 2 ^ 31 - 1, "column"), check_whole(row, -2 ^ 31, 2 ^ 31 - 1, "row")
end

function methods.set_tile(ai, column, row, tile)
  column, row = check_tile_place(column, row)
  check(C.lurcher_set_tile(ai._handle[0], column, row, TILE.to_c(tile, "tile")))
end

function methods.tile(ai, column, row)
  return TILE.to_lua(get("LurcherTile", C.lurcher_get_tile, ai._handle[0], check_tile_place(column, row)))
end

function methods.locate_tile(ai, x, y)
  local column, row = ffi.new("int32_t[1]"), ffi.new("int32_t[1]")
  local status = C.lurcher_locate_tile(ai._handle[0], check_number(x, "x"), check_number(y, "y"), column, row)
  if status == C.LURCHER_REFUSED then return nil end
  check(status)
  return column[0], row[0]
end

function methods.prepare_routes(ai, body)
  check(C.lurcher_prepare_routes(ai._handle[0], new_body(ai, body, "body")))
end

-- Methods: bodies and minds

function methods.default_body(ai, id, x, y)
  id, x, y = check_id(id, "id"), check_number(x, "x"), check_number(y, "y")
  return read_body(get("LurcherBody", C.lurcher_default_body, ai._handle[0], id, x, y), {})
end

local function read_enemy(declared)
  check(C.lurcher_add_tag(declared.body, "enemy"))
  return read_declared_body(declared)
end

function methods.body_for(ai, behavior, id, x, y)
  behavior, id, x, y = check_text(behavior, "behavior"), check_id(id, "id"), check_number(x, "x"), check_number(y, "y")
  return read_enemy(get("LurcherDeclaredBody", C.lurcher_body_for, ai._handle[0], behavior, id, x, y))
end

-- Returns the id of a body that is about to get or lose a mind.
local function changing_mind(ai, id)
  ai._behaviors[check_id(id, "id")] = nil
  return id
end

function methods.attach(ai, id, behavior)
  check(C.lurcher_attach(ai._handle[0], changing_mind(ai, id), check_text(behavior, "behavior")))
end

function methods.detach(ai, id)
  check(C.lurcher_detach(ai._handle[0], changing_mind(ai, id)))
end

function methods.restart(ai, id)
  check(C.lurcher_restart(ai._handle[0], check_id(id, "id")))
end

function methods.spawn(ai, id, request)
  request = SPAWN_REQUEST.new(request, "request")
  return read_enemy(get("LurcherDeclaredBody", C.lurcher_spawn, ai._handle[0], changing_mind(ai, id), request))
end

function methods.set_param(ai, id, name, value)
  local c_value = value ~= nil and write_value(ffi.new("LurcherValue"), value, "value") or nil
  check(C.lurcher_set_param(ai._handle[0], check_id(id, "id"), check_text(name, "name"), c_value))
end

function methods.param(ai, id, name)
  id, name = check_id(id, "id"), check_text(name, "name")
  return read_value(get("LurcherValue", C.lurcher_get_param, ai._handle[0], id, name))
end

function methods.set_memory(ai, id, name, value)
  local c_value = write_value(ffi.new("LurcherValue"), value, "value")
  check(C.lurcher_set_memory(ai._handle[0], check_id(id, "id"), check_text(name, "name"), c_value))
end

function methods.memory(ai, id, name)
  id, name = check_id(id, "id"), check_text(name, "name")
  return read_value(get("LurcherValue", C.lurcher_get_memory, ai._handle[0], id, name))
end

local MIND = record("LurcherMind", {
  member("behavior", NAME), member("state", NAME), member("state_time", NUMBER), member("time", NUMBER),
  member("is_parked", FLAG), member("is_asleep", FLAG),
})

function methods.inspect(ai, id)
  if not behavior_of(ai, check_id(id, "id")) then return nil end
  return MIND.read(get("LurcherMind", C.lurcher_inspect, ai._handle[0], id))
end

function methods.hears(ai, id, event)
  return get("LurcherBool", C.lurcher_hears, ai._handle[0], check_id(id, "id"), check_text(event, "event")) ~= 0
end

function methods.set_group(ai, id, group)
  check(C.lurcher_set_group(ai._handle[0], check_id(id, "id"), OPTIONAL_TEXT.to_c(group, "group")))
end

function methods.forget_groups(ai)
  check(C.lurcher_forget_groups(ai._handle[0]))
end

function methods.set_think_rate(ai, id, rate)
  check(C.lurcher_set_think_rate(ai._handle[0], check_id(id, "id"), OPTIONAL_NUMBER.to_c(rate, "rate")))
end

function methods.set_overlaps(ai, id, overlaps)
  check(C.lurcher_set_overlaps(ai._handle[0], check_id(id, "id"), FLAG.to_c(overlaps, "overlaps")))
end

function methods.set_owner(ai, id, owner)
  local c_owner = owner ~= nil and ffi.new("uint64_t[1]", check_id(owner, "owner")) or nil
  check(C.lurcher_set_owner(ai._handle[0], check_id(id, "id"), c_owner))
end

-- Methods: ticks

function methods.set_function(ai, name, answer)
  ai._functions[check_text(name, "name")] = answer ~= nil and check_type(answer, "function", "answer") or nil
end

function methods.set_ray(ai, ray)
  ai._ray = ray ~= nil and check_type(ray, "function", "ray") or nil
end

function methods.tick(ai, dt, bodies, world)
  -- This loads what has been saved, so that the templates are those of the scripts that are about to run. A game that
  -- listens must call it itself, since the workbench takes the call as a promise to pause.
  if ai._has_watched and not ai._is_listening then methods.should_pause(ai) end

  local frame = pin(FRAME.new(or_default(world, {}), "world"))
  frame.struct_size, frame.dt = ffi.sizeof(frame), check_number(dt, "dt")
  write_bodies(ai, frame, bodies, true)

  local decisions = pin(ffi.new("LurcherDecisions"))
  local status = run_tick(ai, frame, decisions)
  if status == C.LURCHER_REFUSED and frame.field_count > 0 then
    -- A script keeps its last good code if a save takes one of its fields out of the vocabulary. That is a diagnostic,
    -- and must not stop the game.
    write_bodies(ai, frame, bodies, false)
    status = run_tick(ai, frame, decisions)
  end
  check(status)

  local intents = {}
  for index = 0, tonumber(decisions.intent_count) - 1 do
    intents[tonumber(decisions.intents[index].id)] = read_intent(decisions.intents[index])
  end
  return intents, REQUESTS.read(decisions)
end

function methods.diagnostics(ai)
  local first, count = ffi.new("const LurcherDiagnostic *[1]"), ffi.new("size_t[1]")
  check(C.lurcher_take_diagnostics(ai._handle[0], first, count))
  local diagnostics = read_list(first[0], count[0], DIAGNOSTIC.read)
  if ai._ray_error then
    local file, line = ai._ray_error:match("^(.-):(%d+): ")
    local message = "the game's ray function failed: " .. ai._ray_error
    diagnostics[#diagnostics + 1] =
      { severity = "error", file = file or "", line = tonumber(line), message = message, text = "error: " .. message }
    ai._ray_error = nil
  end
  return diagnostics
end

-- Methods: fights

function methods.attack(ai, name)
  return ATTACK.read(get("LurcherAttack", C.lurcher_get_attack, ai._handle[0], check_text(name, "name")))
end

function methods.attack_stage(ai, attack, attacker, old_age, age)
  return ATTACK_STAGE.read(get("LurcherAttackStage", C.lurcher_attack_stage, ATTACK.new(attack, "attack"),
    new_body(ai, attacker, "attacker"), check_number(old_age, "old_age"), check_number(age, "age")))
end

function methods.attack_impulse(ai, attack, attacker, victim)
  local impulse = get("LurcherVec2", C.lurcher_attack_impulse, ATTACK.new(attack, "attack"),
    new_body(ai, attacker, "attacker"), new_body(ai, victim, "victim"))
  return impulse.x, impulse.y
end

function methods.zone_overlaps(ai, zone, body)
  return get("LurcherBool", C.lurcher_zone_overlaps, ZONE.new(zone, "zone"), new_body(ai, body, "body")) ~= 0
end

function methods.zone_outline(_, zone)
  local capacity = C.LURCHER_MAX_OUTLINE_POINTS
  local points = new_array("LurcherVec2", capacity)
  return read_points(points, get("size_t", C.lurcher_zone_outline, ZONE.new(zone, "zone"), points, capacity))
end

function methods.gun_directions(_, gun, aim_x, aim_y)
  local MAX_SHOTS = 1000
  gun, aim_x, aim_y = GUN.new(gun, "gun"), check_number(aim_x, "aim_x"), check_number(aim_y, "aim_y")
  local points = new_array("LurcherVec2", check_whole(gun.count, 0, MAX_SHOTS, "gun", "count"))
  local count = get("size_t", C.lurcher_gun_directions, gun, aim_x, aim_y, points, gun.count)
  return read_list(points, count, function(point) return lurcher.vec(point.x, point.y) end)
end

function methods.first_touch(ai, projectile, to_x, to_y, body)
  return OPTIONAL_NUMBER.to_lua(get("float", C.lurcher_projectile_first_touch, PROJECTILE.new(projectile, "projectile"),
    check_number(to_x, "to_x"), check_number(to_y, "to_y"), new_body(ai, body, "body")))
end

function methods.faces(ai, body, toward_x, toward_y, degrees)
  return get("LurcherBool", C.lurcher_body_faces, new_body(ai, body, "body"),
    check_number(toward_x, "toward_x"), check_number(toward_y, "toward_y"), check_number(degrees, "degrees")) ~= 0
end

function methods.projectile_kind(ai, name)
  name = NAME.to_c(name, "name")
  return PROJECTILE_KIND.read(get("LurcherProjectileKind", C.lurcher_get_projectile_kind, ai._handle[0], name))
end

function methods.attach_projectile(ai, id, script, projectile)
  script, projectile = check_text(script, "script"), PROJECTILE.new(projectile, "projectile")
  return read_declared_body(
    get("LurcherDeclaredBody", C.lurcher_attach_projectile, ai._handle[0], changing_mind(ai, id), script, projectile))
end

-- Methods: saving

function methods.snapshot(ai)
  local bytes = ffi.new("const uint8_t *[1]")
  local length = get("size_t", C.lurcher_snapshot, ai._handle[0], bytes)
  return ffi.string(bytes[0], length)
end

function methods.restore(ai, bytes)
  check(C.lurcher_restore(ai._handle[0], check_type(bytes, "string", "snapshot"), #bytes))
  forget_behaviors(ai)
end

function methods.save_mind(ai, id)
  local bytes = ffi.new("const uint8_t *[1]")
  local length = get("size_t", C.lurcher_save_mind, ai._handle[0], check_id(id, "id"), bytes)
  return ffi.string(bytes[0], length)
end

function methods.restore_mind(ai, id, bytes)
  check(C.lurcher_restore_mind(ai._handle[0], changing_mind(ai, id), check_type(bytes, "string", "mind"), #bytes))
end

function methods.hash(ai)
  local hash = get("uint64_t", C.lurcher_hash, ai._handle[0])
  return ("%08x%08x"):format(tonumber(hash / 2 ^ 32), tonumber(hash % 2 ^ 32))
end

function methods.start_recording(ai, path)
  check_text(path, "path")
  if filesystem and not is_absolute(path) then path = game_folder() .. "/" .. path end
  check(C.lurcher_start_recording(ai._handle[0], path))
end

function methods.stop_recording(ai)
  check(C.lurcher_stop_recording(ai._handle[0]))
end

-- The runtime ---------------------------------------------------------------------------------------------------------

local Runtime = {}
Runtime.__index = Runtime

local function check_runtime(ai, method)
  if getmetatable(ai) ~= Runtime then fail("call `%s` with a colon, as in `ai:%s(...)`", method, method) end
end

local function leave(ai, name, outer_pinned, ...)
  ai._pinned[name], pinned = nil, outer_pinned
  return ...
end

-- Wraps a method, to check its runtime, and to keep that runtime and the pinned memory alive until it has returned.
local function guard(name, method)
  return function(ai, ...)
    check_runtime(ai, name)
    if not ai._handle then fail("the runtime has been destroyed") end
    local outer_pinned = pinned
    pinned = {}
    ai._pinned[name] = pinned
    return leave(ai, name, outer_pinned, method(ai, ...))
  end
end

for name, method in pairs(methods) do Runtime[name] = guard(name, method) end

function Runtime.destroy(ai)
  check_runtime(ai, "destroy")
  if not ai._handle then return end
  check(C.lurcher_destroy(ai._handle[0]))
  ffi.gc(ai._handle, nil)
  ai._handle = nil
end

local function limit(key) return member(key, ID, 0) end

local CONFIG = record("LurcherConfig", {
  member("seed", ID, 0), member("units_per_meter", NUMBER, 1), member("y_down", FLAG, false),
  member("threads", COUNT, 1),
  nested("limits", record("LurcherLimits", {
    limit("script_bytes"), limit("file_bytes"), limit("bodies"), limit("spawn_population"), limit("memory_values"),
    limit("memory_depth"), limit("call_bytes"), limit("heap_bytes"),
    member("call_steps", COUNT, 0), member("call_millis", COUNT, 0),
  })),
})

-- As a Lua state closes, it lets go of `C` before it collects the runtimes, so this function is looked up now.
local lurcher_destroy = C.lurcher_destroy

local function collect(handle)
  lurcher_destroy(handle[0])
end

function lurcher.new(options)
  if options == lurcher then fail("call `new` with a dot, as in `lurcher.new { seed = 7 }`") end
  local config = CONFIG.new(or_default(options, {}), "options")
  config.struct_size, config.abi_version = ffi.sizeof(config), C.LURCHER_ABI_VERSION
  local handle = ffi.new("LurcherRuntime[1]")
  check(C.lurcher_create(config, handle))

  return setmetatable({
    _handle = ffi.gc(handle, collect),
    _units_per_meter = config.units_per_meter,
    _y_down = config.y_down ~= 0,
    _behaviors = {}, -- By id, for each body that `behavior_of` has looked up.
    _lookups = 0, -- How many it has looked up.
    _functions = {}, -- The game's, by name.
    _callbacks = CALLBACKS,
    _buffers = {}, -- The arrays that each frame reuses.
    _pinned = {}, -- By the name of each method that is running.
  }, Runtime)
end

lurcher.version = ffi.string(C.lurcher_version())

return lurcher
