/* Run-time choice among the builds of a file of kernels.
 *
 * A header declares a struct of function pointers, and MRF_DECLARE_KERNELS(Type, name), which makes
 * `const Type *name(MrfLevel)`. The kernels' file, listed in `kernel_sources`, is written with
 * base/vector.h and ends with `const Type MRF_KERNELS(name) = {...};`. */
#pragma once

#include "mrf/context.h"

#define MRF_KERNELS(name) G_PASTE(name##_, MRF_KERNEL_LEVEL)

#ifdef __x86_64__
#define MRF_DECLARE_KERNELS(Type, name)                                                \
    extern const Type name##_baseline, name##_avx2, name##_avx512;                     \
    static inline const Type *name(MrfLevel level)                                     \
    {                                                                                  \
        const Type *const builds[] = {&name##_baseline, &name##_avx2, &name##_avx512}; \
        return builds[level];                                                          \
    }
#else
#define MRF_DECLARE_KERNELS(Type, name)                          \
    extern const Type name##_baseline;                           \
    static inline const Type *name(G_GNUC_UNUSED MrfLevel level) \
    {                                                            \
        return &name##_baseline;                                 \
    }
#endif
