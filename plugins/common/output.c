/* An output's pixels. layers.c makes and inserts the layers. */
#include "common/output.h"

#include <libgimp/gimp.h>
#include <math.h>
#include <string.h>

/* A tile is sent as soon as it is complete, so that only the seams between writes take memory. */
struct MrfOutputTile {
    uint8_t *data; /* while it is being filled */
    int written;   /* pixels */
};

/* A run of pixels in one row. Row `colours` is alpha. */
typedef struct {
    const float *rows[4];
    const float *coverage; /* or NULL */
    bool has_alpha;
    int count;
} Span;

static uint8_t *begin_tile(MrfOutput *output, const MrfPiece *piece, bool with_source)
{
    struct MrfOutputTile *state = &output->states[piece->index];
    if (!state->data) {
        state->data = mrf_tiles_begin(&output->tiles, piece->index);
        if (with_source)
            memcpy(state->data, mrf_tiles_read(&output->source->tiles, piece->index),
                   (size_t)piece->tile.width * piece->tile.height *
                       mrf_format_pixel_bytes(&output->tiles.format));
    }
    return state->data;
}

static void send_tile(MrfOutput *output, int index)
{
    mrf_tiles_send(&output->tiles, index);
    output->states[index].data = NULL;
}

/* Mixes the span with the pixels in `old`, in their place. Colours weigh by their alpha, so that
 * one that was hidden stays so. */
static void blend(const Span *span, int colours, float *const *old)
{
    for (int x = 0; x < span->count; x++) {
        float share = span->coverage[x];
        if (span->has_alpha) {
            const float was = isfinite(old[colours][x]) ? old[colours][x] : 0;
            const float added = share * span->rows[colours][x];
            old[colours][x] = (1 - share) * was + added;
            share = old[colours][x] > 0 ? added / old[colours][x] : 1;
        }
        for (int colour = 0; colour < colours; colour++) {
            const float was = old[colour][x];
            const float now = span->rows[colour][x];
            old[colour][x] = share < 1 && isfinite(was) ? was + share * (now - was) : now;
        }
    }
}

/* Writes over a copy of the source, and leaves the bytes of what must not change. */
static void merge_span(MrfOutput *output, const Span *span, uint8_t *packed)
{
    const MrfFormat *format = &output->tiles.format;
    float planes[4][MRF_FORMAT_RUN];
    float *const old[] = {planes[0], planes[1], planes[2], planes[3]};
    const float *rows[4] = {old[0], old[1], old[2], old[3]};
    mrf_format_decode(format, packed, old, span->count);
    if (span->coverage)
        blend(span, format->colours, old);
    else
        memcpy(rows, span->rows, (format->colours + span->has_alpha) * sizeof *rows);
    for (int x = 0; format->has_alpha && x < span->count; x++)
        output->opaque_pixels += rows[format->colours][x] >= 1 && old[format->colours][x] >= 1;

    double encoded[4 * MRF_FORMAT_RUN];
    mrf_format_encode(format, rows, (uint8_t *)encoded, span->count);
    const size_t step = mrf_format_pixel_bytes(format);
    const size_t changed =
        (size_t)mrf_format_sample_bytes(format) * (format->colours + span->has_alpha);
    for (int x = 0; x < span->count; x++)
        if (!span->coverage || span->coverage[x] > 0)
            memcpy(packed + x * step, (const uint8_t *)encoded + x * step, changed);
}

static void write_piece(MrfOutput *output, const MrfPiece *piece, const MrfImage *pixels,
                        const MrfImage *coverage)
{
    const MrfFormat *format = &output->tiles.format;
    const int colours = pixels->planes < 3 ? 1 : 3;
    const bool has_alpha = pixels->planes > colours && format->has_alpha;
    const bool merging = output->source && (coverage || format->has_alpha);
    const bool whole =
        piece->rect.width == piece->tile.width && piece->rect.height == piece->tile.height;
    uint8_t *tile = begin_tile(output, piece, output->source && (merging || !whole));
    float opaque[MRF_FORMAT_RUN];
    for (int x = 0; x < pixels->width; x++)
        opaque[x] = 1;

    for (int y = 0; y < pixels->height; y++) {
        Span span = {.coverage = coverage ? mrf_image_row(coverage, 0, y) : NULL,
                     .has_alpha = has_alpha,
                     .count = pixels->width};
        for (int colour = 0; colour < format->colours; colour++)
            span.rows[colour] = mrf_image_row(pixels, colour % colours, y);
        span.rows[format->colours] = has_alpha ? mrf_image_row(pixels, colours, y) : opaque;
        uint8_t *packed = tile + mrf_tiles_offset(&output->tiles, piece, y);
        if (merging)
            merge_span(output, &span, packed);
        else
            mrf_format_encode(format, span.rows, packed, span.count);
    }
    int *written = &output->states[piece->index].written;
    *written += pixels->width * pixels->height;
    if (*written == piece->tile.width * piece->tile.height)
        send_tile(output, piece->index);
}

static bool write_pixels(void *data, MrfRect rect, const MrfImage *pixels, GError **error)
{
    MrfOutput *output = data;
    const MrfSource *source = output->coverage;
    const MrfRect inside =
        mrf_rect_intersect(rect, (MrfRect){0, 0, output->tiles.width, output->tiles.height});
    g_auto(MrfImage) scratch = {0};
    if (source && !mrf_image_init(&scratch, MRF_FORMAT_RUN, (int)gimp_tile_height(), 1, error))
        return false;
    for (MrfPiece piece = {0}; mrf_tiles_next(&output->tiles, inside, &piece);) {
        const MrfImage part = mrf_image_crop(pixels, mrf_rect_within(piece.rect, rect));
        const MrfImage coverage = source ? mrf_image_crop(&scratch, mrf_image_bounds(&part)) : part;
        if (source && !source->read(source->data, piece.rect, &coverage, error))
            return false;
        write_piece(output, &piece, &part, source ? &coverage : NULL);
    }
    return true;
}

MrfOutput *mrf_output_adopt(MrfId drawable, GError **error)
{
    if (!mrf_host_check(drawable != MRF_NONE, error))
        return NULL;
    g_autoptr(MrfOutput) output = g_new(MrfOutput, 1);
    *output = (MrfOutput){.id = drawable, .sink = {write_pixels, output}};
    if (!mrf_tiles_open(&output->tiles, drawable, error))
        return NULL;
    output->states = g_new0(struct MrfOutputTile, mrf_tiles_count(&output->tiles));
    return g_steal_pointer(&output);
}

void mrf_output_finish(MrfOutput *output)
{
    const MrfRect bounds = {0, 0, output->tiles.width, output->tiles.height};
    for (MrfPiece piece = {0}; mrf_tiles_next(&output->tiles, bounds, &piece);) {
        const struct MrfOutputTile *state = &output->states[piece.index];
        if (!state->written && output->source && !output->has_source_pixels)
            begin_tile(output, &piece, true);
        if (state->data)
            send_tile(output, piece.index);
    }
    output->has_source_pixels = true;
}

void mrf_output_free(MrfOutput *output)
{
    for (int i = 0; output->states && i < mrf_tiles_count(&output->tiles); i++)
        if (output->states[i].data)
            mrf_tiles_drop(&output->tiles, i);
    mrf_tiles_close(&output->tiles);
    if (!output->kept)
        gimp_item_delete(output->id);
    g_free(output->states);
    g_free(output);
}
