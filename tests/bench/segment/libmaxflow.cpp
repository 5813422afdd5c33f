#include <glib.h>
#include <maxflow.h>

extern "C" {
#include "libmaxflow.h"
}

int64_t libmaxflow_solve(const MrfFlowGrid *grid, double *seconds)
{
    const int nodes = grid->stride * (grid->height + 2);
    const int links = MRF_FLOW_DIRECTIONS / 2;
    maxflow::Graph_SII graph(nodes, links * nodes);
    graph.add_node(nodes);
    for (int node = 0; node <= mrf_flow_node(grid, grid->width - 1, grid->height - 1); node++) {
        graph.add_tweights(node, MAX(grid->terminal[node], 0), MAX(-grid->terminal[node], 0));
        for (int k = 0; k < links; k++) {
            const int next = node + grid->steps[k];
            const short back = grid->arcs[next][mrf_flow_opposite(k)];
            if (grid->arcs[node][k] || back)
                graph.add_edge(node, next, grid->arcs[node][k], back);
        }
    }
    const gint64 start = g_get_monotonic_time();
    const int flow = graph.maxflow();
    *seconds = static_cast<double>(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    return flow;
}
