#include "base/parallel.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

enum { BAND_HEIGHT = 32 };

/* Counted by reference, so that the caller need not wait for a helper that never got to start. */
typedef struct {
    MrfParallelFunc func;
    void *data;
    int count;
    int next_index, next_thread; /* atomic */
    int finished;                /* under `lock` */
    GMutex lock;
    GCond all_finished;
} Loop;

static void loop_clear(void *data)
{
    Loop *loop = data;
    g_mutex_clear(&loop->lock);
    g_cond_clear(&loop->all_finished);
}

static void run_share(Loop *loop, int thread)
{
#ifdef __x86_64__
    /* Denormals, which fading weights and near-black floats produce, are a hundred times slower. */
    const unsigned flush_denormals = 0x8040;
    const unsigned control = _mm_getcsr();
    _mm_setcsr(control | flush_denormals);
#endif
    int done = 0;
    for (int index; (index = g_atomic_int_add(&loop->next_index, 1)) < loop->count; done++)
        loop->func(loop->data, index, thread);
#ifdef __x86_64__
    _mm_setcsr(control);
#endif
    g_mutex_lock(&loop->lock);
    loop->finished += done;
    if (loop->finished == loop->count)
        g_cond_signal(&loop->all_finished);
    g_mutex_unlock(&loop->lock);
}

static void help(void *data, G_GNUC_UNUSED void *pool_data)
{
    Loop *loop = data;
    run_share(loop, g_atomic_int_add(&loop->next_thread, 1));
    g_atomic_rc_box_release_full(loop, loop_clear);
}

static void *new_pool(G_GNUC_UNUSED void *data)
{
    g_thread_pool_set_max_unused_threads(-1);
    return g_thread_pool_new(help, NULL, -1, FALSE, NULL);
}

void mrf_parallel_for(const MrfContext *context, int count, MrfParallelFunc func, void *data)
{
    static GOnce pool = G_ONCE_INIT;
    if (count <= 0)
        return;
    Loop *loop = g_atomic_rc_box_new(Loop);
    *loop = (Loop){.func = func, .data = data, .count = count, .next_thread = 1};
    g_mutex_init(&loop->lock);
    g_cond_init(&loop->all_finished);
    for (int i = 1; i < MIN(context->threads, count); i++)
        g_thread_pool_push(g_once(&pool, new_pool, NULL), g_atomic_rc_box_acquire(loop), NULL);

    run_share(loop, 0);
    g_mutex_lock(&loop->lock);
    while (loop->finished < count)
        g_cond_wait(&loop->all_finished, &loop->lock);
    g_mutex_unlock(&loop->lock);
    g_atomic_rc_box_release_full(loop, loop_clear);
}

typedef struct {
    MrfRowsFunc func;
    void *data;
    int height;
} Rows;

static void run_band(void *data, int index, int thread)
{
    const Rows *rows = data;
    const int top = index * BAND_HEIGHT;
    rows->func(rows->data, top, MIN(top + BAND_HEIGHT, rows->height), thread);
}

void mrf_parallel_rows(const MrfContext *context, int height, MrfRowsFunc func, void *data)
{
    Rows rows = {func, data, height};
    mrf_parallel_for(context, (height + BAND_HEIGHT - 1) / BAND_HEIGHT, run_band, &rows);
}
