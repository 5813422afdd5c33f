/* What every Check suite uses. A test program defines add_tests(), and main() runs them. */
#pragma once

#include <check.h>

#include "mrf/context.h"

void add_tests(TCase *tests);

/* Runs a test once for each vector level that this processor has; `_i` is the level. */
#define add_level_test(tests, test) tcase_add_loop_test(tests, test, 0, (int)mrf_level_best() + 1)

static inline MrfContext test_context(int threads, int level)
{
    MrfContext context = mrf_context_new(threads);
    context.level = level;
    return context;
}
