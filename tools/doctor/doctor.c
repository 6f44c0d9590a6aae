/* malicl doctor: checks each layer in turn, and names the cause and the fix of what fails. */
#include "doctor.h"

#include "command.h"
#include "options.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TIME_LIMIT_S = 300 /* Mesa's first start can take most of a minute */
};

typedef struct settings {
    bool json, help;
    const char *device, *program, *root;
} settings;

/* In a child process, since a mismatched driver may crash or hang, and that is a finding too. */
static bool check_opencl(examination *exam, const settings *chosen) {
    int how;
    const pid_t child = fork();
    if (child == 0) {
        dup2(STDERR_FILENO, STDOUT_FILENO); /* what a driver prints stays out of the report */
        alarm(TIME_LIMIT_S);
        check_icd_files(exam, chosen->root);
        check_libraries(exam);
        check_platforms(exam);
        check_device(exam, chosen->device);
        note_step(exam, "ending the process");
        exit(EXIT_SUCCESS);
    }
    if (child < 0 || waitpid(child, &how, 0) != child)
        return false;
    if (WIFEXITED(how) && WEXITSTATUS(how) == EXIT_SUCCESS)
        return true;

    const char *ending = "ended the process";
    if (WIFSIGNALED(how))
        ending = WTERMSIG(how) == SIGALRM ? "hung" : "crashed";
    note_problem(exam, "driver",
                 "install the build that matches this GPU and its kernel driver; see also dmesg",
                 "the driver %s while %s", ending, exam->step);
    return true;
}

int doctor_command(int argc, char **argv) {
    settings chosen = {.root = ""};
    const option_row options[] = {
        {"--json", NULL, option_flag, &chosen.json, "print one JSON object"},
        {"--device", "SPEC", option_text, &chosen.device,
         "an index, gpu, cpu or a part of a name (default: MALICL_DEVICE)"},
        {"--program", "FILE", option_text, &chosen.program,
         "also ask ldd whether that program of yours can start here"},
        {"--root", "FOLDER", option_text, &chosen.root,
         "look for /sys, /dev and /etc under FOLDER"},
        {"-h, --help", NULL, option_flag, &chosen.help, "show this help"},
        {0},
    };
    const option_row *const tables[] = {options, NULL};
    if (options_parse(argc, argv, tables, NULL) != CL_SUCCESS) {
        fprintf(stderr, "doctor: %s\nTry `malicl doctor --help`.\n", mcl_error_message());
        return EXIT_BAD_USAGE;
    }
    if (chosen.help) {
        puts("Usage: malicl doctor [OPTION]...\n"
             "Checks each layer from the kernel driver to a running kernel, and prints the "
             "device's facts.\n");
        options_print_help(tables);
        return EXIT_SUCCESS;
    }
    examination *exam =
        mmap(NULL, sizeof *exam, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (exam != MAP_FAILED) {
        check_system(exam, chosen.root);
        if (chosen.program)
            check_program(exam, chosen.program);
    }
    if (exam == MAP_FAILED || !check_opencl(exam, &chosen)) {
        perror("doctor: cannot start the checks");
        return EXIT_FAILURE;
    }
    (chosen.json ? print_json : print_text)(exam);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("doctor: cannot write the report");
        return EXIT_FAILURE;
    }
    return is_healthy(exam) ? EXIT_SUCCESS : EXIT_FAILURE;
}
