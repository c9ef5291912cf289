// What the tests of the C interface share. The first check that fails ends the program.

#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "lurcher.h"

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define CHECK_OK(call) check_status((call), LURCHER_OK, "", __FILE__, __LINE__)
// Checks that a call returns `status`, with a message that contains `part`.
#define CHECK_FAILS(call, status, part) check_status((call), (status), (part), __FILE__, __LINE__)
#define CHECK_TEXT(found, expected) check_text((found), (expected), __FILE__, __LINE__)
#define CHECK_NEAR(found, expected) check_near((found), (expected), __FILE__, __LINE__)
#define CHECK_VECTOR(found, x, y) check_vector((found), (x), (y), __FILE__, __LINE__)
#define CHECK_NAME(found, expected) CHECK_TEXT(lurcher_name_text(found), expected)
#define COUNT(array) (sizeof(array) / sizeof *(array))

void check(bool holds, const char *condition, const char *file, int line);
void check_status(LurcherStatus found, LurcherStatus expected, const char *part, const char *file, int line);
void check_text(const char *found, const char *expected, const char *file, int line);
void check_near(double found, double expected, const char *file, int line);
void check_vector(LurcherVec2 found, double x, double y, const char *file, int line);

// system.c. A path is relative to the temporary folder.

void use_temporary_folder(const char *folder);
// Returns the whole path, which is valid until the next call of any function here.
const char *temporary_path(const char *path);
void make_folder(const char *path);
void write_file(const char *path, const char *text);
long file_size(const char *path);
int count_files(const char *folder);
void sleep_millis(int millis);

// fixtures.c

enum { PLAYER = 1, ENEMY = 2 };

// A runtime with a player and one enemy, whose frame has both bodies and lasts a quarter of a second.
typedef struct Scene {
    LurcherRuntime ai;
    LurcherBody bodies[3];
    LurcherFrame frame;
    LurcherDecisions decisions;
} Scene;

// These two end the program if the call fails.
LurcherRuntime new_runtime(float units_per_meter, bool y_down);
LurcherName name_of(const char *text);

// Loads `script` as the behavior "subject", with the tests' own vocabulary and attacks.
void load_subject(LurcherRuntime ai, const char *script);
// Starts a scene in meters, with the player at (0, 0), and at (3, 4) an enemy that runs `script`.
void start_scene(Scene *scene, const char *script);
// Does the same at 10 pixels to a meter with y down, so that the enemy is at (30, -40).
void start_scene_in_pixels(Scene *scene, const char *script);
// Runs a tick in which the enemy must not fault, clears the frame's news, and returns the enemy's intent.
const LurcherIntent *tick(Scene *scene, const LurcherGame *game);
// Runs a tick in which the enemy must fault, with a message that contains `part`. Returns the diagnostic.
const LurcherDiagnostic *tick_to_fault(Scene *scene, const LurcherGame *game, const char *part);

LurcherValue number_value(double number);
LurcherValue text_value(const char *text);
LurcherValue memory_of(LurcherRuntime ai, uint64_t id, const char *slot);
uint64_t hash_of(LurcherRuntime ai);

// Each of these runs the tests in the file of that name.

void test_runtime(void);
void test_scripts(void);
void test_levels(void);
void test_minds(void);
void test_values(void);
void test_ticks(void);
void test_callbacks(void);
void test_fights(void);
void test_saving(void);
void test_threads(void);
void test_guards(void);
void test_locale(void);
void test_rounding(void);

#endif
