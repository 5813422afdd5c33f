#include "base/memory.h"

#include <glib/gi18n-lib.h>
#include <stdint.h>
#include <unistd.h>

#include "mrf/context.h"

/* G_DEFINE_QUARK would race when two threads fail at once. */
GQuark mrf_error_quark(void)
{
    return g_quark_from_static_string("mrf_error");
}

/* Unix grants memory that it does not have, and later kills whoever uses it. Windows refuses it. */
bool mrf_memory_check(G_GNUC_UNUSED double bytes, G_GNUC_UNUSED GError **error)
{
#ifdef G_OS_UNIX
    const double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (bytes > installed) {
        g_set_error(error, MRF_ERROR, MRF_ERROR_MEMORY,
                    _("This needs about %.0f MB of memory, and the machine has %.0f MB. Work on a "
                      "smaller area, or scale the image down."),
                    bytes / 1e6, installed / 1e6);
        return false;
    }
#endif
    return true;
}

static void *checked(void *memory, size_t count, size_t size, GError **error)
{
    if (!memory)
        g_set_error(error, MRF_ERROR, MRF_ERROR_MEMORY,
                    _("Not enough memory for another %.0f MB. Close other programs, or work on a "
                      "smaller area."),
                    (double)count * (double)size / 1e6);
    return memory;
}

void *mrf_alloc(size_t count, size_t size, GError **error)
{
    return checked(g_try_malloc0_n(MAX(count, 1), size), count, size, error);
}

void *mrf_alloc_unset(size_t count, size_t size, GError **error)
{
    return checked(g_try_malloc_n(MAX(count, 1), size), count, size, error);
}

void *mrf_align(void *memory)
{
    return (char *)memory + (-(uintptr_t)memory & (MRF_ALIGNMENT - 1));
}

size_t mrf_image_layout(MrfImage *image, int width, int height, int planes)
{
    const size_t stride = ((size_t)width + MRF_MAX_LANES - 1) / MRF_MAX_LANES * MRF_MAX_LANES;
    size_t plane = 0;
    size_t total = 0;
    *image = (MrfImage){.width = width, .height = height, .planes = planes};
    if (!g_size_checked_mul(&plane, stride, height) || !g_size_checked_mul(&total, plane, planes) ||
        total > PTRDIFF_MAX / 8)
        return SIZE_MAX;
    image->row_stride = (ptrdiff_t)stride;
    image->plane_stride = (ptrdiff_t)plane;
    return total + 3 * MRF_MAX_LANES;
}
