// Files and time, on POSIX and on Windows.

#define _POSIX_C_SOURCE 200809L

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#ifdef _WIN32
#include <direct.h>
#include <windows.h>
#endif

#include "check.h"

static const char *temporary_folder;

void use_temporary_folder(const char *folder) {
    temporary_folder = folder;
    // A game that listens then leaves its file where a test can count it, and where no workbench looks.
#ifdef _WIN32
    CHECK(SetEnvironmentVariableA("LURCHER_RUNTIME_DIR", temporary_path("games")));
#else
    CHECK(setenv("LURCHER_RUNTIME_DIR", temporary_path("games"), 1) == 0);
#endif
}

const char *temporary_path(const char *path) {
    static char whole[4096];
    CHECK(snprintf(whole, sizeof whole, "%s/%s", temporary_folder, path) < (int)sizeof whole);
    return whole;
}

void make_folder(const char *path) {
#ifdef _WIN32
    CHECK(_mkdir(temporary_path(path)) == 0);
#else
    CHECK(mkdir(temporary_path(path), 0700) == 0);
#endif
}

void write_file(const char *path, const char *text) {
    FILE *file = fopen(temporary_path(path), "wb");
    CHECK(file != NULL);
    CHECK(fputs(text, file) >= 0);
    CHECK(fclose(file) == 0);
}

long file_size(const char *path) {
    struct stat status;
    CHECK(stat(temporary_path(path), &status) == 0);
    return (long)status.st_size;
}

int count_files(const char *folder) {
    DIR *entries = opendir(temporary_path(folder));
    CHECK(entries != NULL);
    int count = 0;
    for (struct dirent *entry = readdir(entries); entry; entry = readdir(entries)) count += entry->d_name[0] != '.';
    closedir(entries);
    return count;
}

void sleep_millis(int millis) {
#ifdef _WIN32
    Sleep(millis);
#else
    nanosleep(&(struct timespec){.tv_sec = millis / 1000, .tv_nsec = millis % 1000 * 1000000L}, NULL);
#endif
}
