// Tests every function of lurcher.h. Run it in the repository's root, with an empty folder as its argument.

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "check.h"

static void *run_tests(void *unused) {
    test_runtime();
    test_scripts();
    test_levels();
    test_minds();
    test_values();
    test_ticks();
    test_callbacks();
    test_fights();
    test_saving();
    test_threads();
    test_guards();
    test_locale();
#ifdef __SSE__
    test_rounding();
#endif
    return unused;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: interface EMPTY_FOLDER\n");
        return EXIT_FAILURE;
    }
    use_temporary_folder(argv[1]);

    // Rust keeps a little memory for a thread that has called it, until that thread ends. Valgrind would count the main
    // thread's as possibly lost.
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, run_tests, NULL) == 0);
    CHECK(pthread_join(thread, NULL) == 0);

    // A runtime's threads end a little after it does, and the same goes for their memory.
    sleep_millis(500);
    printf("ok\n");
    return EXIT_SUCCESS;
}
