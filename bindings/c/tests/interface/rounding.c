// Audio and physics libraries may set the processor to flush tiny numbers to zero. The game must be told of that.

#include <float.h>

#include "check.h"

#ifdef __SSE__
#include <xmmintrin.h>

static size_t notes_of_a_tick(Scene *scene) {
    const LurcherDiagnostic *diagnostics;
    size_t count;
    CHECK_OK(lurcher_tick(scene->ai, &scene->frame, NULL, &scene->decisions));
    CHECK_OK(lurcher_take_diagnostics(scene->ai, &diagnostics, &count));
    CHECK(count == 0 || strstr(diagnostics->message, "flushes tiny numbers to zero"));
    return count;
}

void test_rounding(void) {
    Scene scene;
    start_scene(&scene, "return behavior { states = { idle = function() end } }");
    CHECK(notes_of_a_tick(&scene) == 0);

    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
    // Valgrind ignores the mode.
    volatile float least = FLT_MIN, half = least / 2;
    size_t expected = half == 0 ? 1 : 0;
    CHECK(notes_of_a_tick(&scene) == expected);
    CHECK(notes_of_a_tick(&scene) == 0);
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_OFF);
    CHECK_OK(lurcher_destroy(scene.ai));
}
#endif
