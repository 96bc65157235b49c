// Creates and frees a workspace, and chooses the contact kernel that suits the processor.
#include "workspace.h"

int nd_widest_lanes(void) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) {
        return 16;
    }
    return __builtin_cpu_supports("avx2") ? 8 : 4;
#else
    return 4;
#endif
}

static const nd_contact_kernel *kernel_for(int lanes) {
#if defined(__x86_64__)
    return lanes == 16  ? &nd_contact_kernel_16
           : lanes == 8 ? &nd_contact_kernel_8
                        : &nd_contact_kernel_4;
#else
    (void)lanes;
    return &nd_contact_kernel_4;
#endif
}

bool nd_workspace_init(nd_workspace *workspace, int threads, int lanes) {
    workspace->threads = (uint32_t)threads;
    workspace->lanes = (uint32_t)lanes;
    workspace->kernel = kernel_for(lanes);
    workspace->pool = nd_pool_create(threads);
    return workspace->pool != NULL;
}

void nd_workspace_free(nd_workspace *workspace) {
    nd_pool_destroy(workspace->pool);
    nd_results_free(&workspace->results);
    nd_free(&workspace->list);
    nd_free(&workspace->awake);
    nd_free(&workspace->manifolds);
    nd_free(&workspace->body_levels);
    nd_free(&workspace->queue);
    nd_free(&workspace->first_touching);
    nd_free(&workspace->touching);
    nd_free(&workspace->velocities);
    nd_free(&workspace->displacements);
    nd_free(&workspace->masses);
    nd_free(&workspace->integration);
    nd_free(&workspace->gyro_states);
    nd_free(&workspace->body_flags);
    nd_free(&workspace->islands);
    nd_free(&workspace->batches);
    nd_free(&workspace->constraints);
    nd_free_joint_schedule(&workspace->joints);
    nd_free(&workspace->joint_bodies);
    nd_free(&workspace->joint_memory);
    nd_free_rolling(&workspace->rolling);
    nd_free_impacts(&workspace->impacts);
    nd_free(&workspace->total_impulses);
}

void nd_workspace_trim(nd_workspace *workspace) {
    nd_workspace empty = {.pool = nd_pool_create((int)workspace->threads),
                          .threads = workspace->threads,
                          .lanes = workspace->lanes,
                          .kernel = workspace->kernel,
                          .events_enabled = workspace->events_enabled};
    if (empty.pool) {
        nd_workspace_free(workspace);
        *workspace = empty;
    }
}
