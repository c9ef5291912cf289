// Lurcher for C++17. docs/c.md is the guide to it.
//
// The structs are those of lurcher.h, and so are the rules. Each function here calls the C function of the same name,
// whose comment gives the details, and throws lurcher::Error if that fails. A Range, or a pointer within a struct, is
// valid until you next call the function that gave it. A Value and a vector are yours.

#ifndef LURCHER_HPP
#define LURCHER_HPP

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "lurcher.h"

namespace lurcher {

using Id = std::uint64_t;
using Name = LurcherName;
using Vec2 = LurcherVec2;
using Body = LurcherBody;
using Bytes = std::vector<std::uint8_t>;

// A call that Lurcher has refused. `what()` says why.
class Error : public std::runtime_error {
public:
    Error(LurcherStatus status, const std::string &message) : std::runtime_error(message), status_(status) {}
    LurcherStatus status() const noexcept { return status_; }

private:
    LurcherStatus status_;
};

// Throws if a C function has failed.
inline void throw_if_failed(LurcherStatus status) {
    if (status != LURCHER_OK) throw Error(status, lurcher_last_error());
}

namespace detail {

// Calls a C function whose last argument is its output.
template <class Output, class Function, class... Arguments>
Output get(Function function, Arguments... arguments) {
    Output output{};
    throw_if_failed(function(arguments..., &output));
    return output;
}

}  // namespace detail

// One of Lurcher's lists, for a `for` loop. It does not own the items.
template <class Item>
class Range {
public:
    Range() = default;
    Range(const Item *first, std::size_t count) : first_(first), count_(count) {}

    const Item *begin() const { return first_; }
    const Item *end() const { return first_ + count_; }
    std::size_t size() const { return count_; }
    bool empty() const { return count_ == 0; }
    const Item &operator[](std::size_t index) const { return first_[index]; }

private:
    const Item *first_ = nullptr;
    std::size_t count_ = 0;
};

inline Name intern(const std::string &text) { return detail::get<Name>(lurcher_intern, text.c_str()); }
inline std::string name_text(Name name) { return lurcher_name_text(name); }
inline void add_tag(Body &body, const std::string &tag) { throw_if_failed(lurcher_add_tag(&body, tag.c_str())); }

inline LurcherConfig default_config() {
    LurcherConfig config = LURCHER_CONFIG_INIT;
    return config;
}

// Returns an empty top-down level, to fill in for `set_level`.
inline LurcherLevel empty_level() {
    LurcherLevel level{};
    level.struct_size = sizeof level;
    return level;
}

// A Lua value that owns its text and its items. It never changes, so a copy is cheap. Each `as_` function throws if the
// value is of another kind.
class Value {
public:
    using Entries = std::vector<std::pair<Value, Value>>;

    Value() = default;
    Value(Vec2 vector) : Value(Kind{LURCHER_VALUE_VECTOR}) { raw_.vector = vector; }
    Value(std::string text) : Value(Kind{LURCHER_VALUE_TEXT}, std::move(text)) {}
    Value(const char *text) : Value(text ? Value(std::string(text)) : Value()) {}

    // Makes a number or a boolean. As a template, it does not let a pointer pass for `true`.
    template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
    Value(Number number) : Value(Kind{LURCHER_VALUE_NUMBER}) {
        if constexpr (std::is_same_v<Number, bool>) {
            raw_.kind = LURCHER_VALUE_BOOL;
            raw_.flag = number;
        } else {
            raw_.number = static_cast<double>(number);
        }
    }

    // Copies a value that Lurcher has passed out.
    Value(const LurcherValue &raw);

    static Value node(std::string name) { return Value(Kind{LURCHER_VALUE_NODE}, std::move(name)); }
    static Value table(Entries entries);
    static Value list(const std::vector<Value> &items);
    static Value body(Id id) {
        Value value(Kind{LURCHER_VALUE_BODY});
        value.raw_.body = id;
        return value;
    }

    LurcherValueKind kind() const { return raw_.kind; }
    bool is_nil() const { return kind() == LURCHER_VALUE_NIL; }
    bool as_bool() const { return expect(LURCHER_VALUE_BOOL, "a boolean").flag != 0; }
    double as_number() const { return expect(LURCHER_VALUE_NUMBER, "a number").number; }
    Vec2 as_vector() const { return expect(LURCHER_VALUE_VECTOR, "a vector").vector; }
    Id as_body() const { return expect(LURCHER_VALUE_BODY, "a body").body; }
    std::string as_text() const { return {expect(LURCHER_VALUE_TEXT, "text").text, raw_.length}; }
    std::string as_node() const { return {expect(LURCHER_VALUE_NODE, "a node").text, raw_.length}; }
    // Returns each key with its item. The keys of a list are the numbers from 1.
    Entries as_table() const;

    // Returns the value for a C function. Its pointers are valid for as long as this value, or any copy of it, is.
    const LurcherValue &raw() const { return raw_; }

private:
    struct Kind {
        LurcherValueKind constant;
    };
    struct Table;

    explicit Value(Kind kind) { raw_.kind = kind.constant; }

    Value(Kind kind, std::string text) : Value(kind) {
        auto owned = std::make_shared<std::string>(std::move(text));
        raw_.text = owned->c_str();
        raw_.length = owned->size();
        storage_ = owned;
    }

    const LurcherValue &expect(LurcherValueKind expected, const char *description) const {
        if (kind() != expected) throw Error(LURCHER_BAD_ARGUMENT, std::string("the value is not ") + description);
        return raw_;
    }

    LurcherValue raw_{};
    std::shared_ptr<const void> storage_;
};

struct Value::Table {
    Entries entries;
    std::vector<LurcherValue> keys, items;
};

inline Value::Value(const LurcherValue &raw) : raw_(raw) {
    if (raw.kind == LURCHER_VALUE_TEXT || raw.kind == LURCHER_VALUE_NODE) {
        if (!raw.text) throw Error(LURCHER_BAD_ARGUMENT, "`text` is null");
        *this = Value(Kind{raw.kind}, raw.length == 0 ? std::string(raw.text) : std::string(raw.text, raw.length));
    } else if (raw.kind == LURCHER_VALUE_TABLE) {
        Entries entries;
        for (std::size_t i = 0; i < raw.length; i++) {
            entries.emplace_back(raw.keys ? Value(raw.keys[i]) : Value(i + 1), raw.items[i]);
        }
        *this = table(std::move(entries));
    }
}

inline Value Value::table(Entries entries) {
    auto owned = std::make_shared<Table>();
    owned->entries = std::move(entries);
    for (const auto &[key, item] : owned->entries) {
        owned->keys.push_back(key.raw());
        owned->items.push_back(item.raw());
    }
    Value value(Kind{LURCHER_VALUE_TABLE});
    value.raw_.keys = owned->keys.data();
    value.raw_.items = owned->items.data();
    value.raw_.length = owned->items.size();
    value.storage_ = owned;
    return value;
}

inline Value Value::list(const std::vector<Value> &items) {
    Entries entries;
    for (const Value &item : items) entries.emplace_back(entries.size() + 1, item);
    return table(std::move(entries));
}

inline Value::Entries Value::as_table() const {
    expect(LURCHER_VALUE_TABLE, "a table");
    return static_cast<const Table *>(storage_.get())->entries;
}

// The value of one of the vocabulary's fields, on one body.
struct Field {
    Id body;
    Name name;
    Value value;
};

// Something that has happened to one body, such as a hit.
struct Event {
    Id to;
    Name name;
    std::optional<Id> from = {};
    std::vector<std::pair<Name, Value>> parts = {};
};

// The game's world at one moment. Keep one from tick to tick, and call `clear_news` after each tick.
struct Frame {
    float dt = 0;
    std::vector<Body> bodies;
    std::vector<Field> fields;
    std::vector<Event> events;
    std::vector<LurcherNoise> noises;
    std::vector<LurcherReport> reports;
    std::vector<LurcherPlatformState> platforms;
    std::vector<LurcherProjectile> projectiles;

    // Adds a body that a behavior declares, with its fields. A director adds nothing.
    void add(const LurcherDeclaredBody &declared) {
        if (declared.has_body) bodies.push_back(declared.body);
        for (const LurcherField &field : Range(declared.fields, declared.field_count)) {
            fields.push_back({field.body, field.name, field.value});
        }
    }

    // Removes the events, the noises and the reports, which a runtime must get only once.
    void clear_news() {
        events.clear();
        noises.clear();
        reports.clear();
    }
};

// What the enemies decided in one tick. It is valid until the next tick.
class Decisions {
public:
    Decisions() = default;
    explicit Decisions(const LurcherDecisions &raw) : raw_(raw) {}

    // Returns null if that enemy gave no intent.
    const LurcherIntent *find_intent(Id id) const { return lurcher_find_intent(&raw_, id); }
    Range<LurcherIntent> intents() const { return {raw_.intents, raw_.intent_count}; }
    Range<LurcherActionId> canceled() const { return {raw_.canceled, raw_.canceled_count}; }
    Range<LurcherAction> actions() const { return {raw_.actions, raw_.action_count}; }
    Range<LurcherShot> shots() const { return {raw_.shots, raw_.shot_count}; }
    Range<LurcherField> field_changes() const { return {raw_.field_changes, raw_.field_change_count}; }
    Range<LurcherSpawnRequest> spawn_requests() const { return {raw_.spawn_requests, raw_.spawn_request_count}; }

private:
    LurcherDecisions raw_{};
};

// The game's answers to its scripts. Either may be empty. An exception from one does not leave `tick`, but becomes a
// fault on the script's line.
struct Game {
    // Answers a call of one of the vocabulary's functions, or returns `std::nullopt` for the vocabulary's default.
    std::function<std::optional<Value>(const LurcherCall &call)> call;
    // Returns the first point on a line that the game's own obstacles block, or `std::nullopt`.
    std::function<std::optional<Vec2>(Vec2 from, Vec2 to)> ray;
};

namespace detail {

// A frame in the form that `lurcher_tick` reads. It points into the frame.
struct RawFrame {
    explicit RawFrame(const Frame &frame) {
        fields.reserve(frame.fields.size());
        for (const Field &field : frame.fields) fields.push_back({field.body, field.name, field.value.raw()});
        for (const Event &event : frame.events) {
            for (const auto &[name, value] : event.parts) parts.push_back({name, value.raw()});
        }
        const LurcherNamedValue *next_part = parts.data();
        for (const auto &[to, name, from, own_parts] : frame.events) {
            events.push_back({to, name, from.has_value(), from.value_or(0), next_part, own_parts.size()});
            next_part += own_parts.size();
        }
        raw = {sizeof raw, frame.dt,
               frame.bodies.data(), frame.bodies.size(),
               fields.data(), fields.size(),
               events.data(), events.size(),
               frame.noises.data(), frame.noises.size(),
               frame.reports.data(), frame.reports.size(),
               frame.platforms.data(), frame.platforms.size(),
               frame.projectiles.data(), frame.projectiles.size()};
    }

    std::vector<LurcherField> fields;
    std::vector<LurcherNamedValue> parts;
    std::vector<LurcherEvent> events;
    LurcherFrame raw;
};

// Stands between Lurcher and a Game for one tick. It keeps each answer alive until Lurcher has read it.
struct Callbacks {
    const Game &game;
    std::exception_ptr &ray_exception;
    std::optional<Value> answer = {};
    std::string message = {};

    static const char *call(void *user, const LurcherCall *question, LurcherValue *result) noexcept {
        auto &self = *static_cast<Callbacks *>(user);
        try {
            self.answer = self.game.call(*question);
            if (self.answer) *result = self.answer->raw();
            return nullptr;
        } catch (const std::exception &error) {
            self.message = error.what();
            return self.message.c_str();
        } catch (...) {
            return "it threw something that is not a std::exception";
        }
    }

    static LurcherBool ray(void *user, const Vec2 *from, const Vec2 *to, Vec2 *hit) noexcept {
        auto &self = *static_cast<Callbacks *>(user);
        try {
            std::optional<Vec2> found = self.game.ray(*from, *to);
            if (found) *hit = *found;
            return found.has_value();
        } catch (...) {
            // A ray has no way to fail but a hit that is not finite.
            self.ray_exception = std::current_exception();
            hit->x = std::numeric_limits<float>::quiet_NaN();
            return true;
        }
    }
};

}  // namespace detail

// Owns one runtime. It can be moved and not copied. Do not move or destroy it during one of its own callbacks.
class Runtime {
public:
    explicit Runtime(const LurcherConfig &config = default_config())
        : handle_(detail::get<LurcherRuntime>(lurcher_create, &config)) {}
    Runtime(Runtime &&other) noexcept { swap(other); }
    Runtime &operator=(Runtime &&other) noexcept {
        Runtime(std::move(other)).swap(*this);
        return *this;
    }
    ~Runtime() {
        if (handle_ != 0) lurcher_destroy(handle_);
    }

    // Returns the handle for any C function, or 0 after a move.
    LurcherRuntime handle() const noexcept { return handle_; }

    // Scripts

    void load(const std::string &folder) { run(lurcher_load, folder.c_str()); }
    void watch(const std::string &folder) { run(lurcher_watch, folder.c_str()); }
    void load_texts(const std::vector<LurcherScript> &scripts, const char *vocabulary = nullptr,
                    const char *attacks = nullptr) {
        run(lurcher_load_texts, scripts.data(), scripts.size(), vocabulary, attacks);
    }
    Range<LurcherDiagnostic> take_diagnostics() { return get_list<LurcherDiagnostic>(lurcher_take_diagnostics); }

    // The level

    void load_level(const std::string &path) { run(lurcher_load_level, path.c_str()); }
    void load_level_text(const std::string &text) { run(lurcher_load_level_text, text.c_str()); }
    void set_level(const LurcherLevel &level) { run(lurcher_set_level, &level); }
    LurcherLevel get_level() { return get<LurcherLevel>(lurcher_get_level); }
    void set_wall(Id id, Vec2 min, Vec2 max) { run(lurcher_set_wall, id, min.x, min.y, max.x, max.y); }
    void remove_wall(Id id) { run(lurcher_remove_wall, id); }
    void prepare_routes(const Body &body) { run(lurcher_prepare_routes, &body); }
    void set_tile(std::int32_t column, std::int32_t row, LurcherTile tile) {
        run(lurcher_set_tile, column, row, tile);
    }
    LurcherTile get_tile(std::int32_t column, std::int32_t row) const {
        return get<LurcherTile>(lurcher_get_tile, column, row);
    }
    // Returns the column and the row.
    std::pair<std::int32_t, std::int32_t> locate_tile(Vec2 at) const {
        std::pair<std::int32_t, std::int32_t> place;
        run(lurcher_locate_tile, at.x, at.y, &place.first, &place.second);
        return place;
    }

    // Bodies and minds

    Body default_body(Id id, Vec2 at) const { return get<Body>(lurcher_default_body, id, at.x, at.y); }
    LurcherDeclaredBody body_for(const std::string &behavior, Id id, Vec2 at) {
        return get<LurcherDeclaredBody>(lurcher_body_for, behavior.c_str(), id, at.x, at.y);
    }
    LurcherDeclaredBody spawn(Id id, const LurcherSpawnRequest &request) {
        return get<LurcherDeclaredBody>(lurcher_spawn, id, &request);
    }
    void attach(Id id, const std::string &behavior) { run(lurcher_attach, id, behavior.c_str()); }
    void detach(Id id) { run(lurcher_detach, id); }
    void restart(Id id) { run(lurcher_restart, id); }
    void set_seed(std::uint64_t seed) { run(lurcher_set_seed, seed); }

    // With nil, the param goes back to the script's default.
    void set_param(Id id, const std::string &name, const Value &value) {
        run(lurcher_set_param, id, name.c_str(), value.is_nil() ? nullptr : &value.raw());
    }
    Value get_param(Id id, const std::string &name) { return get<LurcherValue>(lurcher_get_param, id, name.c_str()); }
    void set_memory(Id id, const std::string &name, const Value &value) {
        run(lurcher_set_memory, id, name.c_str(), &value.raw());
    }
    Value get_memory(Id id, const std::string &name) {
        return get<LurcherValue>(lurcher_get_memory, id, name.c_str());
    }

    // Returns `std::nullopt` if the body has no mind.
    std::optional<LurcherMind> inspect(Id id) const {
        LurcherMind mind{};
        LurcherStatus status = lurcher_inspect(handle_, id, &mind);
        if (status == LURCHER_NOT_ATTACHED) return std::nullopt;
        throw_if_failed(status);
        return mind;
    }
    bool hears(Id id, const std::string &event) const {
        return get<LurcherBool>(lurcher_hears, id, event.c_str()) != 0;
    }
    void set_group(Id id, const std::optional<std::string> &group) {
        run(lurcher_set_group, id, group ? group->c_str() : nullptr);
    }
    void forget_groups() { run(lurcher_forget_groups); }
    void set_think_rate(Id id, std::optional<float> rate) {
        run(lurcher_set_think_rate, id, rate.value_or(LURCHER_UNSET));
    }
    void set_overlaps(Id id, bool overlaps) { run(lurcher_set_overlaps, id, overlaps); }
    void set_owner(Id id, std::optional<Id> owner) { run(lurcher_set_owner, id, owner ? &*owner : nullptr); }

    // Ticks

    Decisions tick(const Frame &frame, const Game &game = {}) { return tick(detail::RawFrame(frame).raw, game); }
    // This form is for a game that keeps its own arrays.
    Decisions tick(const LurcherFrame &frame, const Game &game = {}) {
        detail::Callbacks callbacks{game, ray_exception_};
        LurcherGame raw{&callbacks, nullptr, nullptr};
        if (game.call) raw.call = detail::Callbacks::call;
        if (game.ray) raw.ray = detail::Callbacks::ray;
        return Decisions(get<LurcherDecisions>(lurcher_tick, &frame, &raw));
    }
    // Returns the last exception that a `ray` has thrown, or null, and forgets it. The script's fault lacks its
    // message.
    std::exception_ptr take_ray_exception() { return std::exchange(ray_exception_, nullptr); }

    // Fights

    LurcherAttack get_attack(const std::string &name) const {
        return get<LurcherAttack>(lurcher_get_attack, name.c_str());
    }
    LurcherProjectileKind get_projectile_kind(Name name) const {
        return get<LurcherProjectileKind>(lurcher_get_projectile_kind, name);
    }
    LurcherDeclaredBody attach_projectile(Id id, const std::string &script, const LurcherProjectile &projectile) {
        return get<LurcherDeclaredBody>(lurcher_attach_projectile, id, script.c_str(), &projectile);
    }

    // Saving

    Bytes snapshot() { return get_bytes(lurcher_snapshot); }
    void restore(const Bytes &bytes) { run(lurcher_restore, bytes.data(), bytes.size()); }
    Bytes save_mind(Id id) { return get_bytes(lurcher_save_mind, id); }
    void restore_mind(Id id, const Bytes &bytes) { run(lurcher_restore_mind, id, bytes.data(), bytes.size()); }
    std::uint64_t hash() const { return get<std::uint64_t>(lurcher_hash); }

    // The workbench

    void start_recording(const std::string &path) { run(lurcher_start_recording, path.c_str()); }
    void stop_recording() { run(lurcher_stop_recording); }
    void listen(const std::string &name) { run(lurcher_listen, name.c_str()); }
    void stop_listening() { run(lurcher_stop_listening); }
    bool should_pause() { return get<LurcherBool>(lurcher_should_pause) != 0; }

private:
    void swap(Runtime &other) noexcept {
        std::swap(handle_, other.handle_);
        std::swap(ray_exception_, other.ray_exception_);
    }

    template <class Function, class... Arguments>
    void run(Function function, Arguments... arguments) const {
        throw_if_failed(function(handle_, arguments...));
    }

    template <class Output, class Function, class... Arguments>
    Output get(Function function, Arguments... arguments) const {
        return detail::get<Output>(function, handle_, arguments...);
    }

    template <class Item, class Function, class... Arguments>
    Range<Item> get_list(Function function, Arguments... arguments) {
        const Item *first = nullptr;
        std::size_t count = get<std::size_t>(function, arguments..., &first);
        return {first, count};
    }

    template <class Function, class... Arguments>
    Bytes get_bytes(Function function, Arguments... arguments) {
        Range<std::uint8_t> bytes = get_list<std::uint8_t>(function, arguments...);
        return Bytes(bytes.begin(), bytes.end());
    }

    LurcherRuntime handle_ = 0;
    std::exception_ptr ray_exception_;
};

// The functions that decide a hit. They need no runtime, so a callback may use them.

inline LurcherAttackStage attack_stage(const LurcherAttack &attack, const Body &attacker, float old_age, float age) {
    return detail::get<LurcherAttackStage>(lurcher_attack_stage, &attack, &attacker, old_age, age);
}

inline Vec2 attack_impulse(const LurcherAttack &attack, const Body &attacker, const Body &victim) {
    return detail::get<Vec2>(lurcher_attack_impulse, &attack, &attacker, &victim);
}

inline bool zone_overlaps(const LurcherZone &zone, const Body &body) {
    return detail::get<LurcherBool>(lurcher_zone_overlaps, &zone, &body) != 0;
}

inline std::vector<Vec2> zone_outline(const LurcherZone &zone) {
    std::vector<Vec2> points(LURCHER_MAX_OUTLINE_POINTS);
    points.resize(detail::get<std::size_t>(lurcher_zone_outline, &zone, points.data(), points.size()));
    return points;
}

inline std::vector<Vec2> gun_directions(const LurcherGun &gun, Vec2 aim) {
    std::vector<Vec2> points(gun.count);
    points.resize(detail::get<std::size_t>(lurcher_gun_directions, &gun, aim.x, aim.y, points.data(), points.size()));
    return points;
}

// Returns `std::nullopt` if the projectile misses.
inline std::optional<float> projectile_first_touch(const LurcherProjectile &projectile, Vec2 to, const Body &body) {
    float fraction = detail::get<float>(lurcher_projectile_first_touch, &projectile, to.x, to.y, &body);
    if (fraction < 0) return std::nullopt;
    return fraction;
}

inline bool body_faces(const Body &body, Vec2 toward_attacker, float degrees) {
    return detail::get<LurcherBool>(lurcher_body_faces, &body, toward_attacker.x, toward_attacker.y, degrees) != 0;
}

}  // namespace lurcher

#endif  // LURCHER_HPP
