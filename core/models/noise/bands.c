#include "models/noise/bands.h"

#include "mrf/noise.h"

static _Alignas(64) float tables[2][MRF_NOISE_BANDS * MRF_NOISE_BANDS];

static void *fill_tables(G_GNUC_UNUSED void *data)
{
    float waves[MRF_BAND_SIDE][MRF_BAND_SIDE];
    for (int i = 0; i < MRF_NOISE_BANDS; i++)
        waves[i / 8][i % 8] = mrf_band_wave(i / 8, i % 8);
    for (int band = 0; band < MRF_NOISE_BANDS; band++)
        for (int pixel = 0; pixel < MRF_NOISE_BANDS; pixel++)
            tables[0][pixel * MRF_NOISE_BANDS + band] = tables[1][band * MRF_NOISE_BANDS + pixel] =
                waves[band / 8][pixel / 8] * waves[band % 8][pixel % 8];
    return NULL;
}

static const float *table(int which)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, fill_tables, NULL);
    return tables[which];
}

const float *mrf_bands_by_pixel(void)
{
    return table(0);
}

const float *mrf_bands_by_band(void)
{
    return table(1);
}
