/* Coarse to fine. The coarse levels decide what the hole shows, and have many good answers, so they
 * are solved several times over. The fine levels start from the median of those answers. */
#include "models/patches/patches.h"

#include "base/parallel.h"
#include "models/patches/labels.h"
#include "models/patches/peel.h"
#include "models/patches/seams.h"

enum {
    MAX_LEVELS = 16,
    COARSEST_DEPTH = 12,
    LEAST_SOURCES = 64, /* a coarser level needs this many patches to choose from */
    MAX_CHAINS = 12,
    FULL_SIZE_CHAINS = 3, /* for a hole too shallow to be halved, which leaves little in doubt */
    CHAIN_NODES = 100000, /* all chains together have about this many at most */
    CHAIN_ROUNDS = 2,
    FITTING_SWEEPS = 2, /* of the labels to the median */
    FINE_ROUNDS = 4,
    /* A deeper hole has its layout from the coarser levels, so it is searched only nearby. */
    SETTLED_DEPTH = 48,
    SETTLED_RADIUS = 4,
    SETTLED_ROUNDS = 2,
    SPARSE_DEPTH = 100, /* and one deeper than this has fewer nodes */
};

/* Patches that fit a mean best are plainer than the picture, so the median asks for more texture.
 */
static const float texture_boost = 1.09f;

typedef struct {
    MrfPatchLevel target, donor;
    MrfCanvas canvas;
} Level;

/* One independent solution of the coarse levels. */
typedef struct {
    MrfCanvas canvas;
    MrfArena *arena;
    GError *error;
} Chain;

typedef struct {
    const MrfPatches *model;
    MrfFeatureScale scale;
    Level levels[MAX_LEVELS];
    int coarsest, meeting; /* the chains end at the second */
    Chain chains[MAX_CHAINS];
    int chain_count;
    MrfContext single; /* for the work inside a chain */
} Solver;

static bool build_pyramids(Solver *solver, int index, MrfArena *arena, const MrfContext *context,
                           GError **error)
{
    const MrfPatches *model = solver->model;
    Level *level = &solver->levels[index];
    if (!(index ? mrf_patch_level_halve(&level->target, &level[-1].target, arena, context, error)
                : mrf_patch_level_init(&level->target, &model->target, solver->scale, arena,
                                       context, error)))
        return false;
    level->donor = level->target;
    if (model->donor.known.data != model->target.known.data &&
        !(index ? mrf_patch_level_halve(&level->donor, &level[-1].donor, arena, context, error)
                : mrf_patch_level_init(&level->donor, &model->donor, solver->scale, arena, context,
                                       error)))
        return false;
    return mrf_patch_level_find_sources(&level->donor, arena, error);
}

static MrfRect halved(MrfRect rect)
{
    return (MrfRect){rect.x / 2, rect.y / 2, (rect.x % 2 + rect.width + 1) / 2,
                     (rect.y % 2 + rect.height + 1) / 2};
}

/* Halves until a few patches span the hole. */
static bool build_levels(Solver *solver, MrfArena *arena, const MrfContext *context, GError **error)
{
    MrfRect wanted = solver->model->wanted;
    for (int index = 0; index < MAX_LEVELS; index++, wanted = halved(wanted)) {
        Level *level = &solver->levels[index];
        MrfCanvas *canvas = &level->canvas;
        if (!build_pyramids(solver, index, arena, context, error))
            return false;
        if (index > 0 && level->donor.sources < LEAST_SOURCES)
            break;
        const MrfOffset donor_at = {solver->model->donor_x / (1 << index),
                                    solver->model->donor_y / (1 << index)};
        if (!mrf_canvas_init(canvas, &level->target, wanted, &level->donor, donor_at, arena,
                             error) ||
            !mrf_canvas_add_nodes(canvas, canvas->deepest > SPARSE_DEPTH ? 4 : 2, arena, error))
            return false;
        solver->coarsest = index;
        if (canvas->deepest <= COARSEST_DEPTH)
            break;
    }
    solver->meeting = solver->coarsest - (solver->coarsest > 1);
    return true;
}

static int search_radius(const MrfCanvas *canvas)
{
    if (canvas->deepest > SETTLED_DEPTH)
        return SETTLED_RADIUS;
    return MAX(canvas->donor->width, canvas->donor->height) / 2;
}

static void refine(const MrfCanvas *canvas, int rounds, MrfRandom *random,
                   const MrfContext *context)
{
    for (int round = 0; round < rounds; round++) {
        mrf_labels_sweep(canvas, search_radius(canvas), round % 2, random, context);
        mrf_labels_vote(canvas, context);
    }
}

static void descend(MrfCanvas *canvas, const MrfCanvas *coarse, const MrfContext *context)
{
    canvas->laid_out = coarse->laid_out;
    mrf_canvas_trust_guess(canvas, true);
    mrf_labels_inherit(canvas, coarse);
    mrf_labels_vote(canvas, context);
}

/* Half of the chains start at the coarsest level, which carries long edges best. The others start
 * at the next, which follows the hole's rim more closely. */
static void run_chain(void *data, int index, G_GNUC_UNUSED int thread)
{
    Solver *solver = data;
    Chain *chain = &solver->chains[index];
    MrfCanvas *canvas = &chain->canvas;
    const MrfContext *context = &solver->single;
    MrfRandom random = mrf_random_new(solver->model->seed, index + 1);
    const int start = index % 2 ? solver->meeting : solver->coarsest;
    for (int level = start; level >= solver->meeting; level--) {
        const MrfCanvas coarse = *canvas;
        if (!mrf_canvas_copy(canvas, &solver->levels[level].canvas, chain->arena, &chain->error))
            return;
        if (level < start)
            descend(canvas, &coarse, context);
        else if (mrf_peel(canvas, &random, context->level, chain->arena, &chain->error))
            mrf_labels_sweep(canvas, search_radius(canvas), true, &random, context);
        else
            return;
        refine(canvas, CHAIN_ROUNDS, &random, context);
    }
}

static bool run_chains(Solver *solver, const MrfContext *context, GError **error)
{
    const size_t nodes = solver->levels[solver->meeting].canvas.active;
    solver->chain_count =
        (int)CLAMP(CHAIN_NODES / nodes, 1, solver->meeting ? MAX_CHAINS : FULL_SIZE_CHAINS);
    for (int i = 0; i < solver->chain_count; i++)
        solver->chains[i].arena = mrf_arena_new();
    mrf_parallel_for(context, solver->chain_count, run_chain, solver);
    for (int i = 0; i < solver->chain_count; i++)
        if (solver->chains[i].error) {
            g_propagate_error(error, g_steal_pointer(&solver->chains[i].error));
            return false;
        }
    return true;
}

/* The mean of the middle third. Unlike the mean of all, it keeps an edge sharp when the chains
 * disagree on its place. */
static MrfFeatures median_guess(const Solver *solver, size_t pixel)
{
    const int count = solver->chain_count;
    MrfFeatures sorted[MAX_CHAINS];
    for (int chain = 0; chain < count; chain++) {
        MrfFeatures next = solver->chains[chain].canvas.features[pixel];
        for (int i = 0; i < chain; i++) {
            const MrfFeatures swap = (sorted[i] ^ next) & (next < sorted[i]);
            sorted[i] ^= swap;
            next ^= swap;
        }
        sorted[chain] = next;
    }
    const int outer = count / 3;
    MrfFeatures sum = {0};
    for (int i = outer; i < count - outer; i++)
        sum += sorted[i];
    return (sum + (int16_t)(count / 2 - outer)) / (int16_t)(count - 2 * outer);
}

/* Makes the first chain's solution the one that fits what all agree on. */
static const MrfCanvas *unite_chains(Solver *solver, MrfRandom *random, const MrfContext *context)
{
    MrfCanvas *canvas = &solver->chains[0].canvas;
    for (size_t i = 0; i < mrf_canvas_pixels(canvas); i++) {
        if (canvas->known[i] >= MRF_WHOLLY_KNOWN)
            continue;
        MrfFeatures guess = median_guess(solver, i);
        for (int k = MRF_FEATURE_TEXTURE; k < MRF_FEATURES; k++)
            guess[k] = (int16_t)((float)guess[k] * texture_boost);
        canvas->features[i] = mrf_features_clamp(guess);
    }
    canvas->laid_out = true;
    mrf_canvas_trust_guess(canvas, true);
    for (int pass = 0; pass < FITTING_SWEEPS; pass++)
        mrf_labels_sweep(canvas, search_radius(canvas), pass % 2, random, context);
    refine(canvas, CHAIN_ROUNDS, random, context);
    return canvas;
}

static bool solve(Solver *solver, MrfArena *arena, const MrfContext *context, GError **error)
{
    if (!build_levels(solver, arena, context, error) || !mrf_context_step(context, 0.2, error) ||
        !run_chains(solver, context, error))
        return false;
    MrfRandom random = mrf_random_new(solver->model->seed, 0);
    const MrfCanvas *canvas = unite_chains(solver, &random, context);
    for (int level = solver->meeting - 1; level >= 0; level--) {
        if (!mrf_context_step(context, 0.3 + 0.2 / (level + 1), error))
            return false;
        descend(&solver->levels[level].canvas, canvas, context);
        canvas = &solver->levels[level].canvas;
        refine(canvas, canvas->deepest > SETTLED_DEPTH ? SETTLED_ROUNDS : FINE_ROUNDS, &random,
               context);
    }
    const MrfContext rest = mrf_context_part(context, 0.7, 1);
    return mrf_context_step(&rest, 0, error) &&
           mrf_seams_render(solver->model, canvas, solver->scale, arena, &rest, error);
}

bool mrf_patches_fill(const MrfPatches *model, MrfArena *scratch, const MrfContext *context,
                      GError **error)
{
    const unsigned mark = mrf_arena_mark(scratch);
    Solver solver = {model, mrf_feature_scale(model), .single = {1, .level = context->level}};
    const bool ok = solve(&solver, scratch, context, error);
    for (int i = 0; i < solver.chain_count; i++) {
        mrf_arena_free(solver.chains[i].arena);
        g_clear_error(&solver.chains[i].error);
    }
    mrf_arena_reset(scratch, mark);
    return ok;
}
