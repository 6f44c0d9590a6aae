#include "layer_run.h"

#include <malicl/error.h>

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static cl_int cannot_run(const char *command, int error) {
    return MCL_FAIL(error == ENOENT ? LAYER_NOT_FOUND : LAYER_CANNOT_EXECUTE, "cannot run %s: %s",
                    command, strerror(error));
}

/* 0, or why the file cannot be run. */
static int execute_error(const char *path) {
    struct stat info;
    if (stat(path, &info) != 0 || access(path, X_OK) != 0)
        return errno;
    return S_ISDIR(info.st_mode) ? EISDIR : 0;
}

static cl_int check_command(const char *command) {
    if (strchr(command, '/')) {
        const int error = execute_error(command);
        return error ? cannot_run(command, error) : CL_SUCCESS;
    }
    const char *folder = getenv("PATH");
    for (folder = folder ? folder : "/bin:/usr/bin";; folder++) {
        char path[PATH_MAX];
        const int length = (int)strcspn(folder, ":");
        snprintf(path, sizeof path, "%.*s%s%s", length, folder, length ? "/" : "", command);
        if (execute_error(path) == 0)
            return CL_SUCCESS;
        folder += length;
        if (!*folder)
            return cannot_run(command, ENOENT);
    }
}

/* The same place in a built, a deployed and an installed tree. */
static cl_int find_layer(const char *name, char path[PATH_MAX]) {
    char folder[PATH_MAX], wanted[2 * PATH_MAX];
    if (!realpath("/proc/self/exe", folder))
        return MCL_FAIL(MCL_ERROR_IO, "cannot read /proc/self/exe: %s", strerror(errno));
    *strrchr(folder, '/') = '\0';
    snprintf(wanted, sizeof wanted, "%s/../lib/malicl/%s_layer.so", folder, name);
    if (!realpath(wanted, path))
        return MCL_FAIL(MCL_ERROR_IO, "%s: %s. Copy the lib folder along with malicl", wanted,
                        strerror(errno));
    return CL_SUCCESS;
}

static cl_int prepend(const char *variable, const char *item) {
    const char *old = getenv(variable);
    char *value;
    if (asprintf(&value, "%s%s%s", item, old && *old ? ":" : "", old ? old : "") < 0)
        return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "out of memory");
    const int failed = setenv(variable, value, 1);
    free(value);
    return failed ? MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "out of memory") : CL_SUCCESS;
}

cl_int layer_prepare(const char *name, const char *command) {
    char path[PATH_MAX];
    MCL_TRY(check_command(command));
    MCL_TRY(find_layer(name, path));
    if (strchr(path, ':'))
        return MCL_FAIL(MCL_ERROR_IO, "%s cannot be loaded from a path with a colon", path);
    /* It comes first, because ocl-icd hides all but the first layer from child processes. */
    MCL_TRY(prepend("OPENCL_LAYERS", path));
    /* A program built with AddressSanitizer would refuse to start behind a preloaded library. */
    MCL_TRY(prepend("ASAN_OPTIONS", "verify_asan_link_order=0"));
    if (!strchr(path, ' '))
        return prepend("LD_PRELOAD", path);
    /* LD_PRELOAD is split at spaces too, and the search path is not. */
    char *slash = strrchr(path, '/');
    *slash = '\0';
    MCL_TRY(prepend("LD_LIBRARY_PATH", path));
    return prepend("LD_PRELOAD", slash + 1);
}

/* Signals are taken one at a time from the blocked `set`, which holds SIGCHLD. */
static cl_int wait_for(pid_t child, const sigset_t *set, int *wait_status) {
    for (;;) {
        const pid_t ended = waitpid(child, wait_status, WNOHANG);
        if (ended == child)
            return CL_SUCCESS;
        if (ended < 0)
            return MCL_FAIL(MCL_ERROR_IO, "cannot wait for the command: %s", strerror(errno));
        siginfo_t info;
        const int number = sigwaitinfo(set, &info);
        /* What the terminal sends has reached the command already, but for a hang-up, which goes
         * to the session's leader alone. */
        const bool hang_up = number == SIGHUP && getsid(0) == getpid();
        if (number > 0 && number != SIGCHLD && (info.si_code != SI_KERNEL || hang_up))
            kill(child, number);
    }
}

cl_int layer_run(char *const *argv, int *wait_status) {
    static const int taken[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t set, before;
    sigemptyset(&set);
    for (size_t i = 0; i < MCL_COUNT(taken); i++)
        sigaddset(&set, taken[i]);
    sigprocmask(SIG_BLOCK, &set, &before);
    void (*const on_child)(int) = signal(SIGCHLD, SIG_DFL);

    const pid_t child = fork();
    if (child < 0)
        return cannot_run(argv[0], errno);
    if (child > 0)
        return wait_for(child, &set, wait_status);
    signal(SIGCHLD, on_child);
    sigprocmask(SIG_SETMASK, &before, NULL);
    execvp(argv[0], argv);
    const cl_int status = cannot_run(argv[0], errno);
    fprintf(stderr, "malicl: %s\n", mcl_error_message());
    _exit(layer_failure_status(status));
}

int layer_exit_status(int wait_status) {
    if (WIFEXITED(wait_status))
        return WEXITSTATUS(wait_status);
    const int number = WTERMSIG(wait_status);
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    fflush(NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); /* a core file would replace the command's */
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    raise(number);
    return 128 + number;
}

int layer_failure_status(cl_int status) {
    return status == LAYER_NOT_FOUND || status == LAYER_CANNOT_EXECUTE ? -status : EXIT_FAILURE;
}
