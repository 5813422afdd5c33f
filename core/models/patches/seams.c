#include "models/patches/seams.h"

#include "base/parallel.h"

enum { NEIGHBOURS = G_N_ELEMENTS(mrf_neighbour_steps), SEAM_ROUNDS = 3 };

static const float guess_cost = 0.5f;  /* of leaving the canvas's guess, against that of a seam */
static const float bad_seam = 60000;   /* the cost at which a link has a quarter of its weight */
static const float reach_share = 0.7f; /* how far a correction spreads, in depths of the hole */
static const float fixed_weight = 1e6f;

/* Positions are in the target. */
typedef struct {
    const MrfPatches *model;
    const MrfCanvas *canvas;
    MrfFeatureScale scale;
    MrfLabel *labels; /* for each pixel of the hole, laid out as the canvas */
    MrfRect area;     /* the hole's box and a ring of one pixel, inside the target */
    int parity;
    MrfGaussianField field; /* of the correction to the copied pixels, over `area` */
} Quilt;

static MrfOffset moved(MrfOffset at, MrfOffset by)
{
    return (MrfOffset){at.x + by.x, at.y + by.y};
}

static ptrdiff_t index_of(const Quilt *quilt, MrfOffset at)
{
    const MrfRect box = quilt->canvas->box;
    return (ptrdiff_t)(at.y - box.y) * box.width + at.x - box.x;
}

static bool in_hole(const Quilt *quilt, MrfOffset at)
{
    return quilt->canvas->known[index_of(quilt, at)] < MRF_WHOLLY_KNOWN;
}

static bool in_target(const Quilt *quilt, MrfOffset at)
{
    return quilt->canvas->known[index_of(quilt, at)] != MRF_OUTSIDE;
}

static MrfLabel *label_at(const Quilt *quilt, MrfOffset at)
{
    return &quilt->labels[index_of(quilt, at)];
}

/* In the hole that is the mean of the patches, and elsewhere what is known. */
static MrfFeatures guess_at(const Quilt *quilt, MrfOffset at)
{
    return quilt->canvas->features[index_of(quilt, at)];
}

static MrfFeatures copied_features(const Quilt *quilt, MrfOffset at, const MrfLabel *label)
{
    const MrfPatchLevel *donor = quilt->canvas->donor;
    const MrfOffset from = moved(at, label->offset);
    return donor->features[(ptrdiff_t)from.y * donor->width + from.x] + mrf_label_bias(label);
}

static float colour_gap(MrfFeatures a, MrfFeatures b)
{
    const MrfFeatures gap = a - b;
    int sum = 0;
    for (int k = 0; k < MRF_FEATURE_TEXTURE; k++)
        sum += gap[k] * gap[k];
    return (float)sum;
}

static void take_node_labels(void *data, int top, int bottom, G_GNUC_UNUSED int thread)
{
    const Quilt *quilt = data;
    const MrfCanvas *canvas = quilt->canvas;
    for (int y = top; y < bottom; y++)
        for (int x = 0; x < canvas->box.width; x++) {
            const ptrdiff_t at = (ptrdiff_t)y * canvas->box.width + x;
            if (canvas->known[at] < MRF_WHOLLY_KNOWN)
                quilt->labels[at] =
                    mrf_canvas_node_near(canvas, x - MRF_PATCH_SIDE / 2, y - MRF_PATCH_SIDE / 2)
                        ->label;
        }
}

/* A pixel's label also says what its neighbours would be, so they too must be known. */
static bool may_copy(const Quilt *quilt, MrfOffset at, const MrfLabel *label)
{
    const MrfPatchLevel *donor = quilt->canvas->donor;
    const MrfOffset from = moved(at, label->offset);
    if (from.x < 1 || from.y < 1 || from.x > donor->width - 2 || from.y > donor->height - 2)
        return false;
    const uint8_t *known = donor->known + (ptrdiff_t)from.y * donor->width + from.x;
    return known[0] && known[-1] && known[1] && known[-donor->width] && known[donor->width];
}

static bool is_seam(const Quilt *quilt, const MrfLabel *label, MrfOffset next)
{
    if (in_hole(quilt, next))
        return !mrf_offset_equal(label->offset, label_at(quilt, next)->offset);
    return in_target(quilt, next);
}

/* How much the two sides of a seam disagree, where `at` is in the hole and has `label`. */
static float seam_cost(const Quilt *quilt, MrfOffset at, const MrfLabel *label, MrfOffset next)
{
    if (!in_hole(quilt, next))
        return 2 * colour_gap(copied_features(quilt, next, label), guess_at(quilt, next));
    const MrfLabel *other = label_at(quilt, next);
    return colour_gap(copied_features(quilt, at, label), copied_features(quilt, at, other)) +
           colour_gap(copied_features(quilt, next, label), copied_features(quilt, next, other));
}

static float pixel_energy(const Quilt *quilt, MrfOffset at, const MrfLabel *label)
{
    float energy = guess_cost * colour_gap(copied_features(quilt, at, label), guess_at(quilt, at));
    for (int i = 0; i < NEIGHBOURS; i++) {
        const MrfOffset next = moved(at, mrf_neighbour_steps[i]);
        if (is_seam(quilt, label, next))
            energy += seam_cost(quilt, at, label, next);
    }
    return energy;
}

static void improve_label(const Quilt *quilt, MrfOffset at)
{
    MrfLabel *label = label_at(quilt, at);
    float least = -1;
    for (int i = 0; i < NEIGHBOURS; i++) {
        const MrfOffset next = moved(at, mrf_neighbour_steps[i]);
        const MrfLabel *other = label_at(quilt, next);
        if (!in_hole(quilt, next) || !is_seam(quilt, label, next) || !may_copy(quilt, at, other))
            continue;
        if (least < 0)
            least = pixel_energy(quilt, at, label);
        const float energy = pixel_energy(quilt, at, other);
        if (energy < least) {
            least = energy;
            *label = *other;
        }
    }
}

/* The pixels of one colour of a chessboard have no links among them. */
static void move_seams(void *data, int top, int bottom, G_GNUC_UNUSED int thread)
{
    const Quilt *quilt = data;
    for (int y = top; y < bottom; y++)
        for (int x = (y + quilt->parity) % 2; x < quilt->area.width; x += 2) {
            const MrfOffset at = {quilt->area.x + x, quilt->area.y + y};
            if (in_hole(quilt, at))
                improve_label(quilt, at);
        }
}

static float copied(const Quilt *quilt, int plane, MrfOffset at, const MrfLabel *label)
{
    const MrfOffset from = moved(at, label->offset);
    return mrf_image_row(&quilt->model->donor.pixels, plane, from.y)[from.x];
}

/* With this much more correction at `at` than at `next`, a seam has the gradient of the places
 * that were copied. */
static float seam_step(const Quilt *quilt, int plane, MrfOffset at, MrfOffset next)
{
    const MrfLabel *label = label_at(quilt, at);
    if (!in_hole(quilt, next))
        return mrf_image_row(&quilt->model->target.pixels, plane, next.y)[next.x] -
               copied(quilt, plane, next, label);
    const MrfLabel *other = label_at(quilt, next);
    return ((copied(quilt, plane, next, other) - copied(quilt, plane, next, label)) +
            (copied(quilt, plane, at, other) - copied(quilt, plane, at, label))) /
           2;
}

/* Blending a seam between unlike things would bleed the one into the other. So the worse a seam
 * is, the weaker is its link, as if its switch were off. */
static void describe_seams(const Quilt *quilt, int x, int y)
{
    const MrfGaussianField *field = &quilt->field;
    const MrfOffset at = {quilt->area.x + x, quilt->area.y + y};
    for (int i = 0; i < NEIGHBOURS; i++) {
        const MrfOffset step = mrf_neighbour_steps[i];
        const MrfOffset next = moved(at, step);
        if (!is_seam(quilt, label_at(quilt, at), next))
            continue;
        const float weakness = 1 + seam_cost(quilt, at, label_at(quilt, at), next) / bad_seam;
        const float link = 1 / (weakness * weakness);
        /* A link is stored at its upper or left end, and set by one pixel alone. */
        if (step.x + step.y > 0 || !in_hole(quilt, next))
            mrf_image_row(&field->links, step.y != 0, y + MIN(step.y, 0))[x + MIN(step.x, 0)] =
                link;
        for (int plane = 0; plane < field->force.planes; plane++)
            mrf_image_row(&field->force, plane, y)[x] += link * seam_step(quilt, plane, at, next);
    }
}

/* The correction is drawn, weakly, to the one that would give the canvas's guess. */
static void describe_rows(void *data, int top, int bottom, G_GNUC_UNUSED int thread)
{
    const Quilt *quilt = data;
    const MrfGaussianField *field = &quilt->field;
    const float reach = reach_share * (float)(quilt->canvas->deepest + MRF_PATCH_SIDE);
    for (int y = top; y < bottom; y++)
        for (int x = 0; x < quilt->area.width; x++) {
            const MrfOffset at = {quilt->area.x + x, quilt->area.y + y};
            if (!in_hole(quilt, at))
                continue;
            const MrfLabel *label = label_at(quilt, at);
            const MrfFeatures gap =
                guess_at(quilt, at) - copied_features(quilt, at, label) + mrf_label_bias(label);
            mrf_image_row(&field->weight, 0, y)[x] = 1 / (reach * reach);
            for (int plane = 0; plane < field->observed.planes; plane++) {
                const int k = mrf_feature_of_plane(&field->observed, plane);
                mrf_image_row(&field->observed, plane, y)[x] =
                    (float)gap[k] / (k == MRF_FEATURE_ALPHA ? MRF_FEATURE_MAX : quilt->scale.gain);
            }
            describe_seams(quilt, x, y);
        }
}

static bool new_plain(MrfImage *image, MrfRect area, int planes, float value, MrfArena *scratch,
                      GError **error)
{
    if (!mrf_arena_image(scratch, image, area.width, area.height, planes, error))
        return false;
    mrf_image_fill(image, value);
    return true;
}

static bool blend(Quilt *quilt, MrfArena *scratch, const MrfContext *context, GError **error)
{
    const MrfImage *pixels = &quilt->model->target.pixels;
    const MrfRect area = quilt->area;
    MrfGaussianField *field = &quilt->field;
    MrfImage correction;
    *field = (MrfGaussianField){.stiffness = {1, 1, 1, 1}};
    if (!new_plain(&field->observed, area, pixels->planes, 0, scratch, error) ||
        !new_plain(&field->force, area, pixels->planes, 0, scratch, error) ||
        !new_plain(&field->weight, area, 1, fixed_weight, scratch, error) ||
        !new_plain(&field->links, area, MRF_LINKS_4, 1, scratch, error) ||
        !new_plain(&correction, area, pixels->planes, 0, scratch, error))
        return false;
    mrf_parallel_rows(context, area.height, describe_rows, quilt);
    if (!mrf_gaussian_solve(field, &correction, 0.5f / quilt->scale.gain, scratch, context, error))
        return false;

    for (int plane = 0; plane < pixels->planes; plane++)
        for (int y = 0; y < area.height; y++)
            for (int x = 0; x < area.width; x++) {
                const MrfOffset at = {area.x + x, area.y + y};
                if (in_hole(quilt, at))
                    mrf_image_row(pixels, plane, at.y)[at.x] =
                        copied(quilt, plane, at, label_at(quilt, at)) +
                        mrf_image_row(&correction, plane, y)[x];
            }
    return true;
}

bool mrf_seams_render(const MrfPatches *model, const MrfCanvas *canvas, MrfFeatureScale scale,
                      MrfArena *scratch, const MrfContext *context, GError **error)
{
    Quilt quilt = {model, canvas, scale,
                   mrf_arena_new_array(scratch, MrfLabel, mrf_canvas_pixels(canvas), error),
                   .area = mrf_rect_intersect(mrf_rect_grow(canvas->box, 1 - MRF_PATCH_SIDE),
                                              mrf_image_bounds(&model->target.pixels))};
    if (!quilt.labels)
        return false;
    mrf_parallel_rows(context, canvas->box.height, take_node_labels, &quilt);
    for (int pass = 0; pass < 2 * SEAM_ROUNDS; pass++) {
        quilt.parity = pass % 2;
        mrf_parallel_rows(context, quilt.area.height, move_seams, &quilt);
    }
    return blend(&quilt, scratch, context, error);
}
