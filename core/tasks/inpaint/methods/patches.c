#include <glib/gi18n-lib.h>

#include "tasks/inpaint/method.h"

static bool run(const MrfInpaintJob *job, GError **error)
{
    return mrf_patches_fill(&job->problem, job->scratch, job->context, error);
}

const MrfInpaintMethod mrf_inpaint_patches = {
    {"patches", N_("Patches"), N_("Copies texture and continues edges: for whole objects")},
    .copies = true,
    .run = run,
};
