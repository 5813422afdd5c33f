/* Denoising. Measure once for the whole image, then denoise any region of it: a region's pixels
 * equal that crop of the whole result. */
#pragma once

#include "mrf/context.h"
#include "mrf/noise.h"
#include "mrf/settings.h"
#include "mrf/stream.h"

typedef enum { MRF_QUALITY_FAST, MRF_QUALITY_NORMAL, MRF_QUALITY_BEST } MrfQuality;
typedef enum { MRF_INFERENCE_POOLED, MRF_INFERENCE_EXACT } MrfInference;
typedef enum { MRF_ESTIMATE_MEAN, MRF_ESTIMATE_MODE } MrfEstimate;

/* mrf_denoise_settings describes each field. */
typedef struct {
    int method;
    double strength;
    int quality; /* MrfQuality */
    double luma, chroma, grain;
    double sigma;
    double flat_x, flat_y;
    int flat_size;
    int unclip, posterior;
    int inference; /* MrfInference */
    int estimate;  /* MrfEstimate */
    int iterations, labels, quadratics, bins;
} MrfDenoiseSettings;

extern const MrfSetting mrf_denoise_settings[];

/* The method that runs, which is never "auto". */
const MrfChoice *mrf_denoise_method(const MrfDenoiseSettings *settings);

/* The untranslated names of the grey pictures that come with the result, NULL-terminated. */
const char *const *mrf_denoise_extras(const MrfDenoiseSettings *settings);

/* A rough forecast for an image of this many pixels. */
double mrf_denoise_expected_seconds(const MrfDenoiseSettings *settings, double pixels, int colours,
                                    const MrfContext *context);

/* The noise to remove. Of the settings it depends on `sigma` and the flat area only. */
bool mrf_denoise_measure(const MrfSource *source, const MrfDenoiseSettings *settings,
                         const MrfContext *context, MrfNoise *noise, GError **error);

/* Whether both settings give the same noise, so that it need not be measured again. */
bool mrf_denoise_measures_alike(const MrfDenoiseSettings *a, const MrfDenoiseSettings *b);

/* The source is worked on in a grid of such tiles. Regions made of whole ones waste no work. */
MrfRect mrf_denoise_first_tile(const MrfSource *source, const MrfDenoiseSettings *settings);

/* Gives `sink` the colours of `region`, without alpha, followed by a plane for each extra.
 * Pixels that are transparent or not finite count as missing, and get their neighbours' colour. */
bool mrf_denoise(const MrfSource *source, MrfRect region, const MrfDenoiseSettings *settings,
                 const MrfNoise *noise, const MrfSink *sink, const MrfContext *context,
                 GError **error);

/* The same for a whole image in memory. `weight`, which may be NULL, is each pixel's precision as
 * a multiple of what `noise` states: 0 for a missing pixel, 4 for the mean of four shots. */
bool mrf_denoise_image(const MrfImage *image, const MrfImage *weight,
                       const MrfDenoiseSettings *settings, const MrfNoise *noise,
                       const MrfImage *result, const MrfContext *context, GError **error);
