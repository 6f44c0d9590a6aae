#include "guard.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* What outlives a child. */
typedef struct outcome {
    mcl_hazards hazards;
    bool finished;
    cl_int status;
    char message[8192];
} outcome;

void *guard_share(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory != MAP_FAILED)
        return memory;
    mcl_error_set("out of memory");
    return NULL;
}

static void be_the_child(const char *device, guard_work_fn work, void *user, outcome *end) {
    mcl_runtime *rt;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGALRM, SIG_DFL);
    end->status = mcl_runtime_create(&(mcl_runtime_desc){.device = device}, &rt);
    if (end->status == CL_SUCCESS)
        end->status = work(rt, &end->hazards, user);
    snprintf(end->message, sizeof end->message, "%s", mcl_error_message());
    end->finished = !end->hazards.trying;
    mcl_runtime_destroy(rt);
    exit(0); /* some drivers print a kernel's text only now */
}

static bool goes_on(outcome *end, int number, guard_retry_fn retry, void *user) {
    mcl_hazards *hazards = &end->hazards;
    if (end->finished || number == SIGKILL || number == SIGTERM || number == SIGPIPE)
        return false;
    if (!hazards->trying)
        return retry && retry(number == SIGALRM, user);
    hazards->unsafe[hazards->trying - 1] = true;
    hazards->trying = 0;
    return true;
}

cl_int guard_run(const char *device, guard_work_fn work, guard_retry_fn retry, void *user) {
    outcome *end = guard_share(sizeof *end);
    int number, wait_status;
    if (!end)
        return CL_OUT_OF_HOST_MEMORY;
    signal(SIGCHLD, SIG_DFL);
    do {
        const pid_t child = fork();
        if (child == 0)
            be_the_child(device, work, user, end);
        if (child < 0 || waitpid(child, &wait_status, 0) < 0)
            return MCL_FAIL(MCL_ERROR_IO, "cannot start a process: %s", strerror(errno));
        number = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
    } while (goes_on(end, number, retry, user));

    if (!end->finished)
        return MCL_FAIL(MCL_ERROR_IO, "the launch ended its process: %s",
                        number ? strsignal(number) : "the driver called exit");
    return end->status ? MCL_FAIL(end->status, "%s", end->message) : CL_SUCCESS;
}
