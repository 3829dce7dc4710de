#include <ob/trace.h>

#include <omp.h>

static struct ob_trace *current;
static const void *watched;
static int device;
static bool called_back;

bool ob_trace_works(void) {
    return called_back;
}

void ob_trace_into(struct ob_trace *trace, const void *only) {
    device = omp_get_default_device();
    watched = only;
    current = trace;
}

#ifdef __clang__ /* GCC's libgomp has no OMPT */
#include <omp-tools.h>

static int open_regions;

static void on_data(ompt_id_t region, ompt_id_t operation, ompt_target_data_op_t kind, void *source,
                    int source_device, void *destination, int destination_device, size_t bytes,
                    const void *code) {
    (void)region, (void)operation, (void)source_device, (void)destination_device, (void)code;
    if (!current || (watched && source != watched && destination != watched))
        return;
    if (kind == ompt_target_data_transfer_to_device)
        __atomic_add_fetch(&current->to_device, bytes, __ATOMIC_RELAXED);
    else if (kind == ompt_target_data_transfer_from_device)
        __atomic_add_fetch(&current->from_device, bytes, __ATOMIC_RELAXED);
    else if (kind == ompt_target_data_alloc)
        __atomic_add_fetch(&current->allocations, 1, __ATOMIC_RELAXED);
}

static void on_target(ompt_target_t kind, ompt_scope_endpoint_t endpoint, int on_device,
                      ompt_data_t *task, ompt_id_t region, const void *code) {
    (void)task, (void)region, (void)code;
    called_back = true;
    if (kind != ompt_target && kind != ompt_target_nowait)
        return;
    __atomic_add_fetch(&open_regions, endpoint == ompt_scope_begin ? 1 : -1, __ATOMIC_RELAXED);
    if (current && endpoint == ompt_scope_begin && on_device == device)
        __atomic_add_fetch(&current->regions, 1, __ATOMIC_RELAXED);
}

static void on_parallel(ompt_data_t *task, const ompt_frame_t *frame, ompt_data_t *parallel,
                        unsigned requested, int flags, const void *code) {
    (void)task, (void)frame, (void)parallel, (void)requested, (void)code;
    if (current && flags & ompt_parallel_league &&
        !__atomic_load_n(&open_regions, __ATOMIC_RELAXED))
        __atomic_add_fetch(&current->host_leagues, 1, __ATOMIC_RELAXED);
}

static int attach(ompt_function_lookup_t lookup, int initial_device, ompt_data_t *tool) {
    (void)initial_device, (void)tool;
    ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
    set(ompt_callback_target_data_op, (ompt_callback_t)on_data);
    set(ompt_callback_target, (ompt_callback_t)on_target);
    set(ompt_callback_parallel_begin, (ompt_callback_t)on_parallel);
    return 1;
}

static void detach(ompt_data_t *tool) {
    (void)tool;
}

/* The runtime looks this name up when it starts. */
ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime);
ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime) {
    (void)version, (void)runtime;
    static ompt_start_tool_result_t tool = {attach, detach, {0}};
    return &tool;
}
#endif
