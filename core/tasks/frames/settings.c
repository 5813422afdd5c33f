/* Denoise Frames' tables of methods and settings. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "mrf/denoise.h"
#include "tasks/frames/method.h"

static const MrfFramesMethod switchable_foe = {
    {"switchable-foe", N_("Switchable Field of Experts"),
     N_("Links patches across the frames, and restores them with the learned model")},
    "auto",
    mrf_link_cliques,
    .stepwise = false,
};

static const MrfFramesMethod switchable = {
    {"switchable", N_("Switchable MRF"),
     N_("Lin and Fisher's joint model, with spatial and temporal links between pixels")},
    "switchable",
    mrf_link_pixels,
    .stepwise = true,
    .reads_chroma = true,
};

/* "auto" means the row after it. */
static const MrfChoice *const methods[] = {
    MRF_CHOICE("auto", N_("Automatic"), N_("The method that gives the best picture")),
    &switchable_foe.choice,
    &switchable.choice,
    NULL,
};

const MrfChoice *mrf_frames_method(const MrfFramesSettings *settings)
{
    return methods[MAX(settings->method, 1)];
}

#define FIELD(name) offsetof(MrfFramesSettings, name)

const MrfSetting mrf_frames_settings[] = {
    {"method", MRF_SETTING_CHOICE, MRF_SETTING_ARGUMENT, FIELD(method), .choices = methods,
     .label = N_("_Method"), .help = N_("The model and its inference")},
    {"strength", MRF_SETTING_REAL, MRF_SETTING_ARGUMENT, FIELD(strength), 0, 4, 1,
     .label = N_("_Strength"),
     .help = N_("Multiplies the noise level: 1 removes what was measured, and 0 changes nothing")},
    {"output", MRF_SETTING_CHOICE, 0, FIELD(output),
     .choices = MRF_CHOICES(
         MRF_CHOICE("all", N_("All frames, as a new image"), N_("For an animation or a film")),
         MRF_CHOICE("active", N_("Active frame, as a new layer"),
                    N_("Merges a burst into one photograph"))),
     .label = N_("Ma_ke"), .help = N_("Which frames to restore, and where they go")},
    {"radius", MRF_SETTING_INTEGER, 0, FIELD(radius), 0, MRF_MAX_RADIUS, 7,
     .label = N_("Frames _each side"),
     .help = N_("How many frames before and after it a result depends on; 0 restores each alone")},
    {"quality", MRF_SETTING_CHOICE, 0, FIELD(quality), .initial = MRF_QUALITY_NORMAL,
     .choices = MRF_CHOICES(MRF_CHOICE("fast", N_("Fast"), N_("For previews and long films")),
                            MRF_CHOICE("normal", N_("Normal"), N_("Good for most clips")),
                            MRF_CHOICE("best", N_("Best"), N_("Slower, and slightly cleaner"))),
     .methods = "switchable-foe", .label = N_("_Quality"),
     .help = N_("Trades speed for the last fraction of detail")},
    {"dust", MRF_SETTING_BOOLEAN, 0, FIELD(dust), .initial = true, .label = N_("Remove _dust"),
     .help = N_("Replaces small specks that show in a single frame")},
    {"sigma", MRF_SETTING_REAL, MRF_SETTING_ADVANCED | MRF_SETTING_OPTIONAL, FIELD(sigma), 0, 255,
     NAN, .label = N_("_Noise level"),
     .help = N_("States the deviation of white noise, on the 0 to 255 scale, in place of "
                "measuring it in each frame")},
    {"directions", MRF_SETTING_BOOLEAN, MRF_SETTING_ADVANCED, FIELD(directions),
     .label = N_("Add a layer of the _link directions"),
     .help = N_("Adds a hidden layer that shows where the active frame's links lead")},
    {"skip-first", MRF_SETTING_INTEGER, MRF_SETTING_ADVANCED | MRF_SETTING_PER_IMAGE,
     FIELD(skip_first), 0, 10000, 0, .label = N_("Sk_ip at the start"),
     .help = N_("Frames at the start that are linked to but left out of the new image, for running "
                "a long clip in overlapping pieces")},
    {"skip-last", MRF_SETTING_INTEGER, MRF_SETTING_ADVANCED | MRF_SETTING_PER_IMAGE,
     FIELD(skip_last), 0, 10000, 0, .label = N_("Skip a_t the end"),
     .help = N_("The same for frames at the end")},
    {0},
};
