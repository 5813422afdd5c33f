/* Scratch memory that is handed out piece by piece and taken back at once. An arena that is reset
 * and used in the same way again gives the same memory, without asking the system. */
#pragma once

#include "mrf/image.h"

typedef struct MrfArena MrfArena;

MrfArena *mrf_arena_new(void);
void mrf_arena_free(MrfArena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MrfArena, mrf_arena_free)

/* Takes back everything handed out since `mark`; 0 is the start. */
unsigned mrf_arena_mark(const MrfArena *arena);
void mrf_arena_reset(MrfArena *arena, unsigned mark);

/* Aligned memory with unspecified contents, or NULL with MRF_ERROR_MEMORY. */
void *mrf_arena_alloc(MrfArena *arena, size_t count, size_t size, GError **error);
#define mrf_arena_new_array(arena, Type, count, error) \
    ((Type *)mrf_arena_alloc(arena, count, sizeof(Type), error))

/* An image laid out as by mrf_image_init(), with unspecified contents. */
bool mrf_arena_image(MrfArena *arena, MrfImage *image, int width, int height, int planes,
                     GError **error);
