// Makes the calls in a file, and prints what it gets back. crates/lurcher_c/tests/all/parity.rs describes both formats.
//
// Usage: play FILE

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

#include "lurcher.h"

enum { CAPACITY = 256 };

static LurcherRuntime ai;
static int line_number;

// The frame that is being built, and its lists.
static LurcherFrame frame;
static LurcherBody bodies[CAPACITY];
static LurcherField fields[CAPACITY];
static LurcherEvent events[CAPACITY];
static LurcherNamedValue parts[CAPACITY];
static LurcherNoise noises[CAPACITY];
static LurcherReport reports[CAPACITY];

static void fail(const char *message) {
    fprintf(stderr, "line %d: %s\n", line_number, message);
    exit(EXIT_FAILURE);
}

static void check(LurcherStatus status) {
    if (status != LURCHER_OK) fail(lurcher_last_error());
}

// Each `read_` function takes the next words of the line. C does not order the arguments of a call, so each read is a
// statement of its own.

static const char *read_word(void) {
    const char *word = strtok(NULL, " \r\n");
    if (!word) fail("a word is missing");
    return word;
}

static double read_number(void) {
    char *end;
    double number = strtod(read_word(), &end);
    if (*end != '\0') fail("a word is not a number");
    return number;
}

static uint64_t read_id(void) { return (uint64_t)read_number(); }
static float read_float(void) { return (float)read_number(); }
static LurcherValue read_value(void) { return (LurcherValue){.kind = LURCHER_VALUE_NUMBER, .number = read_number()}; }

static LurcherVec2 read_vector(void) {
    float x = read_float();
    return (LurcherVec2){x, read_float()};
}

static LurcherName read_name(void) {
    LurcherName name;
    check(lurcher_intern(read_word(), &name));
    return name;
}

// Lengthens one of the frame's lists, and returns the index of the new item.
static size_t grow(size_t *count) {
    if (*count == CAPACITY) fail("the frame is full");
    return (*count)++;
}

static LurcherBody *last_body(void) {
    if (frame.body_count == 0) fail("the frame has no body");
    return &bodies[frame.body_count - 1];
}

static void start_frame(void) {
    frame = (LurcherFrame){.struct_size = sizeof frame, .bodies = bodies, .fields = fields, .events = events,
                           .noises = noises, .reports = reports};
}

static void print_float(LurcherBool is_set, float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    if (is_set) {
        printf(" %" PRIu32, bits);
    } else {
        printf(" -");
    }
}

static void print_vector(LurcherBool is_set, LurcherVec2 vector) {
    print_float(is_set, vector.x);
    print_float(is_set, vector.y);
}

static void print_decisions(const LurcherDecisions *decisions) {
    for (size_t i = 0; i < decisions->intent_count; i++) {
        const LurcherIntent *intent = &decisions->intents[i];
        printf("intent %" PRIu64, intent->id);
        print_vector(1, intent->force);
        print_vector(1, intent->impulse);
        print_vector(intent->has_velocity, intent->velocity);
        print_vector(intent->has_facing, intent->facing);
        print_float(intent->has_run, intent->run);
        print_float(intent->has_jump, intent->jump);
        print_float(intent->has_climb, intent->climb);
        printf(" %d\n", intent->hold_jump != 0);
    }
    for (size_t i = 0; i < decisions->action_count; i++) {
        const LurcherAction *action = &decisions->actions[i];
        const char *name = lurcher_name_text(action->name);
        printf("action %" PRIu64 " %" PRIu32 " %s\n", action->id.body, action->id.serial, name);
    }
    for (size_t i = 0; i < decisions->shot_count; i++) {
        const LurcherShot *shot = &decisions->shots[i];
        printf("shot %" PRIu64 " %s", shot->by, lurcher_name_text(shot->kind));
        print_vector(1, shot->velocity);
        printf("\n");
    }
    uint64_t hash;
    check(lurcher_hash(ai, &hash));
    printf("hash %016" PRIx64 "\n", hash);
}

static const char *is_caller_even(void *user, const LurcherCall *call, LurcherValue *result) {
    (void)user;
    *result = (LurcherValue){.kind = LURCHER_VALUE_BOOL, .flag = call->caller % 2 == 0};
    return NULL;
}

static void do_new(void) {
    if (ai) check(lurcher_destroy(ai));
    LurcherConfig config = LURCHER_CONFIG_INIT;
    config.seed = read_id();
    config.units_per_meter = read_float();
    config.y_down = read_number() != 0;
    check(lurcher_create(&config, &ai));
}

static void do_load(void) { check(lurcher_load(ai, read_word())); }
static void do_level(void) { check(lurcher_load_level(ai, read_word())); }

static void do_attach(void) {
    uint64_t id = read_id();
    check(lurcher_attach(ai, id, read_word()));
}

static void do_param(void) {
    uint64_t id = read_id();
    const char *name = read_word();
    LurcherValue value = read_value();
    check(lurcher_set_param(ai, id, name, &value));
}

static void do_wall(void) {
    uint64_t id = read_id();
    LurcherVec2 min = read_vector();
    LurcherVec2 max = read_vector();
    check(lurcher_set_wall(ai, id, min.x, min.y, max.x, max.y));
}

static void do_rollback(void) {
    const uint8_t *bytes;
    size_t length;
    check(lurcher_snapshot(ai, &bytes, &length));
    check(lurcher_restore(ai, bytes, length));
}

static void do_body(void) {
    LurcherBody *body = &bodies[grow(&frame.body_count)];
    uint64_t id = read_id();
    LurcherVec2 at = read_vector();
    check(lurcher_default_body(ai, id, at.x, at.y, body));
    body->velocity = read_vector();
    body->facing = read_vector();
    body->footing = strcmp(read_word(), "ground") == 0 ? LURCHER_FOOTING_GROUND : LURCHER_FOOTING_AIR;
    check(lurcher_add_tag(body, read_word()));
}

static void do_movement(void) {
    LurcherMovement *movement = &last_body()->movement;
    movement->acceleration = read_float();
    movement->fall_gravity = read_float();
    movement->air_jumps = (uint32_t)read_number();
}

static void do_field(void) {
    LurcherField *field = &fields[grow(&frame.field_count)];
    field->body = last_body()->id;
    field->name = read_name();
    field->value = read_value();
}

static void do_event(void) {
    size_t index = grow(&frame.event_count);
    events[index] = (LurcherEvent){.to = read_id(), .has_from = 1, .parts = &parts[index], .part_count = 1};
    events[index].name = read_name();
    events[index].from = read_id();
    parts[index].name = read_name();
    parts[index].value = read_value();
}

static void do_noise(void) {
    LurcherVec2 at = read_vector();
    noises[grow(&frame.noise_count)] = (LurcherNoise){.at = at, .radius = read_float()};
}

static void do_done(void) {
    uint64_t body = read_id();
    reports[grow(&frame.report_count)] = (LurcherReport){.action = {body, (uint32_t)read_number()}};
}

static void do_tick(void) {
    LurcherGame game = {.call = is_caller_even};
    LurcherDecisions decisions;
    frame.dt = read_float();
    check(lurcher_tick(ai, &frame, &game, &decisions));
    print_decisions(&decisions);
    start_frame();
}

static const struct {
    const char *word;
    void (*run)(void);
} CALLS[] = {
    {"new", do_new},           {"load", do_load},   {"level", do_level},       {"attach", do_attach},
    {"param", do_param},       {"wall", do_wall},   {"rollback", do_rollback}, {"body", do_body},
    {"movement", do_movement}, {"field", do_field}, {"event", do_event},       {"noise", do_noise},
    {"done", do_done},         {"tick", do_tick},
};

static void run_line(char *line) {
    const char *word = strtok(line, " \r\n");
    for (size_t i = 0; word && i < sizeof CALLS / sizeof *CALLS; i++) {
        if (strcmp(word, CALLS[i].word) == 0) {
            CALLS[i].run();
            return;
        }
    }
    fail("there is no such call");
}

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file) {
        fprintf(stderr, "usage: play FILE, where FILE can be read\n");
        return EXIT_FAILURE;
    }
#ifdef _WIN32
    // The output must be the same bytes on every platform.
    _setmode(_fileno(stdout), _O_BINARY);
#endif

    start_frame();
    char line[1024];
    while (fgets(line, sizeof line, file)) {
        line_number++;
        run_line(line);
    }
    fclose(file);
    if (ai) check(lurcher_destroy(ai));
    return EXIT_SUCCESS;
}
