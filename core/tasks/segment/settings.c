/* Segment's table of settings. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "mrf/segment.h"

#define FIELD(name) offsetof(MrfSegmentSettings, name)

const MrfSetting mrf_segment_settings[] = {
    {"regions", MRF_SETTING_CHOICE, 0, FIELD(regions),
     .choices = MRF_CHOICES(
         MRF_CHOICE("object", N_("Keep and discard"),
                    N_("Green or white keeps, and red or black discards")),
         MRF_CHOICE("colours", N_("One for each colour"), N_("Gives a group of masked layers"))),
     .label = N_("Re_gions"), .help = N_("What the colours of the strokes mean")},
    {"edge", MRF_SETTING_CHOICE, 0, FIELD(edge),
     .choices = MRF_CHOICES(
         MRF_CHOICE("soft", N_("Soft"), N_("Hair, fur and blur are partly transparent")),
         MRF_CHOICE("hard", N_("Hard"), N_("Each pixel is in or out"))),
     .label = N_("_Edge"), .help = N_("The kind of edge that the mask has")},
    {"inside", MRF_SETTING_BOOLEAN, MRF_SETTING_PER_IMAGE, FIELD(inside),
     .label = N_("Stay _inside the selection"),
     .help = N_("Discards all that is not selected, as happens anyway without a stroke layer")},
    {"selection", MRF_SETTING_BOOLEAN, 0, FIELD(selection), .label = N_("Se_lect the result"),
     .help = N_("Replaces the selection with the mask of the first cut-out")},
    {"channel", MRF_SETTING_BOOLEAN, 0, FIELD(channel), .label = N_("Add a cha_nnel"),
     .help = N_("Also stores each mask as a channel")},
    {"edge-width", MRF_SETTING_REAL, MRF_SETTING_ADVANCED | MRF_SETTING_OPTIONAL, FIELD(edge_width),
     1, 400, NAN, .label = N_("Edge _width"),
     .help = N_("How many pixels a soft edge may reach to each side; automatic follows the "
                "layer's size")},
    {"clean-colours", MRF_SETTING_BOOLEAN, MRF_SETTING_ADVANCED, FIELD(clean_colours), .initial = 1,
     .label = N_("Clean edge colour_s"),
     .help = N_("Takes the background's colour out of partly transparent pixels")},
    {"smoothness", MRF_SETTING_REAL, MRF_SETTING_ADVANCED, FIELD(smoothness), 0, 4, 1,
     .label = N_("S_moothness"), .help = N_("Multiplies the cost of a long outline")},
    {"links", MRF_SETTING_CHOICE, MRF_SETTING_ADVANCED, FIELD(links),
     .choices = MRF_CHOICES(
         MRF_CHOICE("switches", N_("Switches"), N_("The graph that Denoise infers")),
         MRF_CHOICE("contrast", N_("Contrast"), N_("Plain differences between neighbours"))),
     .label = N_("Links b_y"), .help = N_("What tells where the picture has edges")},
    {"feedback", MRF_SETTING_BOOLEAN, MRF_SETTING_ADVANCED, FIELD(feedback),
     .label = N_("_Feedback"), .help = N_("Lets the first cut inform the switches of the second")},
    {0},
};
