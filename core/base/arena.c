#include "base/arena.h"

#include <stdint.h>

#include "base/memory.h"

/* Each request has a block of its own, so that the sanitizers see overruns. */
typedef struct {
    void *memory;
    size_t bytes;
} Block;

struct MrfArena {
    GArray *blocks;
    unsigned used;
};

MrfArena *mrf_arena_new(void)
{
    MrfArena *arena = g_new0(MrfArena, 1);
    arena->blocks = g_array_new(FALSE, TRUE, sizeof(Block));
    return arena;
}

void mrf_arena_free(MrfArena *arena)
{
    for (unsigned i = 0; i < arena->blocks->len; i++)
        g_free(g_array_index(arena->blocks, Block, i).memory);
    g_array_unref(arena->blocks);
    g_free(arena);
}

unsigned mrf_arena_mark(const MrfArena *arena)
{
    return arena->used;
}

void mrf_arena_reset(MrfArena *arena, unsigned mark)
{
    arena->used = mark;
}

void *mrf_arena_alloc(MrfArena *arena, size_t count, size_t size, GError **error)
{
    size_t bytes = 0;
    if (!g_size_checked_mul(&bytes, count, size) ||
        !g_size_checked_add(&bytes, bytes, MRF_ALIGNMENT))
        bytes = SIZE_MAX;
    if (arena->used == arena->blocks->len)
        g_array_set_size(arena->blocks, arena->used + 1);
    Block *block = &g_array_index(arena->blocks, Block, arena->used);
    if (block->bytes < bytes) {
        g_free(block->memory);
        block->memory = mrf_alloc_unset(bytes, 1, error);
        block->bytes = block->memory ? bytes : 0;
        if (!block->memory)
            return NULL;
    }
    arena->used++;
    return mrf_align(block->memory);
}

bool mrf_arena_image(MrfArena *arena, MrfImage *image, int width, int height, int planes,
                     GError **error)
{
    const size_t floats = mrf_image_layout(image, width, height, planes);
    float *memory = mrf_arena_new_array(arena, float, floats, error);
    if (!memory)
        return false;
    image->data = memory + MRF_MAX_LANES;
    return true;
}
