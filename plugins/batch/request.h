/* What a batch is asked to do, checked before any file is touched. */
#pragma once

#include <glib.h>

#include "batch/formats.h"

/* The arguments of mrf-batch-plan. */
enum {
    MRF_BATCH_WORKSPACE,
    MRF_BATCH_TASK,
    MRF_BATCH_METHOD,
    MRF_BATCH_STRENGTH,
    MRF_BATCH_OPTIONS,
    MRF_BATCH_SAVING,
    MRF_BATCH_INPUTS,
    MRF_BATCH_OUTPUT,
    MRF_BATCH_MASKS,
    MRF_BATCH_REFERENCES,
};

typedef enum { MRF_EXISTING_REFUSE, MRF_EXISTING_SKIP, MRF_EXISTING_REPLACE } MrfExisting;

typedef struct {
    GPtrArray *inputs, *masks, *references; /* as given; the last two may be empty */
    char *folder;                           /* of the outputs */
    char *file;                             /* the one output, or NULL to name them by the inputs */
    char *extension;                        /* of the outputs, or NULL for each input's own */
    bool needs_alpha;
    bool is_clip;
    int existing;   /* MrfExisting */
    double quality; /* or NaN */
    double strength;
    int radius;
} MrfRequest;

bool mrf_request_init(MrfRequest *request, const char *const *arguments, GError **error);
void mrf_request_clear(MrfRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MrfRequest, mrf_request_clear)
