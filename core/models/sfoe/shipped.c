#include "models/sfoe/shipped.h"

#include <gio/gio.h>
#include <string.h>

/* Made by glib-compile-resources from weights/. */
GResource *mrf_sfoe_get_resource(void);

static GBytes *stored(MrfSfoeModel model)
{
    static const char *const paths[] = {"/fast.bin", "/normal.bin", "/best.bin", "/shots.bin",
                                        "/holes.bin"};
    return g_resource_lookup_data(mrf_sfoe_get_resource(), paths[model], 0, NULL);
}

MrfSfoeShape mrf_sfoe_shipped_shape(MrfSfoeModel model)
{
    g_autoptr(GBytes) bytes = stored(model);
    MrfSfoeShape shape;
    memcpy(&shape, g_bytes_get_data(bytes, NULL), sizeof shape);
    return shape;
}

MrfSfoeWeights *mrf_sfoe_shipped_weights(MrfSfoeModel model)
{
    g_autoptr(GBytes) bytes = stored(model);
    return mrf_sfoe_weights_load(bytes, NULL);
}

const MrfSfoeNetwork *mrf_sfoe_shipped_network(MrfSfoeModel model, bool turned)
{
    static MrfSfoeNetwork *networks[MRF_SFOE_MODELS][2];
    MrfSfoeNetwork **network = &networks[model][turned];
    if (g_once_init_enter(network))
        g_once_init_leave(network,
                          mrf_sfoe_network_new(mrf_sfoe_shipped_weights(model),
                                               turned ? MRF_SFOE_FLIP_X | MRF_SFOE_FLIP_Y : 0, true,
                                               mrf_level_best()));
    return *network;
}
