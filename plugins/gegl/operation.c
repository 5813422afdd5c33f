/* The GEGL operation mrf:denoise. */
#include <gegl-plugin.h>
#include <glib/gi18n-lib.h>

#include "gegl/pixels.h"
#include "gegl/properties.h"
#include "gegl/rendering.h"

typedef struct {
    GeglOperationFilter parent;
    GMutex lock; /* for the settings and the rendering */
    MrfDenoiseSettings settings;
    MrfRendering *rendering; /* NULL until the whole input has come */
    int input_changed;       /* atomic */
} Operation;

static GObjectClass *parent_class;

static void set_property(GObject *object, guint id, const GValue *value,
                         G_GNUC_UNUSED GParamSpec *spec)
{
    Operation *self = (Operation *)object;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    if (mrf_property_set(&self->settings, id, value) && self->rendering)
        mrf_rendering_discard(self->rendering);
}

static void get_property(GObject *object, guint id, GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
    mrf_property_get(&((const Operation *)object)->settings, id, value);
}

static void prepare(GeglOperation *operation)
{
    const Babl *format = mrf_pixels_format(gegl_operation_get_source_format(operation, "input"));
    gegl_operation_set_format(operation, "input", format);
    gegl_operation_set_format(operation, "output", format);
}

static GeglRectangle input_bounds(GeglOperation *operation)
{
    const GeglRectangle *bounds = gegl_operation_source_get_bounding_box(operation, "input");
    return bounds ? *bounds : (GeglRectangle){0};
}

/* The noise is that of the whole input, so any change may alter every pixel. */
static GeglRectangle get_invalidated_by_change(GeglOperation *operation,
                                               G_GNUC_UNUSED const char *pad,
                                               const GeglRectangle *changed)
{
    GeglRectangle all = input_bounds(operation);
    gegl_rectangle_bounding_box(&all, &all, changed);
    g_atomic_int_set(&((Operation *)operation)->input_changed, true);
    return all;
}

/* The whole input once, and then nothing, so that what comes before is not computed again. */
static GeglRectangle get_required_for_output(GeglOperation *operation,
                                             G_GNUC_UNUSED const char *pad,
                                             const GeglRectangle *wanted)
{
    Operation *self = (Operation *)operation;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    if (g_atomic_int_compare_and_exchange(&self->input_changed, true, false))
        g_clear_pointer(&self->rendering, mrf_rendering_free);
    const GeglRectangle bounds = input_bounds(operation);
    if (gegl_rectangle_is_infinite_plane(&bounds))
        return *wanted;
    return self->rendering ? (GeglRectangle){0} : bounds;
}

static gboolean process(GeglOperation *operation, GeglOperationContext *context, const char *pad,
                        const GeglRectangle *wanted, G_GNUC_UNUSED int level)
{
    Operation *self = (Operation *)operation;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    const GeglRectangle bounds = input_bounds(operation);
    GeglBuffer *buffer = GEGL_BUFFER(gegl_operation_context_get_object(context, "input"));
    if (gegl_rectangle_is_infinite_plane(&bounds)) {
        mrf_rendering_complain(_("The input has no bounds. Put gegl:crop before it."));
    } else {
        if (!self->rendering)
            self->rendering =
                mrf_rendering_new(buffer, &bounds, gegl_operation_get_format(operation, "input"));
        buffer = mrf_rendering_get(self->rendering, &self->settings, wanted);
        /* Or the next operation might work on it in place. */
        gegl_object_set_has_forked(G_OBJECT(buffer));
    }
    gegl_operation_context_take_object(context, pad, g_object_ref(G_OBJECT(buffer)));
    return TRUE;
}

static void finalize(GObject *object)
{
    Operation *self = (Operation *)object;
    g_clear_pointer(&self->rendering, mrf_rendering_free);
    g_mutex_clear(&self->lock);
    parent_class->finalize(object);
}

static void init(GTypeInstance *instance, G_GNUC_UNUSED void *class)
{
    Operation *self = (Operation *)instance;
    g_mutex_init(&self->lock);
    mrf_settings_reset(mrf_denoise_settings, &self->settings);
}

static void init_class(void *class, G_GNUC_UNUSED void *data)
{
    GObjectClass *object = class;
    GeglOperationClass *operation = class;
    parent_class = g_type_class_peek_parent(class);
    object->set_property = set_property;
    object->get_property = get_property;
    object->finalize = finalize;
    mrf_properties_install(object);
    operation->prepare = prepare;
    operation->get_invalidated_by_change = get_invalidated_by_change;
    operation->get_required_for_output = get_required_for_output;
    operation->process = process;
    operation->threaded = FALSE; /* the core has threads of its own */
    gegl_operation_class_set_keys(operation, "name", "mrf:denoise", "title", _("MRF Denoise"),
                                  "categories", "enhance:noise-reduction", "license", "GPL3+",
                                  "description", _("Measure the noise and remove it"), NULL);
}

G_MODULE_EXPORT const char *g_module_check_init(GModule *module);
G_MODULE_EXPORT const GeglModuleInfo *gegl_module_query(GTypeModule *module);
G_MODULE_EXPORT gboolean gegl_module_register(GTypeModule *module);

/* GEGL unloads a module between uses, but the core's pool of threads outlives them. */
const char *g_module_check_init(GModule *module)
{
    g_module_make_resident(module);
    return NULL;
}

const GeglModuleInfo *gegl_module_query(G_GNUC_UNUSED GTypeModule *module)
{
    static const GeglModuleInfo info = {GEGL_MODULE_ABI_VERSION};
    return &info;
}

/* A copy in the user's folder may come on top of the system's. */
gboolean gegl_module_register(G_GNUC_UNUSED GTypeModule *module)
{
    static const char name[] = "MrfDenoiseOperation";
    if (!g_type_from_name(name))
        g_type_register_static_simple(GEGL_TYPE_OPERATION_FILTER, name,
                                      sizeof(GeglOperationFilterClass), init_class,
                                      sizeof(Operation), init, 0);
    return TRUE;
}
