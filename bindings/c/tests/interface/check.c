// The checks behind the macros of check.h.

#include "check.h"

#include <stdio.h>
#include <stdlib.h>

void check(bool holds, const char *condition, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: this is false: %s\n", file, line, condition);
    exit(EXIT_FAILURE);
}

void check_status(LurcherStatus found, LurcherStatus expected, const char *part, const char *file, int line) {
    const char *message = found == LURCHER_OK ? "" : lurcher_last_error();
    if (found == expected && strstr(message, part)) return;
    fprintf(stderr, "%s:%d: got status %d \"%s\", and not %d \"%s\"\n", file, line, found, message, expected, part);
    exit(EXIT_FAILURE);
}

void check_text(const char *found, const char *expected, const char *file, int line) {
    if (found && strcmp(found, expected) == 0) return;
    fprintf(stderr, "%s:%d: got \"%s\", and not \"%s\"\n", file, line, found ? found : "(null)", expected);
    exit(EXIT_FAILURE);
}

void check_near(double found, double expected, const char *file, int line) {
    if (fabs(found - expected) < 1e-3) return;
    fprintf(stderr, "%s:%d: got %g, and not %g\n", file, line, found, expected);
    exit(EXIT_FAILURE);
}

void check_vector(LurcherVec2 found, double x, double y, const char *file, int line) {
    check_near(found.x, x, file, line);
    check_near(found.y, y, file, line);
}
