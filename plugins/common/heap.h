#pragma once

/* Prepares malloc for a process that lives for one call. Call it before any thread starts. */
void mrf_heap_prepare(void);
