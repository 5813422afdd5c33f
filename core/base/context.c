#include "mrf/context.h"

#include <glib/gi18n-lib.h>

static MrfLevel processor_level(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        return MRF_LEVEL_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return MRF_LEVEL_AVX2;
#endif
    return MRF_LEVEL_BASELINE;
}

MrfLevel mrf_level_best(void)
{
    static const char *const names[] = {"baseline", "avx2", "avx512"};
    const MrfLevel best = processor_level();
    const char *cap = g_getenv("MRF_VECTOR_LEVEL");
    for (MrfLevel level = MRF_LEVEL_BASELINE; level < best; level++)
        if (g_strcmp0(cap, names[level]) == 0)
            return level;
    return best;
}

MrfContext mrf_context_new(int threads)
{
    return (MrfContext){.threads = MAX(threads, 1), .level = mrf_level_best(), .progress_span = 1};
}

MrfContext mrf_context_part(const MrfContext *context, double from, double to)
{
    MrfContext part = *context;
    part.progress_start += from * context->progress_span;
    part.progress_span *= to - from;
    return part;
}

bool mrf_context_step(const MrfContext *context, double fraction, GError **error)
{
    if (!context->progress ||
        context->progress(context->progress_data,
                          context->progress_start + fraction * context->progress_span))
        return true;
    g_set_error_literal(error, MRF_ERROR, MRF_ERROR_CANCELLED, _("Cancelled."));
    return false;
}
