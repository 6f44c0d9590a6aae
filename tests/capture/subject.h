/* What the scenarios of the subject program share. */
#ifndef CAPTURE_SUBJECT_H
#define CAPTURE_SUBJECT_H

#include <malicl/malicl.h>

enum {
    WORDS = 37
};

typedef struct subject {
    mcl_runtime *rt;
    const char *argument;
    cl_command_queue queue; /* for launches; a scenario may put another here */
    cl_mem data;            /* WORDS words, printed at the end */
    cl_program program;
    cl_kernel step_up;
} subject;

typedef struct scenario {
    const char *name;
    cl_int (*run)(subject *s);
} scenario;

/* Each ends with {0}. */
extern const scenario argument_scenarios[], order_scenarios[];

cl_int subject_kernel(subject *s, const char *name, cl_kernel *kernel);

/* A buffer that holds 0, 1, 2... */
cl_int subject_buffer(subject *s, size_t words, cl_mem *buffer);

/* Launches step_up on the main buffer. `wait` and `event` may be NULL. */
cl_int subject_step(subject *s, cl_uint amount, cl_event wait, cl_event *event);

#endif
