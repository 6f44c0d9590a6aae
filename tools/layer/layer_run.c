#include "layer_run.h"

#include <command.h>

#include <elf.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static cl_int cannot_run(const char *command, int error) {
    return MCL_FAIL(error == ENOENT ? COMMAND_NOT_FOUND : COMMAND_CANNOT_EXECUTE,
                    "cannot run %s: %s", command, strerror(error));
}

/* 0, or why the file cannot be run. */
static int execute_error(const char *path) {
    struct stat info;
    if (stat(path, &info) != 0 || access(path, X_OK) != 0)
        return errno;
    return S_ISDIR(info.st_mode) ? EISDIR : 0;
}

static cl_int find_program(layer_command *command) {
    const char *name = command->argv[0];
    if (strchr(name, '/')) {
        snprintf(command->program, PATH_MAX, "%s", name);
        const int error = execute_error(name);
        return error ? cannot_run(name, error) : CL_SUCCESS;
    }
    const char *folder = getenv("PATH");
    for (folder = folder ? folder : "/bin:/usr/bin";; folder++) {
        const int length = (int)strcspn(folder, ":");
        snprintf(command->program, PATH_MAX, "%.*s%s%s", length, folder, length ? "/" : "", name);
        if (execute_error(command->program) == 0)
            return CL_SUCCESS;
        folder += length;
        if (!*folder)
            return cannot_run(name, ENOENT);
    }
}

/* As much of a file as the kernel reads to tell how to run it. */
typedef union file_head {
    char text[257];
    Elf32_Ehdr elf; /* the members that are used here lie alike in the 64-bit form */
} file_head;

static size_t read_head(const char *path, file_head *head) {
    FILE *file = fopen(path, "rbe");
    *head = (file_head){0};
    const size_t size = file ? fread(head->text, 1, sizeof head->text - 1, file) : 0;
    if (file)
        fclose(file);
    return size;
}

/* Whether the file is neither text nor a program for the CPU that malicl itself is built for. */
static bool is_foreign(const char *path) {
    file_head head, own;
    const size_t size = read_head(path, &head);
    read_head("/proc/self/exe", &own);
    if (memcmp(head.text, ELFMAG, SELFMAG) == 0)
        return head.elf.e_machine != own.elf.e_machine;
    return strcspn(head.text, "\n") == strlen(head.text) && strlen(head.text) < size;
}

cl_int layer_check_started(const layer_command *command) {
    const char *name = command->argv[0];
    const int status = WIFEXITED(command->wait_status) ? WEXITSTATUS(command->wait_status) : 0;
    if (status == 0)
        return CL_SUCCESS;
    file_head head;
    read_head(command->program, &head);
    const bool is_script = strncmp(head.text, "#!", 2) == 0;
    if (is_script && head.text[strcspn(head.text, "\r\n")] == '\r')
        return MCL_FAIL(COMMAND_CANNOT_EXECUTE,
                        "cannot run %s: it has Windows (CRLF) line ends. Convert it with dos2unix",
                        name);
    if (is_foreign(command->program))
        return MCL_FAIL(COMMAND_CANNOT_EXECUTE,
                        "cannot run %s: it is not a program for this CPU and system", name);
    if (-status != COMMAND_CANNOT_EXECUTE && -status != COMMAND_NOT_FOUND)
        return CL_SUCCESS;

    char *interpreter = head.text + 2 + strspn(head.text + 2, " \t");
    interpreter[strcspn(interpreter, " \t\n")] = '\0';
    if (is_script && execute_error(interpreter))
        return MCL_FAIL(-status, "cannot run %s: its interpreter, %s: %s", name, interpreter,
                        strerror(execute_error(interpreter)));
    return MCL_FAIL(-status,
                    "cannot run %s: a program, an interpreter or a library that it needs %s", name,
                    -status == COMMAND_NOT_FOUND ? "is missing" : "cannot be executed");
}

const char *layer_explain_silence(const char *command_line) {
    if (strstr(command_line, "oclgrind"))
        return "No OpenCL call was seen. Oclgrind preloads its library ahead of malicl's layer, so "
               "put it first: oclgrind malicl ... -- PROGRAM";
    return "No OpenCL call was seen. Either the program made none, or malicl's layer could not get "
           "in. That happens if the program is static, set-user-ID or built for another CPU than "
           "malicl, if sudo or a wrapper replaces LD_PRELOAD and OPENCL_LAYERS, or if the work is "
           "done by a server or in a container.";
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

cl_int layer_prepare(const char *name, layer_command *command) {
    char path[PATH_MAX];
    MCL_TRY(find_program(command));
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

cl_int layer_run(layer_command *command) {
    static const int taken[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t set, before;
    sigemptyset(&set);
    for (size_t i = 0; i < MCL_COUNT(taken); i++)
        sigaddset(&set, taken[i]);
    sigprocmask(SIG_BLOCK, &set, &before);
    void (*const on_child)(int) = signal(SIGCHLD, SIG_DFL);

    command->process = fork();
    if (command->process < 0)
        return cannot_run(command->argv[0], errno);
    if (command->process > 0)
        return wait_for(command->process, &set, &command->wait_status);
    signal(SIGCHLD, on_child);
    sigprocmask(SIG_SETMASK, &before, NULL);
    /* execvp hands a file that the kernel refuses to the shell, which suits only text. */
    (is_foreign(command->program) ? execv : execvp)(command->program, command->argv);
    const int error = errno;
    if (error != ENOENT && error != ENOEXEC) /* layer_check_started explains these */
        perror(command->argv[0]);
    _exit(-cannot_run(command->argv[0], error));
}

int layer_exit_status(const layer_command *command) {
    const int wait_status = command->wait_status;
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
