/* Inpaint's tables of methods and settings. */
#include <glib/gi18n-lib.h>

#include "tasks/inpaint/method.h"

static const MrfChoice *const methods[] = {
    MRF_CHOICE("auto", N_("Automatic"),
               N_("The switchable Field of Experts where the hole is thin, and patches where it "
                  "is thick")),
    &mrf_inpaint_switchable_foe.choice,
    &mrf_inpaint_patches.choice,
    &mrf_inpaint_switchable.choice,
    &mrf_inpaint_gaussian.choice,
    &mrf_inpaint_foe.choice,
    &mrf_inpaint_bp_student.choice,
    &mrf_inpaint_bp_foe.choice,
    NULL,
};

const MrfChoice *mrf_inpaint_method(const MrfInpaintSettings *settings)
{
    return methods[settings->method];
}

#define FIELD(name) offsetof(MrfInpaintSettings, name)

const MrfSetting mrf_inpaint_settings[] = {
    {"method", MRF_SETTING_CHOICE, MRF_SETTING_ARGUMENT, FIELD(method), .choices = methods,
     .label = N_("_Method"), .help = N_("The model and its inference")},
    {"grow", MRF_SETTING_INTEGER, 0, FIELD(grow), 0, 64, 0, .label = N_("Gro_w"),
     .help = N_("Widens the selection by this many pixels, to take in the fringe of the damage")},
    {"grain", MRF_SETTING_REAL, 0, FIELD(grain), 0, 2, 1,
     .methods = "auto switchable-foe switchable gaussian foe bp-student bp-foe",
     .label = N_("_Grain"),
     .help = N_("How much of the surroundings' grain a smooth fill gets: 1 matches them")},
    {"sample-merged", MRF_SETTING_BOOLEAN, 0, FIELD(sample_merged), .label = N_("_Sample merged"),
     .help = N_("Repairs what the canvas shows, so that the active layer may be an empty one")},
    {"seed", MRF_SETTING_INTEGER, MRF_SETTING_ADVANCED | MRF_SETTING_PER_IMAGE, FIELD(seed), 0,
     999999, 0, .label = N_("See_d"), .help = N_("Each number gives another fill")},
    {0},
};
