/* The OpenCL objects that are alive at each point of a trace, and the memory that they hold. */
#ifndef REPORT_OBJECTS_H
#define REPORT_OBJECTS_H

#include <dict.h>
#include <malicl/trace.h>

#define FAIL_NO_MEMORY() MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "out of memory")

typedef struct object {
    const char *noun; /* "event", "memory object" and so on */
    int64_t references, views;
    uint64_t size, parent;
    uint64_t *total; /* that `size` is counted in; NULL for a view, which holds no memory itself */
} object;

/* Start from object_table_start. */
typedef struct object_table {
    mcl_dict alive;                     /* of object */
    mcl_dict totals;                    /* the bytes that each process holds now */
    uint64_t peak_bytes, peak_imported; /* the most that any one process held */
} object_table;

object_table object_table_start(void);
cl_int object_table_add(object_table *table, const mcl_trace_record *record);
void object_table_free(object_table *table);

/* Whether the call took new memory for a buffer, an image or SVM, or imported some. */
bool is_allocation(const mcl_trace_record *record);

#endif
