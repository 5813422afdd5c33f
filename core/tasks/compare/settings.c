/* Compare's table of settings. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "mrf/compare.h"

#define FIELD(name) offsetof(MrfCompareSettings, name)

/* Here, `methods` names the kinds of damage that use a row. */
const MrfSetting mrf_compare_settings[] = {
    {"task", MRF_SETTING_CHOICE, MRF_SETTING_ARGUMENT, FIELD(task),
     .choices = MRF_CHOICES(
         MRF_CHOICE("denoise", N_("Denoise"), N_("Removes noise from the layer or the selection")),
         MRF_CHOICE("inpaint", N_("Inpaint"), N_("Fills the selection"))),
     .label = N_("_Task"), .help = N_("Whose methods to compare")},
    {"damage", MRF_SETTING_CHOICE, 0, FIELD(damage),
     .choices = MRF_CHOICES(
         MRF_CHOICE("none", N_("None"), N_("The methods get the layer as it is")),
         MRF_CHOICE("gaussian", N_("Gaussian noise"), N_("White noise in each channel")),
         MRF_CHOICE("shot", N_("Shot noise, black or white"), N_("Salt and pepper")),
         MRF_CHOICE("random", N_("Shot noise, any grey"), N_("Pixels become a random grey"))),
     .label = N_("_Damage first"),
     .help = N_("Adds noise to a copy of a clean layer, which then serves as the reference")},
    {"variance", MRF_SETTING_REAL, 0, FIELD(variance), 0, 0.25, 0.01, .methods = "gaussian",
     .label = N_("V_ariance"),
     .help = N_("Of the Gaussian noise, where white is 1: 0.01 is a deviation of 25.5 in 255")},
    {"density", MRF_SETTING_REAL, 0, FIELD(density), 0, 1, 0.2, .methods = "shot random",
     .label = N_("Densit_y"), .help = N_("The share of pixels that shot noise replaces")},
    {"seed", MRF_SETTING_INTEGER, 0, FIELD(seed), 0, 999999, 0, .methods = "gaussian shot random",
     .label = N_("S_eed"), .help = N_("The same number gives the same noise")},
    {"removed", MRF_SETTING_BOOLEAN, 0, FIELD(removed),
     .label = N_("Add what each method re_moved"),
     .help = N_("Adds a layer for each method that shows its input less its result, round grey")},
    {"sheet", MRF_SETTING_BOOLEAN, 0, FIELD(sheet), .label = N_("Add a side-by-side _sheet"),
     .help = N_("Adds a layer that shows the same part of every result, with labels")},
    {"sigma", MRF_SETTING_REAL, MRF_SETTING_ADVANCED | MRF_SETTING_OPTIONAL, FIELD(sigma), 0, 255,
     NAN, .label = N_("_Noise level"),
     .help = N_("Tells the denoisers the deviation of white noise, on the 0 to 255 scale, in place "
                "of measuring it")},
    {0},
};
