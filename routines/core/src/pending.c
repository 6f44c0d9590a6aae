/* Lists of commands that a plan must remember until they end. */
#include "state.h"

#include <stdlib.h>
#include <string.h>

cl_int mcl_pending_create(const void *bytes, size_t size, pending_command **command) {
    *command = malloc(mcl_size_add(sizeof **command, size));
    if (!*command)
        return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "out of host memory");
    (*command)->size = size;
    if (size)
        memcpy((*command)->bytes, bytes, size);
    return CL_SUCCESS;
}

void mcl_pending_add(pending_list *list, pending_command *command, cl_event event) {
    clRetainEvent(event);
    command->event = event;
    TAILQ_INSERT_TAIL(list, command, link);
}

static bool has_ended(const pending_command *command) {
    return mcl_event_status(command->event) <= CL_COMPLETE;
}

static void drop(pending_list *list, pending_command *command) {
    TAILQ_REMOVE(list, command, link);
    clReleaseEvent(command->event);
    free(command);
}

bool mcl_pending_prune(pending_list *list) {
    pending_command *command = TAILQ_FIRST(list), *next;
    for (; command && has_ended(command); command = next) {
        next = TAILQ_NEXT(command, link);
        drop(list, command);
    }
    return command != NULL;
}

cl_event mcl_pending_newest(pending_list *list) {
    /* A cancelled command ends at once, while those before it may still be running. */
    const pending_command *command =
        mcl_pending_prune(list) ? TAILQ_LAST(list, pending_list) : NULL;
    while (command && has_ended(command))
        command = TAILQ_PREV(command, pending_list, link);
    return command ? command->event : NULL;
}

static void CL_CALLBACK free_command(cl_event event, cl_int status, void *command) {
    (void)event, (void)status;
    free(command);
}

void mcl_pending_clear(pending_list *list) {
    for (pending_command *command = TAILQ_FIRST(list), *next; command; command = next) {
        cl_event event = command->event;
        next = TAILQ_NEXT(command, link);
        if (!command->size || has_ended(command)) {
            free(command);
        } else if (clSetEventCallback(event, CL_COMPLETE, free_command, command) != CL_SUCCESS) {
            clWaitForEvents(1, &event);
            free(command);
        }
        clReleaseEvent(event);
    }
    TAILQ_INIT(list);
}
