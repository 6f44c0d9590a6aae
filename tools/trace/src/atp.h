/* The lines of AMD's .atp files. Each parser cuts its line up in place, and fills in the trace's
 * record. A failure's message says what is wrong; the caller adds where. */
#ifndef MALICL_TRACE_ATP_H
#define MALICL_TRACE_ATP_H

#include "reader.h"

#define ATP_MALFORMED(...) MCL_FAIL(MCL_ERROR_BAD_DATA, __VA_ARGS__)

enum {
    ATP_MAX_ARGUMENTS = 16 /* later ones are dropped */
};

/* `result = name ( argument;argument )` */
typedef struct mcl_atp_call {
    char *result, *name;
    char *arguments[ATP_MAX_ARGUMENTS]; /* "" past `count` */
    size_t count;
} mcl_atp_call;

cl_int mcl_atp_split_call(char *line, mcl_atp_call *call);

cl_int mcl_atp_opencl_call(mcl_trace *trace, mcl_atp_call *call);
cl_int mcl_atp_hsa_call(mcl_trace *trace, mcl_atp_call *call);

/* What follows the host's two times on a timestamp line. */
cl_int mcl_atp_opencl_times(mcl_trace *trace, char *rest);
cl_int mcl_atp_hsa_times(mcl_trace *trace, char *rest);

/* A line of the HSA kernel section. It leaves the record blank if the packet is no dispatch. */
cl_int mcl_atp_hsa_packet(mcl_trace *trace, char *line);

char *mcl_atp_trim(char *text);

/* Cuts the next word off `*rest`; "" at the end. */
char *mcl_atp_word(char **rest);

/* These read all of `text`. `what` names it in a failure. A handle is hex or NULL. */
cl_int mcl_atp_number(const char *text, const char *what, uint64_t *value);
cl_int mcl_atp_handle(const char *text, const char *what, uint64_t *value);

/* The handle or number inside any brackets, or 0 if `text` is something else. */
uint64_t mcl_atp_value(const char *text);

/* Reads up to `capacity` numbers from a list such as {1,2} or [{1,2,3}]. Returns how many. */
size_t mcl_atp_list(const char *text, uint64_t *values, size_t capacity);

/* Reads the start and the end of a command. Either being 0 leaves both so. */
cl_int mcl_atp_interval(char **rest, mcl_trace_command *command);

/* Replaces entities such as &nbsp; and keeps the result. */
cl_int mcl_atp_keep_name(mcl_trace *trace, char *text, const char **kept);

/* Sets the record's device. */
cl_int mcl_atp_set_device(mcl_trace *trace, const char *kept_name, uint64_t handle);

#endif
