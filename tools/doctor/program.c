/* Whether another program can start here, by what ldd says of it. */
#include "doctor.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct {
    const char *words, *fix;
    bool fatal;
} complaints[] = {
    {"version `GLIBC", FIX_GLIBC, true},
    {"version `OPENCL_", FIX_SYMBOL_VERSIONS, true},
    {"no version information", FIX_SYMBOL_VERSIONS, false},
    {"libOpenCL.so.1 => not found", FIX_SYMBOL_VERSIONS, true},
    {"not found", "install that library, or copy it along with the program", true},
    {"not a dynamic executable",
     "build it for this machine's architecture, and not statically: a driver is a shared library",
     true},
    {"ldd: ", "give the path of a program, on a system that has ldd", true},
};

static FILE *start_ldd(const char *path, pid_t *child) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0 || (*child = fork()) < 0)
        return NULL;
    if (*child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        setenv("LC_ALL", "C", 1);
        execlp("ldd", "ldd", "--", path, (char *)NULL);
        perror("ldd");
        _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    return fdopen(ends[0], "r");
}

void check_program(examination *exam, const char *path) {
    pid_t child;
    FILE *output = start_ldd(path, &child);
    if (!output) {
        exam->program_fails = true;
        note_problem(exam, "program", "try again", "cannot start ldd: %s", strerror(errno));
        return;
    }
    bool seen[MCL_COUNT(complaints)] = {false};
    char line[2048];
    while (fgets(line, sizeof line, output)) {
        size_t row = 0;
        while (row < MCL_COUNT(complaints) && !strstr(line, complaints[row].words))
            row++;
        if (row == MCL_COUNT(complaints) || seen[row])
            continue;
        seen[row] = true;
        exam->program_fails |= complaints[row].fatal;
        line[strcspn(line, "\n")] = '\0';
        note_problem(exam, "program", complaints[row].fix, "%s", line + strspn(line, "\t "));
    }
    fclose(output);
    waitpid(child, NULL, 0);
    if (!exam->program_fails)
        note_ok(exam, "program", "%s finds every library and symbol version that it needs", path);
}
