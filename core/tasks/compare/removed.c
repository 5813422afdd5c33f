/* What a method removed, as a picture. */
#include <math.h>

#include "tasks/compare/pair.h"

static bool subtract(const MrfPair *pair, const MrfTile *tile, G_GNUC_UNUSED GError **error)
{
    mrf_image_copy(&tile->output, &pair->second);
    for (int colour = 0; colour < pair->colours; colour++)
        for (int y = 0; y < tile->output.height; y++) {
            const float *before = mrf_image_row(&pair->first, colour, y);
            float *pixels = mrf_image_row(&tile->output, colour, y);
            for (int x = 0; x < tile->output.width; x++) {
                const float removed = before[x] - pixels[x];
                pixels[x] = 0.5f + (isfinite(removed) ? removed : 0);
            }
        }
    return true;
}

bool mrf_compare_removed(const MrfCompareInput *input, const MrfSource *result, const MrfSink *sink,
                         const MrfContext *context, GError **error)
{
    const MrfPairWork work = {.output_planes = mrf_source_planes(result), .process = subtract};
    MrfShift shift = {sink, input->box};
    const MrfSink shifted = mrf_sink_from_shift(&shift);
    return mrf_pair_run(&work, input, result, &shifted, context, error);
}
