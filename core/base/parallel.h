/* Work shared among threads. */
#pragma once

#include "mrf/context.h"

/* `thread` is below the context's number of threads, and no two calls have it at once. */
typedef void (*MrfParallelFunc)(void *data, int index, int thread);

/* Calls `func` for each index below `count`, and returns when all are done. The calling thread
 * takes part, as thread 0. Let `count` depend on the work alone, and the result does too. */
void mrf_parallel_for(const MrfContext *context, int count, MrfParallelFunc func, void *data);

/* The same over the rows of an image, in bands of a fixed height: `top` <= y < `bottom`. */
typedef void (*MrfRowsFunc)(void *data, int top, int bottom, int thread);
void mrf_parallel_rows(const MrfContext *context, int height, MrfRowsFunc func, void *data);
