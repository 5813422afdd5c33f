/* The weights of the segmentation energy. Costs are in natural log-odds. */
#pragma once

typedef struct {
    float strokes_colour;  /* of the log-likelihood under the strokes' colours */
    float regions_colour;  /* and under the colours of the regions as first guessed */
    float likelihood_path; /* of the log distance across changes in likelihood */
    float edge_path;       /* and across the picture's edges */
    float reach;           /* of the way from a stroke that keeps to those that discard */
    float rarity;          /* of the log-frequency of a colour in the whole picture */
    float keep;            /* the prior for the object, at a stroke that keeps */
    float links;           /* of a link that is on */
} MrfSegmentWeights;

static const MrfSegmentWeights mrf_segment_weights = {
    .strokes_colour = 0.3f,
    .regions_colour = 0.6f,
    .likelihood_path = 2,
    .edge_path = 1.7f,
    .reach = 4.2f,
    .rarity = 0.35f,
    .keep = 2.6f,
    .links = 12,
};
