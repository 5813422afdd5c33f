/* Comparing methods: damage a picture, run each method on it, and score the results.
 * Every step streams, so memory does not follow the picture. */
#pragma once

#include "mrf/denoise.h"
#include "mrf/inpaint.h"

typedef enum { MRF_COMPARE_DENOISE, MRF_COMPARE_INPAINT, MRF_COMPARE_TASKS } MrfCompareTask;

typedef enum {
    MRF_DAMAGE_NONE,
    MRF_DAMAGE_GAUSSIAN,
    MRF_DAMAGE_SHOT,
    MRF_DAMAGE_RANDOM,
} MrfDamage;

/* mrf_compare_settings describes each field. */
typedef struct {
    int task;   /* MrfCompareTask */
    int damage; /* MrfDamage */
    double variance, density;
    int seed;
    int removed, sheet; /* for the host, which makes these layers */
    double sigma;
} MrfCompareSettings;

extern const MrfSetting mrf_compare_settings[];

/* A task's methods, NULL-terminated, and whether one is left out of the usual set. */
const MrfChoice *const *mrf_compare_methods(MrfCompareTask task);
bool mrf_compare_is_slow(MrfCompareTask task, const MrfChoice *method);

/* NaN stands for no score, and an exact result has an infinite PSNR. */
typedef struct {
    double psnr, ssim;
} MrfScore;

/* A method with its settings, and how it did. */
typedef struct {
    MrfCompareTask task;
    const MrfChoice *method;
    char *name; /* as a list of methods spells it */
    union {
        MrfDenoiseSettings denoise;
        MrfInpaintSettings inpaint;
    } settings;
    double seconds;
    MrfScore score;
} MrfEntrant;

enum { MRF_MAX_ENTRANTS = 32 };

/* Reads words such as "gaussian switchable:inference=exact" into an array of MrfEntrant, each of
 * them once. No word means the usual set, and "all" every method. */
GArray *mrf_entrants_parse(const char *methods, const MrfCompareSettings *settings, GError **error);

typedef struct {
    const MrfSource *picture;
    const MrfSource *coverage; /* the selection: one plane from 0 to 1, or NULL for none */
    MrfRect box;               /* encloses what is selected, or else is the whole picture */
} MrfCompareInput;

/* A rough forecast. */
double mrf_entrant_expected_seconds(const MrfEntrant *entrant, const MrfCompareInput *input,
                                    const MrfContext *context);

/* Runs the method, and sets the entrant's `seconds`. While `sink` is written, `*coverage` says how
 * much of each written pixel replaces the picture's, or is NULL for all of it. */
bool mrf_entrant_run(MrfEntrant *entrant, const MrfCompareInput *input, const MrfSink *sink,
                     const MrfSource **coverage, const MrfContext *context, GError **error);

/* Gives `sink` the damaged colours, unclipped. The noise depends on the seed and the place alone.
 */
bool mrf_compare_damage(const MrfSource *clean, const MrfCompareSettings *settings,
                        const MrfSink *sink, const MrfContext *context, GError **error);

/* Scores the picture against a reference of its size, over all colours, with white as 1. Pixels
 * weigh by the coverage, and those that are transparent or not finite in either do not count.
 * SSIM has scikit-image's default 7x7 window, and leaves out the windows that are not whole. */
bool mrf_compare_score(const MrfCompareInput *input, const MrfSource *reference,
                       const MrfContext *context, MrfScore *score, GError **error);

/* Gives `sink` the box's pixels as middle grey plus the picture less `result`, and the result's
 * alpha. Rectangles are counted from the box's corner. */
bool mrf_compare_removed(const MrfCompareInput *input, const MrfSource *result, const MrfSink *sink,
                         const MrfContext *context, GError **error);

/* "0.125 s, 30.61 dB, SSIM 0.8712", without the parts that are NaN. The caller frees it. */
char *mrf_compare_figures(double seconds, MrfScore score);

/* CSV with a header, and a row for each entrant. The caller frees it. */
char *mrf_compare_table(const GArray *entrants, MrfScore input);
