/* Shows GLib's synchronisation to ThreadSanitizer, which cannot see futexes. Only a build with that
 * sanitizer links this, by the linker's --wrap.
 * NOLINTBEGIN(bugprone-reserved-identifier) */
#include <glib.h>

void __tsan_acquire(void *address);
void __tsan_release(void *address);

#define WRAP(type, name, ...)        \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

WRAP(void, g_mutex_lock, GMutex *mutex)
{
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAP(void, g_mutex_unlock, GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

WRAP(void, g_cond_wait, GCond *cond, GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_cond_wait(cond, mutex);
    __tsan_acquire(mutex);
}

WRAP(gboolean, g_cond_wait_until, GCond *cond, GMutex *mutex, gint64 end)
{
    __tsan_release(mutex);
    const gboolean signalled = __real_g_cond_wait_until(cond, mutex, end);
    __tsan_acquire(mutex);
    return signalled;
}

WRAP(gboolean, g_once_init_enter, void *location)
{
    const gboolean first = __real_g_once_init_enter(location);
    __tsan_acquire(location);
    return first;
}

WRAP(void, g_once_init_leave, void *location, gsize result)
{
    __tsan_release(location);
    __real_g_once_init_leave(location, result);
}

/* The core has one pool. */
static GFunc pool_func;

static void run_pushed(void *data, void *pool_data)
{
    __tsan_acquire(data);
    pool_func(data, pool_data);
}

WRAP(GThreadPool *, g_thread_pool_new, GFunc func, void *data, int threads, gboolean exclusive,
     GError **error)
{
    pool_func = func;
    return __real_g_thread_pool_new(run_pushed, data, threads, exclusive, error);
}

WRAP(gboolean, g_thread_pool_push, GThreadPool *pool, void *data, GError **error)
{
    __tsan_release(data);
    return __real_g_thread_pool_push(pool, data, error);
}

/* NOLINTEND(bugprone-reserved-identifier) */
