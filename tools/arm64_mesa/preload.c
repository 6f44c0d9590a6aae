/* Preloaded into each emulated program. It supplies the two things that the emulation lacks. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The first is sync files. Mesa waits on one for each fence, and the shim that stands in for the
 * kernel's driver has none. These replace libdrm's functions. /dev/null is always ready. */
int drmSyncobjExportSyncFile(int device, unsigned handle, int *sync_file);
int drmSyncobjImportSyncFile(int device, unsigned handle, int sync_file);

int drmSyncobjExportSyncFile(int device, unsigned handle, int *sync_file) {
    (void)device;
    (void)handle;
    *sync_file = open("/dev/null", O_RDONLY | O_CLOEXEC);
    return *sync_file < 0 ? -1 : 0;
}

int drmSyncobjImportSyncFile(int device, unsigned handle, int sync_file) {
    (void)device;
    (void)handle;
    (void)sync_file;
    return 0;
}

static bool is_arm64_program(const char *path) {
    Elf64_Ehdr header;
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const bool whole = read(file, &header, sizeof header) == sizeof header;
    close(file);
    return whole && memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_machine == EM_AARCH64;
}

/* The second is a way for one arm64 program to start another, as `malicl trace` does. The host's
 * kernel cannot run the child, so it gets an emulator of its own. */
int execvp(const char *file, char *const argv[]) {
    int (*real_execvp)(const char *, char *const[]);
    *(void **)&real_execvp = dlsym(RTLD_NEXT, "execvp");

    /* The host's own programs, the emulator among them, cannot load arm64 libraries. */
    char *preload;
    const char *libraries = getenv("LD_PRELOAD");
    if (asprintf(&preload, "LD_PRELOAD=%s", libraries ? libraries : "") < 0)
        return -1;
    unsetenv("LD_PRELOAD");
    if (!strchr(file, '/') || !is_arm64_program(file))
        return real_execvp(file, argv);

    size_t count = 1;
    while (argv[count])
        count++;
    char *emulator[] = {"qemu-aarch64", "-E", preload, "-0", argv[0], (char *)file};
    const size_t first = sizeof emulator / sizeof emulator[0];
    char **command = calloc(first + count, sizeof *command);
    if (!command)
        return -1;
    memcpy(command, emulator, sizeof emulator);
    memcpy(command + first, argv + 1, (count - 1) * sizeof *command);
    real_execvp(command[0], command);
    free(command);
    return -1;
}
