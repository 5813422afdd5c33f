/* What a task may use of the machine, and how it reports progress. */
#pragma once

#include <stdbool.h>

#include "mrf/error.h"

typedef enum {
    MRF_LEVEL_BASELINE, /* SSE2 on x86-64, NEON on Arm */
    MRF_LEVEL_AVX2,
    MRF_LEVEL_AVX512,
} MrfLevel;

typedef struct {
    int threads;
    MrfLevel level;
    /* Optional. Runs on the thread that called the task, and returns false to cancel. */
    bool (*progress)(void *data, double fraction);
    void *progress_data;
    double progress_start, progress_span; /* the share of the whole job that this work has */
} MrfContext;

/* The processor's best level, capped by MRF_VECTOR_LEVEL=baseline|avx2|avx512. */
MrfLevel mrf_level_best(void);

/* Fails with MRF_ERROR_MEMORY, and the estimate, if the machine has less memory than this in all.
 */
bool mrf_memory_check(double bytes, GError **error);

/* A context at the best level, without progress. */
MrfContext mrf_context_new(int threads);

/* The context for the part of the work between two fractions. */
MrfContext mrf_context_part(const MrfContext *context, double from, double to);

/* Reports progress, and fails with MRF_ERROR_CANCELLED when asked to stop. */
bool mrf_context_step(const MrfContext *context, double fraction, GError **error);
