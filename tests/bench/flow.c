/* mrf-bench-flow FIRST SECOND SIGMA FLOW
 *
 * Writes the flow between two pictures with noise of deviation SIGMA to the file FLOW, as pairs of
 * floats, and prints the least seconds that it took in three runs. */
#include "models/motion/flow.h"

#include <math.h>
#include <stdio.h>

#include "models/training/photos.h"

static bool measure(char *const *arguments, GError **error)
{
    const MrfContext context = mrf_context_new((int)g_get_num_processors());
    const float sigma = (float)g_ascii_strtod(arguments[2], NULL) / 255;
    g_auto(MrfImage) first = {0}, second = {0};
    if (!mrf_photo_load(&first, arguments[0], 1, error) ||
        !mrf_photo_load(&second, arguments[1], 1, error))
        return false;
    g_auto(MrfMotionField) flow = {0};
    double seconds = INFINITY;
    for (int run = 0; run < 3; run++) {
        mrf_motion_clear(&flow);
        const gint64 start = g_get_monotonic_time();
        if (!mrf_motion_estimate(&flow, &(MrfLuma){.luma = first}, &(MrfLuma){.luma = second},
                                 sigma, MRF_MOTION_FINE, &context, error))
            return false;
        seconds = fmin(seconds, (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC);
    }
    printf("%f\n", seconds);
    const size_t size = sizeof(MrfMotion) * first.width * first.height;
    g_autofree float *packed = g_malloc(size);
    mrf_image_to_packed(&flow.vectors, packed);
    return g_file_set_contents(arguments[3], (char *)packed, (gssize)size, error);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    if (argc == 5 && measure(argv + 1, &error))
        return 0;
    g_printerr("%s\n", error ? error->message : "Usage: mrf-bench-flow FIRST SECOND SIGMA FLOW");
    return 1;
}
