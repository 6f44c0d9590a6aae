/* The order in which the tuner tries configs: first some seeds, then the neighbours of whichever
 * config is the fastest so far, where a neighbour differs in one parameter or two. */
#ifndef MALICL_SGEMM_SEARCH_H
#define MALICL_SGEMM_SEARCH_H

#include "config.h"

enum {
    SGEMM_MAX_CANDIDATES = 1024
};

typedef struct sgemm_candidate {
    sgemm_config config;
    double ms; /* for the tuner to fill in; stays 0 if the candidate is of no use */
    bool expanded;
} sgemm_candidate;

typedef struct sgemm_search {
    sgemm_candidate candidates[SGEMM_MAX_CANDIDATES];
    size_t count, handed_out;
} sgemm_search;

/* Queues a config, unless it is invalid or already known. */
void mcl_sgemm_search_add(sgemm_search *search, const sgemm_config *config);

/* The next candidate to time, or NULL when none is left. */
sgemm_candidate *mcl_sgemm_search_next(sgemm_search *search);

/* The fastest so far, or NULL. */
const sgemm_candidate *mcl_sgemm_search_best(const sgemm_search *search);

#endif
