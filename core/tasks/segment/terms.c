/* The colour and geodesic terms. */
#include "tasks/segment/terms.h"

#include <math.h>

#include "base/filters/blur.h"
#include "base/filters/distance.h"
#include "base/parallel.h"
#include "inference/gaussian/field.h"
#include "tasks/segment/graph.h"
#include "tasks/segment/weights.h"

enum { PATH_ROUNDS = 3 };

/* Blurs, in pixels of the top level. */
static const float colour_blur = 1;
static const float likelihood_blur = 2.2f;
static const float surround_blur = 3;

/* A path pays this for each pixel of its length, and starts at this distance. */
static const float length_cost = 0.05f, least_distance = 3;

/* For a change from one label's colours to another's. */
static const float likelihood_cost = 7;

/* The core of a rough selection is at most this share of it, with this share of the best score. */
static const float core_share = 0.3f, least_core_score = 0.3f;

/* The mean chance of a pixel's likeliest label by colour alone: what few photographs exceed, and
 * what a plain object on a plain ground has. There, colour gets this much more weight. */
static const float usual_certainty = 0.9f, plain_certainty = 0.95f, plain_colour = 1.5f;

/* The two kinds of path. */
enum { ACROSS_EDGES, ACROSS_LIKELIHOOD, PATHS };

typedef struct {
    const MrfColours *colours;
    const MrfLabelSet *sets;
    int labels;
    MrfImage shares;       /* how much each pixel belongs to each label */
    MrfImage colour;       /* each label's negative log-likelihood */
    MrfImage steps[PATHS]; /* as mrf_distance_spread() takes them */
    MrfImage distances;    /* for each path and label */
    MrfArena *arena;
} Work;

static void add_scaled(const MrfImage *to, const MrfImage *from, float factor)
{
    for (int plane = 0; plane < to->planes; plane++)
        for (int y = 0; y < to->height; y++)
            for (int x = 0; x < to->width; x++)
                mrf_image_row(to, plane, y)[x] += factor * mrf_image_row(from, plane, y)[x];
}

static void shares_from_seeds(const Work *work)
{
    const MrfImage *shares = &work->shares;
    for (int label = 0; label < work->labels; label++)
        for (int y = 0, i = 0; y < shares->height; y++)
            for (int x = 0; x < shares->width; x++, i++)
                mrf_image_row(shares, label, y)[x] = (float)(work->sets[i] >> label & 1);
}

static void shares_from_costs(const Work *work, const MrfImage *costs)
{
    for (int y = 0; y < costs->height; y++)
        for (int x = 0; x < costs->width; x++) {
            float least = INFINITY, sum = 0, odds[MRF_MAX_REGIONS];
            for (int label = 0; label < work->labels; label++)
                least = MIN(least, mrf_image_row(costs, label, y)[x]);
            for (int label = 0; label < work->labels; label++) {
                const float excess = mrf_image_row(costs, label, y)[x] - least;
                sum += odds[label] = excess > 0 ? expf(-MIN(excess, 30)) : 1;
            }
            for (int label = 0; label < work->labels; label++)
                mrf_image_row(&work->shares, label, y)[x] = odds[label] / sum;
        }
}

/* From 0 to 1: how nearly the colours last fitted settle every pixel by themselves. */
static float plainness(const Work *work)
{
    const MrfImage *shares = &work->shares;
    shares_from_costs(work, &work->colour);
    double sum = 0;
    for (int y = 0; y < shares->height; y++)
        for (int x = 0; x < shares->width; x++) {
            float most = 0;
            for (int label = 0; label < work->labels; label++)
                most = MAX(most, mrf_image_row(shares, label, y)[x]);
            sum += most;
        }
    const float mean = (float)(sum / shares->width / shares->height);
    return CLAMP((mean - usual_certainty) / (plain_certainty - usual_certainty), 0, 1);
}

static bool fit_colours(const Work *work, MrfImage *volumes, GError **error)
{
    if (!mrf_colours_fit(work->colours, &work->shares, volumes, work->arena, error))
        return false;
    mrf_colours_look_up(work->colours, volumes, &work->colour);
    return true;
}

/* A gap counts by how it stands out from those around it, so that texture is cheap to cross. */
static bool plan_edge_steps(Work *work, const MrfImage *features, GError **error)
{
    MrfImage *steps = &work->steps[ACROSS_EDGES];
    MrfImage surround;
    if (!mrf_graph_gaps(steps, features, work->arena, error) ||
        !mrf_arena_image(work->arena, &surround, steps->width, steps->height, 1, error))
        return false;
    mrf_image_fill(&surround, 0);
    for (int k = 0; k < MRF_LINKS_8; k++) {
        const MrfImage gaps = mrf_image_planes(steps, k, 1);
        add_scaled(&surround, &gaps, 1.f / MRF_LINKS_8);
    }
    float sum = 0;
    for (int y = 0; y < steps->height; y++)
        for (int x = 0; x < steps->width; x++)
            sum += mrf_image_row(&surround, 0, y)[x];
    const float least = 0.05f * sum / (float)(steps->width * steps->height) + 1e-6f;
    if (!mrf_blur(&surround, surround_blur, work->arena, error))
        return false;
    for (int k = 0; k < MRF_LINKS_8; k++)
        for (int y = 0; y < steps->height; y++) {
            float *restrict step = mrf_image_row(steps, k, y);
            const float *around = mrf_image_row(&surround, 0, y);
            for (int x = 0; x < steps->width; x++)
                step[x] = step[x] / (around[x] + least) + length_cost * mrf_link_length(k);
        }
    return true;
}

/* From the colours last fitted. */
static bool plan_likelihood_steps(Work *work, GError **error)
{
    MrfImage *steps = &work->steps[ACROSS_LIKELIHOOD];
    shares_from_costs(work, &work->colour);
    if (!mrf_blur(&work->shares, likelihood_blur, work->arena, error) ||
        !mrf_graph_gaps(steps, &work->shares, work->arena, error))
        return false;
    for (int k = 0; k < MRF_LINKS_8; k++)
        for (int y = 0; y < steps->height; y++) {
            float *step = mrf_image_row(steps, k, y);
            for (int x = 0; x < steps->width; x++)
                step[x] = likelihood_cost * sqrtf(step[x]) + length_cost * mrf_link_length(k);
        }
    return true;
}

void mrf_terms_distance(const MrfImage *distance, const MrfLabelSet *sets, int label,
                        const MrfImage *steps)
{
    for (int y = 0, i = 0; y < distance->height; y++)
        for (int x = 0; x < distance->width; x++, i++)
            mrf_image_row(distance, 0, y)[x] = sets[i] >> label & 1 ? 0 : MRF_FAR;
    mrf_distance_spread(distance, steps, steps ? PATH_ROUNDS : 1);
}

static void find_log_distance(void *data, int index, G_GNUC_UNUSED int thread)
{
    const Work *work = data;
    const MrfImage distance = mrf_image_planes(&work->distances, index, 1);
    mrf_terms_distance(&distance, work->sets, index % work->labels,
                       &work->steps[index / work->labels]);
    for (int y = 0; y < distance.height; y++) {
        float *row = mrf_image_row(&distance, 0, y);
        for (int x = 0; x < distance.width; x++)
            row[x] = logf(row[x] + least_distance);
    }
}

static int larger_first(const void *a, const void *b)
{
    return (*(const float *)a < *(const float *)b) - (*(const float *)a > *(const float *)b);
}

/* The core is what lies deepest in the selection, past edges and changes of colour, and has the
 * colours that are rare outside. */
static bool guess_core(Work *work, MrfLabelSet *sets, MrfImage *volumes, GError **error)
{
    const MrfImage depth = mrf_image_planes(&work->distances, 0, 1);
    const size_t pixels = (size_t)depth.width * depth.height;
    float *sorted = mrf_arena_new_array(work->arena, float, pixels, error);
    shares_from_seeds(work);
    for (int y = 0, i = 0; y < depth.height; y++)
        for (int x = 0; x < depth.width; x++, i++)
            mrf_image_row(&work->shares, MRF_KEEP, y)[x] = sets[i] != 1 << MRF_DISCARD;
    if (!sorted || !fit_colours(work, volumes, error) || !plan_likelihood_steps(work, error))
        return false;
    mrf_terms_distance(&depth, sets, MRF_DISCARD, &work->steps[ACROSS_LIKELIHOOD]);
    size_t count = 0;
    for (int y = 0, i = 0; y < depth.height; y++)
        for (int x = 0; x < depth.width; x++, i++) {
            float *score = &mrf_image_row(&depth, 0, y)[x];
            *score *= mrf_image_row(&work->shares, MRF_KEEP, y)[x];
            if (!sets[i])
                sorted[count++] = *score;
        }
    qsort(sorted, count, sizeof *sorted, larger_first);
    const float least =
        count ? MAX(sorted[(size_t)((float)count * core_share)], least_core_score * sorted[0]) : 0;
    for (int y = 0, i = 0; y < depth.height; y++)
        for (int x = 0; x < depth.width; x++, i++)
            if (!sets[i] && mrf_image_row(&depth, 0, y)[x] >= least)
                sets[i] = 1 << MRF_KEEP;
    return true;
}

static bool add_colour(const Work *work, const MrfImage *costs, float weight, GError **error)
{
    if (!mrf_blur(&work->colour, colour_blur, work->arena, error))
        return false;
    add_scaled(costs, &work->colour, weight);
    return true;
}

static void add_paths(Work *work, const MrfImage *costs, const MrfContext *context)
{
    const float weights[PATHS] = {[ACROSS_EDGES] = mrf_segment_weights.edge_path,
                                  [ACROSS_LIKELIHOOD] = mrf_segment_weights.likelihood_path};
    mrf_parallel_for(context, PATHS * work->labels, find_log_distance, work);
    for (int path = 0; path < PATHS; path++) {
        const MrfImage distances =
            mrf_image_planes(&work->distances, path * work->labels, work->labels);
        add_scaled(costs, &distances, weights[path]);
    }
}

static bool add_regions(const Work *work, MrfTerms *terms, GError **error)
{
    mrf_image_copy(&terms->costs, &terms->stroke_costs);
    return fit_colours(work, terms->volumes, error) &&
           add_colour(work, &terms->costs, mrf_segment_weights.regions_colour, error);
}

bool mrf_terms_learn(MrfTerms *terms, const uint8_t *labels, MrfArena *arena, GError **error)
{
    const MrfImage *costs = &terms->costs;
    Work work = {&terms->colours, .labels = costs->planes, .arena = arena};
    if (!mrf_arena_image(arena, &work.shares, costs->width, costs->height, work.labels, error) ||
        !mrf_arena_image(arena, &work.colour, costs->width, costs->height, work.labels, error))
        return false;
    for (int label = 0; label < work.labels; label++)
        for (int y = 0, i = 0; y < costs->height; y++)
            for (int x = 0; x < costs->width; x++, i++)
                mrf_image_row(&work.shares, label, y)[x] = (float)(labels[i] == label);
    return add_regions(&work, terms, error);
}

bool mrf_terms_init(MrfTerms *terms, const MrfImage *features, MrfLabelSet *sets,
                    const MrfSeeds *seeds, bool object, MrfArena *arena, const MrfContext *context,
                    GError **error)
{
    const int width = features->width;
    const int height = features->height;
    const MrfImage *costs = &terms->stroke_costs;
    Work work = {&terms->colours, sets, seeds->labels, .arena = arena};
    if (!mrf_colours_init(&terms->colours, features, arena, error) ||
        !mrf_arena_image(arena, &terms->costs, width, height, work.labels, error) ||
        !mrf_arena_image(arena, &terms->stroke_costs, width, height, work.labels, error) ||
        !mrf_arena_image(arena, &work.shares, width, height, work.labels, error) ||
        !mrf_arena_image(arena, &work.colour, width, height, work.labels, error) ||
        !mrf_arena_image(arena, &work.distances, width, height, PATHS * work.labels, error) ||
        !plan_edge_steps(&work, features, error) ||
        (seeds->guess && !guess_core(&work, sets, terms->volumes, error)))
        return false;

    mrf_image_fill(costs, 0);
    shares_from_seeds(&work);
    const MrfImage keeping = mrf_image_planes(costs, MRF_KEEP, 1);
    if (!fit_colours(&work, terms->volumes, error))
        return false;
    const float trust = mrf_segment_weights.strokes_colour + plain_colour * plainness(&work);
    if (!plan_likelihood_steps(&work, error) || !add_colour(&work, costs, trust, error) ||
        (object && !seeds->guess &&
         !mrf_terms_add_enclosure(&keeping, &terms->colours, sets, arena, error)))
        return false;
    add_paths(&work, costs, context);

    /* The strokes miss many colours. The regions that they suggest have them all. */
    shares_from_costs(&work, costs);
    return add_regions(&work, terms, error);
}
