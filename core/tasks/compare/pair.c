#include "tasks/compare/pair.h"

enum { TILE_SIZE = 256 };

typedef struct {
    const MrfPairWork *work;
    const MrfSource *first, *second, *coverage;
} Run;

static MrfPair split(const Run *run, const MrfImage *stack)
{
    const int first = mrf_source_planes(run->first);
    const int second = mrf_source_planes(run->second);
    return (MrfPair){mrf_image_planes(stack, 0, first), mrf_image_planes(stack, first, second),
                     mrf_image_planes(stack, first + second, 1), run->first->colours};
}

static bool read_stack(void *data, MrfRect rect, const MrfImage *stack, GError **error)
{
    const Run *run = data;
    const MrfPair pair = split(run, stack);
    if (!run->coverage)
        mrf_image_fill(&pair.coverage, 1);
    return run->first->read(run->first->data, rect, &pair.first, error) &&
           run->second->read(run->second->data, rect, &pair.second, error) &&
           (!run->coverage ||
            run->coverage->read(run->coverage->data, rect, &pair.coverage, error));
}

static bool process(void *data, const MrfTile *tile, GError **error)
{
    const Run *run = data;
    const MrfPair pair = split(run, &tile->input);
    return run->work->process(&pair, tile, error);
}

bool mrf_pair_run(const MrfPairWork *work, const MrfCompareInput *input, const MrfSource *second,
                  const MrfSink *sink, const MrfContext *context, GError **error)
{
    Run run = {work, input->picture, second, input->coverage};
    const MrfSource stack = {
        .width = second->width,
        .height = second->height,
        .colours = mrf_source_planes(input->picture) + mrf_source_planes(second) + 1,
        .read = read_stack,
        .data = &run,
    };
    const MrfTiling tiling = {
        TILE_SIZE, work->halo, .align = 1, .output_planes = work->output_planes, process, &run};
    return mrf_tiles_run(&tiling, &stack, input->box, sink, context, error);
}
