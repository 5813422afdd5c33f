/* A plug-in that moves the benchmarks' pictures in and out of GIMP as files of planar floats.
 * GIMP's own loaders would take longer than the work that is measured, and clip. */
#include <libgimp/gimp.h>

#include "common/output.h"

#define PARAMETER(type, name)                           \
    {                                                   \
        GIMP_PDB_##type, (char *)(name), (char *)(name) \
    }

static void query(void)
{
    static const GimpParamDef write[] = {PARAMETER(DRAWABLE, "drawable"), PARAMETER(STRING, "file"),
                                         PARAMETER(INT32, "width"), PARAMETER(INT32, "height")};
    gimp_install_procedure("mrf-bench-write", "Fills a drawable, repeating the picture", "", "", "",
                           "", NULL, NULL, GIMP_PLUGIN, 4, 0, write, NULL);
    gimp_install_procedure("mrf-bench-read", "Saves a drawable", "", "", "", "", NULL, NULL,
                           GIMP_PLUGIN, 2, 0, write, NULL);
}

static MrfImage view(float *data, int width, int height, int planes)
{
    return (MrfImage){data, width, height, planes, width, (ptrdiff_t)width * height, NULL};
}

static bool write_drawable(MrfId id, const char *path, int width, int height, GError **error)
{
    g_autofree char *data = NULL;
    size_t size = 0;
    g_autoptr(MrfOutput) output = mrf_output_adopt(id, error);
    if (!output || !g_file_get_contents(path, &data, &size, error))
        return false;
    output->kept = true;
    const MrfImage pixels =
        view((float *)data, width, height, (int)(size / sizeof(float) / width / height));
    for (int y = 0; y < output->tiles.height; y += height)
        for (int x = 0; x < output->tiles.width; x += width)
            if (!output->sink.write(output->sink.data, (MrfRect){x, y, width, height}, &pixels,
                                    error))
                return false;
    return gimp_drawable_update(id, 0, 0, output->tiles.width, output->tiles.height);
}

static bool read_drawable(MrfId id, const char *path, GError **error)
{
    g_autoptr(MrfDrawable) drawable = mrf_drawable_open(id, error);
    if (!drawable)
        return false;
    const MrfSource *source = &drawable->source;
    const size_t size = sizeof(float) * source->width * source->height * mrf_source_planes(source);
    g_autofree float *data = g_malloc(size);
    const MrfImage pixels = view(data, source->width, source->height, mrf_source_planes(source));
    return source->read(source->data, mrf_source_bounds(source), &pixels, error) &&
           g_file_set_contents_full(path, (char *)data, (gssize)size, G_FILE_SET_CONTENTS_NONE,
                                    0600, error);
}

static void run(G_GNUC_UNUSED const char *name, int count, const GimpParam *params,
                int *value_count, GimpParam **values)
{
    static GimpParam reply[2] = {{.type = GIMP_PDB_STATUS}, {.type = GIMP_PDB_STRING}};
    static GError *error;
    const MrfId id = params[0].data.d_drawable;
    const char *path = params[1].data.d_string;
    mrf_host_init();
    const bool ok = count == 2 ? read_drawable(id, path, &error)
                               : write_drawable(id, path, params[2].data.d_int32,
                                                params[3].data.d_int32, &error);
    reply[0].data.d_status = ok ? GIMP_PDB_SUCCESS : GIMP_PDB_EXECUTION_ERROR;
    reply[1].data.d_string = error ? error->message : NULL;
    *value_count = ok ? 1 : 2;
    *values = reply;
}

int main(int argc, char **argv)
{
    static const GimpPlugInInfo info = {.query_proc = query, .run_proc = run};
    return gimp_main(&info, argc, argv);
}
