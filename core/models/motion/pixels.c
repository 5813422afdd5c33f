/* The paper's temporal links. Each pixel has a multinomial switch over the 3x3 pixels around its
 * predicted destination and "no link", with the energy of section 4.1. Along the links, Gaussian
 * messages carry the other frames' observations. */
#include <math.h>

#include "base/parallel.h"
#include "models/motion/links.h"

static const float link_weight = 4;   /* w_T, times the noise's variance */
static const float motion_weight = 8; /* w_M, for distances in pixels */
static const float no_link_energy = 3;
static const float drift = 0.12f; /* the variance that a link adds, as a share of the noise's */

typedef struct {
    const MrfLinkJob *job;
    const MrfLinked *linked;
    float precision[3]; /* of the noise in each channel */
} Pass;

/* Sums over the destinations, each weighted by its switch's unnormalised posterior. */
typedef struct {
    float odds, precision, colour[3];
    MrfMotion motion;
} Destinations;

/* Adds what the pixel at (x, y) knows from its own observation and from its far side. */
static void add_destination(Destinations *sum, const MrfLinkFrame *to, MrfSide side, int x, int y,
                            float odds)
{
    const MrfImage *message = &to->messages[side];
    const int colours = to->observed.planes;
    const float own = mrf_frame_known(to, x, y);
    const float told = message->data ? mrf_image_row(message, colours, y)[x] : 0;
    sum->odds += odds;
    sum->precision += odds * (own + told);
    for (int c = 0; c < colours; c++)
        sum->colour[c] += odds * (own * mrf_image_row(&to->observed, c, y)[x] +
                                  (told > 0 ? told * mrf_image_row(message, c, y)[x] : 0));
}

/* Equation 14 for one switch. */
static Destinations weigh_destinations(const Pass *pass, MrfSide side, int x, int y, float gain)
{
    const MrfLinkFrame *from = pass->job->frame, *to = from + mrf_side_step(side);
    const int width = to->estimate.width, height = to->estimate.height;
    const MrfMotion flow = mrf_motion_at(&from->motion[side], (float)x, (float)y);
    const float at_x = (float)x + flow.x, at_y = (float)y + flow.y;
    Destinations sum = {0};
    if (!(at_x > -1 && at_y > -1 && at_x < (float)width && at_y < (float)height))
        return sum;
    const int near_x = (int)(at_x + 0.5f), near_y = (int)(at_y + 0.5f);
    for (int j = MAX(near_y - 1, 0); j <= MIN(near_y + 1, height - 1); j++)
        for (int i = MAX(near_x - 1, 0); i <= MIN(near_x + 1, width - 1); i++) {
            const float dx = (float)i - at_x, dy = (float)j - at_y;
            float mismatch = 0;
            for (int c = 0; c < to->estimate.planes; c++) {
                const float gap =
                    mrf_image_row(&to->estimate, c, j)[i] - mrf_image_row(&from->estimate, c, y)[x];
                mismatch += gap * gap * pass->precision[c];
            }
            const float odds = expf(no_link_energy - link_weight / 2 * mismatch / (gain * gain) -
                                    motion_weight / 2 * (dx * dx + dy * dy));
            add_destination(&sum, to, side, i, j, odds);
            sum.motion.x += odds * (float)(i - x);
            sum.motion.y += odds * (float)(j - y);
        }
    return sum;
}

static void receive(const Pass *pass, MrfSide side, int x, int y, float gain)
{
    const MrfLinked *linked = pass->linked;
    const int colours = linked->pixels.planes;
    const Destinations sum = weigh_destinations(pass, side, x, y, gain);
    if (!(sum.precision > 1e-6f))
        return;
    const float link = pass->job->trust * sum.odds / (1 + sum.odds);
    const float precision = link / (sum.odds / sum.precision + drift);
    mrf_image_row(&linked->messages[side], colours, y)[x] = precision;
    mrf_image_row(&linked->weight, 0, y)[x] += precision;
    for (int c = 0; c < colours; c++) {
        const float colour = sum.colour[c] / sum.precision;
        mrf_image_row(&linked->messages[side], c, y)[x] = colour;
        mrf_image_row(&linked->pixels, c, y)[x] +=
            precision * (colour - mrf_image_row(&pass->job->frame->observed, c, y)[x]);
    }
    if (linked->directions.data && side == mrf_link_shown_side(pass->job)) {
        const float scale = (float)mrf_side_step(side) / (1 + sum.odds);
        mrf_image_row(&linked->directions, 0, y)[x] = scale * sum.motion.x;
        mrf_image_row(&linked->directions, 1, y)[x] = scale * sum.motion.y;
    }
}

static void link_rows(void *data, int top, int bottom, G_GNUC_UNUSED int thread)
{
    const Pass *pass = data;
    const MrfLinkFrame *frame = pass->job->frame;
    const MrfImage *pixels = &pass->linked->pixels;
    const float white = sqrtf((float)pixels->planes);
    for (int y = top; y < bottom; y++)
        for (int x = 0; x < pixels->width; x++) {
            const float gain = mrf_noise_tone_gain(
                pass->job->noise, mrf_image_row(&frame->estimate, 0, y)[x] / white);
            float *weight = &mrf_image_row(&pass->linked->weight, 0, y)[x];
            *weight = mrf_frame_known(frame, x, y);
            for (MrfSide side = 0; side < MRF_SIDES; side++)
                if (pass->job->neighbours[side])
                    receive(pass, side, x, y, gain);
            for (int c = 0; c < pixels->planes; c++) {
                float *merged = &mrf_image_row(pixels, c, y)[x];
                *merged = mrf_image_row(&frame->observed, c, y)[x] +
                          (*weight > 0 ? *merged / *weight : 0);
            }
        }
}

bool mrf_link_pixels(const MrfLinkJob *job, MrfLinked *linked, const MrfContext *context,
                     GError **error)
{
    const MrfImage *pixels = &linked->pixels;
    for (MrfSide side = 0; side < MRF_SIDES; side++)
        if (!mrf_image_init(&linked->messages[side], pixels->width, pixels->height,
                            pixels->planes + 1, error))
            return false;
    Pass pass = {job, linked, {0}};
    for (int c = 0; c < pixels->planes; c++) {
        const float sigma =
            MAX(mrf_noise_channel_sigma(job->noise, c), 0.1f * mrf_noise_sigma(job->noise));
        pass.precision[c] = 1 / (sigma * sigma);
    }
    mrf_parallel_rows(context, pixels->height, link_rows, &pass);
    return true;
}
