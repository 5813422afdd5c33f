/* Denoise's tables of methods and settings. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "inference/bp/bp.h"
#include "tasks/denoise/method.h"

/* "auto" means the row after it. */
static const MrfChoice *const methods[] = {
    MRF_CHOICE("auto", N_("Automatic"), N_("The method that gives the best picture")),
    &mrf_denoise_switchable_foe.choice,
    &mrf_denoise_switchable.choice,
    &mrf_denoise_gaussian.choice,
    &mrf_denoise_nlmeans.choice,
    &mrf_denoise_foe.choice,
    &mrf_denoise_bp_truncated.choice,
    &mrf_denoise_bp_student.choice,
    &mrf_denoise_bp_student_exact.choice,
    &mrf_denoise_bp_foe.choice,
    NULL,
};

const MrfChoice *mrf_denoise_method(const MrfDenoiseSettings *settings)
{
    return methods[MAX(settings->method, 1)];
}

#define FIELD(name) offsetof(MrfDenoiseSettings, name)
#define PAIRWISE_BP "bp-truncated bp-student bp-student-exact"

const MrfSetting mrf_denoise_settings[] = {
    {"method", MRF_SETTING_CHOICE, MRF_SETTING_ARGUMENT, FIELD(method), .choices = methods,
     .label = N_("_Method"), .help = N_("The model and its inference")},
    {"strength", MRF_SETTING_REAL, MRF_SETTING_ARGUMENT, FIELD(strength), 0, 4, 1,
     .label = N_("_Strength"),
     .help = N_("Multiplies the noise level: 1 removes what was measured, and 0 changes nothing")},
    {"luma", MRF_SETTING_REAL, 0, FIELD(luma), 0, 4, 1, .label = N_("_Luma"),
     .help = N_("Multiplies the strength for noise in brightness")},
    {"chroma", MRF_SETTING_REAL, 0, FIELD(chroma), 0, 4, 1, .label = N_("Chrom_a"),
     .help = N_("Multiplies the strength for noise in colour")},
    {"grain", MRF_SETTING_REAL, 0, FIELD(grain), 0, 1, 0, .label = N_("Keep _grain"),
     .help = N_("How much of the fine, colourless grain stays")},
    {"quality", MRF_SETTING_CHOICE, 0, FIELD(quality), .initial = MRF_QUALITY_NORMAL,
     .choices = MRF_CHOICES(MRF_CHOICE("fast", N_("Fast"), N_("For previews and large batches")),
                            MRF_CHOICE("normal", N_("Normal"), N_("Good for most photographs")),
                            MRF_CHOICE("best", N_("Best"), N_("Slower, and slightly cleaner"))),
     .methods = "switchable-foe", .label = N_("_Quality"),
     .help = N_("Trades speed for the last fraction of detail")},
    {"sigma", MRF_SETTING_REAL, MRF_SETTING_ADVANCED | MRF_SETTING_OPTIONAL, FIELD(sigma), 0, 255,
     NAN, .label = N_("_Noise level"),
     .help = N_("States the deviation of white noise, on the 0 to 255 scale, in place of "
                "measuring it")},
    {"flat-x", MRF_SETTING_REAL,
     MRF_SETTING_ADVANCED | MRF_SETTING_OPTIONAL | MRF_SETTING_PER_IMAGE, FIELD(flat_x), 0, 524288,
     NAN, .label = N_("Flat area _X"),
     .help = N_("The centre of an area without detail to measure the noise in, in pixels from the "
                "layer's left")},
    {"flat-y", MRF_SETTING_REAL,
     MRF_SETTING_ADVANCED | MRF_SETTING_OPTIONAL | MRF_SETTING_PER_IMAGE, FIELD(flat_y), 0, 524288,
     NAN, .label = N_("Flat area _Y"), .help = N_("The same centre, from the layer's top")},
    {"flat-size", MRF_SETTING_INTEGER, MRF_SETTING_ADVANCED, FIELD(flat_size), 16, 1024, 64,
     .label = N_("Flat area si_ze"), .help = N_("The side of that square area, in pixels")},
    {"unclip", MRF_SETTING_BOOLEAN, MRF_SETTING_ADVANCED, FIELD(unclip), .initial = true,
     .label = N_("_Deepen clipped blacks and whites"),
     .help =
         N_("Takes out the grey that white noise leaves where it was cut off at black or white")},
    {"posterior", MRF_SETTING_BOOLEAN, MRF_SETTING_ADVANCED, FIELD(posterior),
     .methods = "switchable gaussian bp-foe " PAIRWISE_BP,
     .label = N_("Add layers of t_he posterior"),
     .help = N_("Adds hidden layers that show the switches and the standard deviation")},
    {"inference", MRF_SETTING_CHOICE, MRF_SETTING_ADVANCED, FIELD(inference),
     .choices = MRF_CHOICES(
         MRF_CHOICE("pooled", N_("Pooled"), N_("Neighbouring links share their evidence")),
         MRF_CHOICE("exact", N_("Exact"), N_("The paper's updates, with variances"))),
     .methods = "switchable", .label = N_("_Inference"), .help = N_("How switches are updated")},
    {"estimate", MRF_SETTING_CHOICE, MRF_SETTING_ADVANCED, FIELD(estimate),
     .initial = MRF_ESTIMATE_MODE,
     .choices = MRF_CHOICES(
         MRF_CHOICE("mean", N_("Mean"), N_("The posterior mean, by sum-product")),
         MRF_CHOICE("mode", N_("Mode"), N_("The most probable picture, by max-product"))),
     .methods = "bp-foe " PAIRWISE_BP, .label = N_("_Estimate"),
     .help = N_("Which picture belief propagation returns")},
    {"iterations", MRF_SETTING_INTEGER, MRF_SETTING_ADVANCED, FIELD(iterations), 1, 50, 3,
     .methods = "bp-foe " PAIRWISE_BP, .label = N_("I_terations"),
     .help = N_("How often each message is sent")},
    {"labels", MRF_SETTING_INTEGER, MRF_SETTING_ADVANCED, FIELD(labels), 7, MRF_BP_MAX_LABELS, 31,
     .methods = PAIRWISE_BP, .label = N_("La_bels"),
     .help =
         N_("How many values each pixel's range is divided into. An even number is rounded down")},
    {"quadratics", MRF_SETTING_INTEGER, MRF_SETTING_ADVANCED, FIELD(quadratics), 1,
     MRF_BP_MAX_QUADRATICS, 8, .methods = "bp-student", .label = N_("Qua_dratics"),
     .help = N_("How many quadratics stand for the Student-t potential")},
    {"bins", MRF_SETTING_INTEGER, MRF_SETTING_ADVANCED, FIELD(bins), 3, MRF_BP_MAX_BINS, 5,
     .methods = "bp-foe", .label = N_("_Bins"),
     .help = N_("How many values each pixel's range is divided into. An even number is rounded "
                "down, and the time grows with the fourth power")},
    {0},
};
