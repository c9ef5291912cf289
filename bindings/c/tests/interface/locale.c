// A game may set a locale whose decimal mark is a comma. That must not change what scripts do.

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "check.h"

#ifdef _WIN32
#define GERMAN "German"
#else
#define GERMAN "de_DE.UTF-8"
#endif

void test_locale(void) {
    if (!setlocale(LC_ALL, GERMAN)) {
        fprintf(stderr, "skipped test_locale: the locale " GERMAN " is not installed\n");
        CHECK(getenv("LURCHER_NEEDS_TOOLCHAINS") == NULL);
        return;
    }
    CHECK_TEXT(localeconv()->decimal_point, ",");

    Scene scene;
    start_scene(&scene,
                "return behavior { memory = { given = '2.25', text = '' }, states = { count = function(me, p, mem)\n"
                "  me:push(vec(0.5, tonumber('1.5')))\n"
                "  mem.text = string.format('%.1f', 2.5) .. ' ' .. (mem.given + 1)\n"
                "    .. ' ' .. tostring(tonumber('1,5'))\n"
                "end } }");
    CHECK_VECTOR(tick(&scene, NULL)->force, 0.5, 1.5);
    CHECK_TEXT(memory_of(scene.ai, ENEMY, "text").text, "2.5 3.25 nil");
    CHECK_OK(lurcher_destroy(scene.ai));

    // The game still has its own locale.
    CHECK_TEXT(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
}
