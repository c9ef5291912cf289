// Tests lurcher.hpp. Run it in the repository's root, with an empty folder as its argument.

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "lurcher.hpp"

namespace {

using lurcher::intern;
using lurcher::Runtime;
using lurcher::Value;
using lurcher::Vec2;

#define CHECK(...) check((__VA_ARGS__), #__VA_ARGS__, __LINE__)
// Checks that an expression throws an Error with this status, whose message contains `part`.
#define CHECK_THROWS(expression, status, part) check(throws([&] { expression; }, status, part), #expression, __LINE__)

void check(bool holds, const char *condition, int line) {
    if (holds) return;
    std::cerr << "wrapper.cpp:" << line << ": this has failed: " << condition << '\n';
    std::exit(EXIT_FAILURE);
}

bool contains(const std::string &text, const std::string &part) { return text.find(part) != std::string::npos; }
bool is_near(Vec2 found, float x, float y) { return std::hypot(found.x - x, found.y - y) < 1e-3f; }

bool throws(const std::function<void()> &function, LurcherStatus status, const std::string &part) {
    try {
        function();
    } catch (const lurcher::Error &error) {
        return error.status() == status && contains(error.what(), part);
    }
    return false;
}

constexpr lurcher::Id PLAYER = 1, ENEMY = 2;

constexpr const char *VOCABULARY = R"((
    fields: [(name: "title", kind: Text, default: "", settable: true)],
    actions: [(name: "leap", seconds: 1)],
    functions: [(name: "ask", takes: [Any], gives: Any, default: 7)],
))";

constexpr const char *ATTACKS = R"((
    attacks: [(name: "stab", startup: 1, active: 1, impulse: 3, shape: Box(offset: (2, 0), size: (2, 1)),
               gun: (projectile: "dart", count: 2, spread: 180))],
    projectiles: [(name: "dart", radius: 0.5)],
))";

// A player at (0, 0), and at (3, 4) an enemy whose one state has the given code.
struct Scene {
    explicit Scene(const std::string &code, const std::string &declarations = "") {
        std::string script = "return behavior { params = { force = 14 }, memory = { slot = false }, " + declarations +
                             " states = { only = function(me, p, mem)\n" + code + "\nend } }";
        ai.load_texts({{"subject.lua", script.c_str(), 0}}, VOCABULARY, ATTACKS);
        frame.dt = 0.25f;
        frame.bodies.push_back(ai.default_body(PLAYER, {0, 0}));
        lurcher::add_tag(frame.bodies[0], "player");
        frame.add(ai.body_for("subject", ENEMY, {3, 4}));
        ai.attach(ENEMY, "subject");
    }

    LurcherIntent tick(const lurcher::Game &game = {}) {
        decisions = ai.tick(frame, game);
        frame.clear_news();
        for (const auto &diagnostic : ai.take_diagnostics()) std::cerr << diagnostic.text << '\n';
        CHECK(decisions.find_intent(ENEMY) != nullptr);
        return *decisions.find_intent(ENEMY);
    }

    // Returns the message of the fault, and restarts the enemy.
    std::string tick_to_fault(const lurcher::Game &game) {
        CHECK(ai.tick(frame, game).intents().empty() && ai.inspect(ENEMY)->is_parked);
        auto diagnostics = ai.take_diagnostics();
        CHECK(diagnostics.size() == 1 && diagnostics[0].line == 2);
        ai.restart(ENEMY);
        return diagnostics[0].message;
    }

    Value slot() { return ai.get_memory(ENEMY, "slot"); }

    Runtime ai;
    lurcher::Frame frame;
    lurcher::Decisions decisions;
};

bool is_alive(LurcherRuntime handle) { return lurcher_forget_groups(handle) == LURCHER_OK; }

void a_runtime_has_one_owner() {
    static_assert(!std::is_copy_constructible_v<Runtime> && !std::is_copy_assignable_v<Runtime>);
    static_assert(std::is_nothrow_move_constructible_v<Runtime> && std::is_nothrow_move_assignable_v<Runtime>);

    LurcherRuntime kept;
    {
        Runtime first, second;
        LurcherRuntime replaced = second.handle();
        kept = first.handle();
        Runtime moved(std::move(first));
        second = std::move(moved);
        CHECK(second.handle() == kept && is_alive(kept) && !is_alive(replaced) && moved.handle() == 0);
        CHECK_THROWS(first.hash(), LURCHER_STALE_HANDLE, "never made");
        CHECK_THROWS(first.inspect(ENEMY), LURCHER_STALE_HANDLE, "never made");
    }
    CHECK(!is_alive(kept));
}

void a_failure_is_an_exception() {
    LurcherConfig config = lurcher::default_config();
    config.units_per_meter = -1;
    CHECK_THROWS(Runtime{config}, LURCHER_REFUSED, "units_per_meter");

    Scene scene("");
    scene.ai.detach(ENEMY);
    CHECK(!scene.ai.inspect(ENEMY));
    scene.ai.load("scripts");
    CHECK_THROWS(scene.ai.attach(ENEMY, "huntr"), LURCHER_UNKNOWN_NAME, "hunter");
    scene.ai.attach(ENEMY, "hunter");
    scene.frame.dt = -1;
    CHECK_THROWS(scene.tick(), LURCHER_REFUSED, "dt");
    scene.frame.dt = 1;
    CHECK(is_near(scene.tick().force, -14 * 0.6f, -14 * 0.8f));
}

void a_value_owns_what_it_holds() {
    static_assert(!std::is_constructible_v<Value, int *>);
    Scene scene("assert(mem.slot[1] == true and mem.slot[7].hp == 9) table.insert(mem.slot, mem.slot[6].position.x)");
    scene.ai.load_level_text(R"((nodes: [(name: "gate", at: (7, 0))]))");
    const std::string text("a zero \0 and more than fits within a string", 43);
    scene.ai.set_memory(ENEMY, "slot",
                        Value::list({true, 2.5, text, Vec2{1, -2}, Value::body(PLAYER), Value::node("gate"),
                                     Value::table({{"hp", 9}, {"", ""}})}));
    scene.tick();
    Value kept = scene.slot();
    scene.ai.set_memory(ENEMY, "slot", {});
    CHECK(scene.slot().is_nil());
    scene.ai = Runtime();

    Value::Entries list = kept.as_table();
    CHECK(list.size() == 8 && list[7].first.as_number() == 8 && list[7].second.as_number() == 7);
    CHECK(list[0].second.as_bool() && list[1].second.as_number() == 2.5 && list[2].second.as_text() == text);
    CHECK(is_near(list[3].second.as_vector(), 1, -2) && list[4].second.as_body() == PLAYER);
    CHECK(list[5].second.as_node() == "gate" && list[6].second.as_table()[1].first.as_text() == "hp");
    CHECK_THROWS(kept.as_number(), LURCHER_BAD_ARGUMENT, "not a number");
}

void a_frame_has_fields_events_and_noises() {
    Scene scene("me:set('title', me.title .. '!')",
                "body = { title = 'Duke' }, on = {"
                "  hit = function(me, p, mem, hit) me:push(vec(hit.damage, if hit.from then hit.damage else 0)) end,"
                "  noise = function(me, p, mem, noise) me:teleport(noise.position) end },");
    scene.frame.events.push_back({ENEMY, intern("hit"), PLAYER, {{intern("damage"), 2}}});
    scene.frame.events.push_back({ENEMY, intern("hit"), std::nullopt, {{intern("damage"), 30}}});
    scene.frame.noises.push_back({{5, 6}, 9, false, 0});
    LurcherIntent intent = scene.tick();
    CHECK(is_near(intent.force, 32, 2) && is_near(intent.teleport, 5, 6));
    for (const LurcherField &change : scene.decisions.field_changes()) scene.frame.fields[0].value = change.value;

    intent = scene.tick();
    CHECK(is_near(intent.force, 0, 0) && !intent.has_teleport);
    CHECK(Value(scene.decisions.field_changes()[0].value).as_text() == "Duke!!");
}

void decisions_are_ranges() {
    Scene scene("mem.slot = me:act('leap') me:fire('dart', vec(1, 0)) me:fire('dart', vec(2, 0))"
                "me:spawn('subject', vec(8, 9))",
                "on = { hit = function() return 'only' end },");
    scene.tick();
    float sum = 0;
    for (const LurcherShot &shot : scene.decisions.shots()) sum += shot.velocity.x;
    CHECK(sum == 3 && scene.decisions.intents().size() == 1 && scene.decisions.canceled().empty());
    CHECK(scene.decisions.actions().size() == 1 && lurcher::name_text(scene.decisions.actions()[0].name) == "leap");
    CHECK(is_near(scene.ai.spawn(9, scene.decisions.spawn_requests()[0]).body.position, 8, 9) && scene.ai.inspect(9));

    scene.frame.reports.push_back({scene.decisions.actions()[0].id, false});
    scene.tick();
    CHECK(scene.slot().as_text() == "done");
    scene.tick();
    CHECK(scene.ai.hears(ENEMY, "hit") && !scene.ai.hears(ENEMY, "touch"));
    scene.frame.events.push_back({ENEMY, intern("hit")});
    scene.tick();
    CHECK(scene.decisions.canceled().size() == 1);
}

void a_function_answers_or_faults() {
    Scene scene("mem.slot = me:ask('why')");
    lurcher::Game game;
    game.call = [](const LurcherCall &call) { return Value(call.arguments[0]).as_text() + std::string(40, '?'); };
    scene.tick(game);
    CHECK(scene.slot().as_text() == "why" + std::string(40, '?'));
    game.call = [](const LurcherCall &) { return std::nullopt; };
    scene.tick(game);
    CHECK(scene.slot().as_number() == 7);

    game.call = [](const LurcherCall &) -> Value { throw std::out_of_range("no such oracle"); };
    CHECK(contains(scene.tick_to_fault(game), "no such oracle"));
    game.call = [](const LurcherCall &) -> Value { throw 42; };
    CHECK(contains(scene.tick_to_fault(game), "not a std::exception"));
    game.call = [&](const LurcherCall &) { return scene.slot(); };
    CHECK(contains(scene.tick_to_fault(game), "a callback cannot use it"));
}

void a_ray_answers_or_faults() {
    Scene scene("mem.slot = me:raycast(vec(1, 0), 10)");
    lurcher::Game game;
    game.ray = [](Vec2 from, Vec2 to) { return Vec2{(from.x + to.x) / 2, from.y}; };
    scene.tick(game);
    CHECK(is_near(scene.slot().as_vector(), 8, 4));
    game.ray = [](Vec2, Vec2) { return std::nullopt; };
    scene.tick(game);
    CHECK(scene.slot().is_nil() && !scene.ai.take_ray_exception());

    game.ray = [](Vec2, Vec2) -> Vec2 { throw lurcher::Error(LURCHER_REFUSED, "no physics"); };
    CHECK(contains(scene.tick_to_fault(game), "ray"));
    CHECK_THROWS(std::rethrow_exception(scene.ai.take_ray_exception()), LURCHER_REFUSED, "no physics");
    CHECK(!scene.ai.take_ray_exception());
}

void a_mind_is_changed_between_ticks() {
    Scene scene("mem.slot = me.owner local n = me:shared('n') or 0 me:share('n', n + 1) me:push(vec(p.force, n))");
    scene.ai.set_param(ENEMY, "force", 22);
    scene.ai.set_owner(ENEMY, PLAYER);
    CHECK(is_near(scene.tick().force, 22, 0) && scene.slot().as_body() == PLAYER);
    scene.ai.set_param(ENEMY, "force", {});
    scene.ai.set_owner(ENEMY, std::nullopt);
    scene.ai.set_group(ENEMY, "rebels");
    CHECK(scene.ai.get_param(ENEMY, "force").as_number() == 14 && scene.tick().force.y == 0 && scene.slot().is_nil());
    scene.ai.set_group(ENEMY, std::nullopt);
    scene.ai.set_think_rate(ENEMY, std::nullopt);
    CHECK(scene.tick().force.y == 1);
    scene.ai.forget_groups();
    CHECK(scene.tick().force.y == 0);
    CHECK_THROWS(scene.ai.set_think_rate(ENEMY, 5000), LURCHER_REFUSED, "0.01");
    CHECK_THROWS(scene.ai.set_overlaps(77, true), LURCHER_NOT_ATTACHED, "77");
}

void a_level_has_walls_and_tiles() {
    Runtime ai;
    std::vector<LurcherTile> tiles(6, LURCHER_TILE_EMPTY);
    LurcherLevel level = lurcher::empty_level();
    level.grid = {{0, 2}, 1, 3, 2, tiles.data()};
    ai.set_level(level);
    auto [column, row] = ai.locate_tile({2.5f, 0.5f});
    ai.set_tile(column, row, LURCHER_TILE_SOLID);
    CHECK(column == 2 && row == 1 && ai.get_tile(2, 1) == LURCHER_TILE_SOLID);

    ai.set_wall(9, {1, 2}, {3, 4});
    level = ai.get_level();
    CHECK(level.wall_count == 1 && is_near(level.walls->min, 1, 2) && is_near(level.walls->max, 3, 4));
    ai.remove_wall(9);
    CHECK(ai.get_level().wall_count == 0);
    ai.load_level("content/levels/tower.ron");
    CHECK(ai.get_level().is_platformer);
    CHECK_THROWS(ai.prepare_routes({}), LURCHER_BAD_ARGUMENT, "LurcherBody");
}

void a_hit_is_decided() {
    Scene scene("");
    lurcher::Body victim = scene.ai.default_body(7, {5, 4}), attacker = scene.frame.bodies[1];
    LurcherAttack stab = scene.ai.get_attack("stab");
    LurcherAttackStage stage = lurcher::attack_stage(stab, attacker, 1.25f, 1.5f);
    CHECK(stage.phase == LURCHER_PHASE_ACTIVE && lurcher::zone_outline(stage.zone).size() == 4);
    CHECK(lurcher::zone_overlaps(stage.zone, victim) && !lurcher::zone_overlaps(stage.zone, scene.frame.bodies[0]));
    CHECK(is_near(lurcher::attack_impulse(stab, attacker, victim), 3, 0));
    CHECK(lurcher::body_faces(victim, {1, 0}, 90) && !lurcher::body_faces(victim, {0, 1}, 90));
    std::vector<Vec2> directions = lurcher::gun_directions(stab.gun, {1, 0});
    CHECK(directions.size() == 2 && is_near(directions[1], 0, 1));

    LurcherProjectileKind kind = scene.ai.get_projectile_kind(stab.gun.projectile);
    LurcherProjectile dart{ENEMY, kind.name, 0, {3, 4}, {4, 0}, kind.radius, kind.hits};
    CHECK(lurcher::projectile_first_touch(dart, {7, 4}, victim) == 0.25f);
    CHECK(!lurcher::projectile_first_touch(dart, {3, 9}, victim));
    CHECK(is_near(scene.ai.attach_projectile(8, "subject", dart).body.velocity, 4, 0));
}

void saved_bytes_are_the_games_own() {
    Scene scene("mem.slot = math.random()");
    lurcher::Bytes snapshot = scene.ai.snapshot();
    std::uint64_t hash = scene.ai.hash();
    scene.tick();
    double roll = scene.slot().as_number();
    CHECK(scene.ai.snapshot() != snapshot && scene.ai.hash() != hash);
    lurcher::Bytes mind = scene.ai.save_mind(ENEMY);
    scene.ai.restore(snapshot);
    CHECK(scene.ai.hash() == hash);

    scene.ai.set_seed(7);
    scene.ai.restart(ENEMY);
    scene.tick();
    CHECK(scene.slot().as_number() != roll);
    scene.ai.restore_mind(ENEMY, mind);
    CHECK(scene.slot().as_number() == roll);
    CHECK_THROWS(scene.ai.restore({}), LURCHER_REFUSED, "snapshot");
}

void it_watches_records_and_listens(const std::filesystem::path &folder) {
    std::filesystem::create_directory(folder / "scripts");
    std::ofstream(folder / "scripts/subject.lua")
        << "return behavior { memory = { slot = false }, states = { only = function(me) me:despawn() end } }";
    Scene scene("");
    scene.ai.watch((folder / "scripts").string());
    scene.ai.start_recording((folder / "play.rec").string());
    CHECK(scene.tick().despawns);
    scene.ai.stop_recording();
    CHECK(std::filesystem::file_size(folder / "play.rec") > 0);

    scene.ai.listen("wrapper test");
    CHECK(!scene.ai.should_pause() && !std::filesystem::is_empty(folder / "games"));
    scene.ai.stop_listening();
    CHECK(std::filesystem::is_empty(folder / "games"));
}

}  // namespace

int main(int argc, char **argv) {
    CHECK(argc == 2);
    // A game that listens then leaves its file where a test can see it.
    std::string games = std::string(argv[1]) + "/games";
#ifdef _WIN32
    CHECK(_putenv_s("LURCHER_RUNTIME_DIR", games.c_str()) == 0);
#else
    CHECK(setenv("LURCHER_RUNTIME_DIR", games.c_str(), 1) == 0);
#endif

    a_runtime_has_one_owner();
    a_failure_is_an_exception();
    a_value_owns_what_it_holds();
    a_frame_has_fields_events_and_noises();
    decisions_are_ranges();
    a_function_answers_or_faults();
    a_ray_answers_or_faults();
    a_mind_is_changed_between_ticks();
    a_level_has_walls_and_tiles();
    a_hit_is_decided();
    saved_bytes_are_the_games_own();
    it_watches_records_and_listens(argv[1]);
    std::cout << "ok\n";
}
