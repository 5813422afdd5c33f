/* Times an iteration of max-product on a noisy 256x256 crop, beside the tests' plain version.
 *
 *     mrf-bench-bp PHOTO THREADS truncated|envelope|student|cliques LABELS
 *
 * It prints the seconds of the product by the clock and by the processor, then the plain
 * version's. Pairwise labels cover black to white, as in the talk, under the calibrated potential.
 */
#include <math.h>
#include <stdio.h>
#include <time.h>

#include "base/random.h"
#include "models/foe/experts.h"
#include "models/potentials/pairwise.h"
#include "models/potentials/potentials.h"
#include "models/training/photos.h"
#include "reference.h"

enum { SIDE = 256, ITERATIONS = 3, PLAIN_SIDE = 12 };
enum { OBSERVED, PRECISION, CENTRE, STEP, ESTIMATE, PLANES };

static const float sigma = 20.0f / 255;

static MrfBpPotential potential_of(const char *kind, int labels)
{
    const bool truncated = g_str_equal(kind, "truncated");
    const MrfPairwiseOptions options = {truncated ? MRF_PAIRWISE_TRUNCATED : MRF_PAIRWISE_STUDENT,
                                        .labels = labels};
    const MrfPairwise model = mrf_pairwise_new(&options, sigma, 1, 0);
    const MrfBpPotential *calibrated = &model.potential;
    const float width =
        model.step * (float)(labels - 1) *
        sqrtf(0.5f / (truncated ? calibrated->curvature[0] : calibrated->sharpness));
    if (truncated)
        return mrf_potential_truncated(width, calibrated->ceiling, labels);
    return g_str_equal(kind, "student")
               ? mrf_potential_student(width, calibrated->alpha, labels)
               : mrf_potential_envelope(width, calibrated->alpha, 8, (float)labels, labels);
}

static Problem problem_in(const MrfImage *all, int side, Problem problem)
{
    const int corner = (SIDE - side) / 2;
    const MrfImage planes = mrf_image_crop(all, (MrfRect){corner, corner, side, side});
    problem.bp.observed = mrf_image_planes(&planes, OBSERVED, 1);
    problem.bp.precision = mrf_image_planes(&planes, PRECISION, 1);
    problem.bp.centre = mrf_image_planes(&planes, CENTRE, 1);
    problem.bp.estimate = mrf_image_planes(&planes, ESTIMATE, 1);
    problem.step = mrf_image_planes(&planes, STEP, 1);
    return problem;
}

static void observe(const MrfImage *planes, const MrfImage *photo, bool cliques, int labels)
{
    MrfRandom random = mrf_random_new(1, 0);
    const float step = (cliques ? 3 * sigma : 1) / (float)(labels - 1);
    const int middle = labels / 2;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            const float value = mrf_image_row(photo, 0, y % photo->height)[x % photo->width] +
                                sigma * mrf_random_normal(&random);
            mrf_image_row(planes, OBSERVED, y)[x] = value;
            mrf_image_row(planes, PRECISION, y)[x] = 1 / (sigma * sigma);
            mrf_image_row(planes, CENTRE, y)[x] = cliques ? value : step * (float)middle;
            mrf_image_row(planes, STEP, y)[x] = step;
        }
}

/* The plain version takes minutes, so it is timed on a part, and scaled by the number of factors.
 */
static bool race(const MrfImage *planes, const Problem *kind, int threads)
{
    const MrfContext context = mrf_context_new(threads);
    const Problem whole = problem_in(planes, SIDE, *kind);
    /* As for every tile but the first, the memory is in place. */
    g_autoptr(MrfArena) arena = mrf_arena_new();
    Problem warming = whole;
    warming.bp.iterations = 1;
    if (!problem_solve(&warming, arena, &context))
        return false;
    const gint64 start = g_get_monotonic_time();
    const clock_t before = clock();
    if (!problem_solve(&whole, arena, &context))
        return false;
    const clock_t between = clock();
    const double elapsed = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    Problem part = problem_in(planes, PLAIN_SIDE, *kind);
    part.bp.iterations = 1;
    reference_propagate(&part);
    const int extra = kind->potential != NULL;
    const double scale =
        (SIDE - 1.0) * (SIDE - 1 + extra) / ((PLAIN_SIDE - 1.0) * (PLAIN_SIDE - 1 + extra));
    printf("%g %g %g\n", elapsed / ITERATIONS,
           (double)(between - before) / CLOCKS_PER_SEC / ITERATIONS,
           (double)(clock() - between) / CLOCKS_PER_SEC * scale);
    return true;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_auto(MrfImage) photo = {0};
    g_auto(MrfImage) planes = {0};
    gint64 threads = 0, labels = 0;
    if (argc != 5) {
        g_printerr("Usage: mrf-bench-bp PHOTO THREADS truncated|envelope|student|cliques LABELS\n");
        return 2;
    }
    const bool cliques = g_str_equal(argv[3], "cliques");
    if (!g_ascii_string_to_signed(argv[2], 10, 1, 256, &threads, &error) ||
        !g_ascii_string_to_signed(argv[4], 10, 2, cliques ? MRF_BP_MAX_BINS : MRF_BP_MAX_LABELS,
                                  &labels, &error) ||
        !mrf_photo_load(&photo, argv[1], 1, &error) ||
        !mrf_image_init(&planes, SIDE, SIDE, PLANES, &error)) {
        g_printerr("%s\n", error->message);
        return 1;
    }
    observe(&planes, &photo, cliques, (int)labels);
    const MrfBpPotential potential = potential_of(argv[3], (int)labels);
    const MrfBpExperts experts = mrf_experts_factor(&mrf_experts_2x2, sigma);
    const Problem kind = {{.labels = (int)labels, .iterations = ITERATIONS},
                          .potential = cliques ? NULL : &potential,
                          .experts = cliques ? &experts : NULL};
    return race(&planes, &kind, (int)threads) ? 0 : 1;
}
