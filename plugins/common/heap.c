/* A plug-in is a new process for every call, and on a small layer it would spend a third of its
 * time taking fresh memory from the kernel, 4 kB at a time. So all threads share one heap, whose
 * start lies in huge pages and is never given back. Untouched pages cost nothing. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include "common/heap.h"

#include <stdlib.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

enum { RESERVE = 64 << 20, HUGE_PAGE = 2 << 20, USUAL_PAD = 128 << 10 };

void mrf_heap_prepare(void)
{
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 4 * HUGE_PAGE);
    mallopt(M_TRIM_THRESHOLD, 2 * RESERVE);
    mallopt(M_TOP_PAD, RESERVE);
    char *const start = sbrk(0);
    void *volatile grown = malloc(HUGE_PAGE);
    madvise(start, (char *)sbrk(0) - start, MADV_HUGEPAGE);
    mallopt(M_TOP_PAD, USUAL_PAD);
    free(grown);
}
#else
void mrf_heap_prepare(void)
{
}
#endif
