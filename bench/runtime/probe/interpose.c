/* The entry points of the probe, a library that is linked into a user's program ahead of
 * libomptarget: the interposed runtime functions and the OMPT callbacks. */
#include "mapping.h"
#include "offload.h"
#include "pointers.h"
#include "profile.h"
#include "replay.h"
#include "state.h"
#include <ob/device.h>
#include <ob/sample.h>

#include <omp-tools.h>
#include <omp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>

/* The construct that a thread is in. */
struct call {
    struct ob_site *site;
    const struct ob_maps *maps;
    int count;
    int device;                /* of a profiled launch */
    double began, elsewhere_s; /* in transfers, and in the probe */
};

static _Thread_local struct call *current;
static _Thread_local bool is_copying_between_devices;

/* Declares `function`, which is exported as libomptarget's `name`, and `function`_next, which
 * returns libomptarget's definition. */
#define INTERPOSE(type, function, name, ...) \
    type function(__VA_ARGS__) __asm__(#name); \
    static __typeof__(function) *function##_next(void) { \
        return OB_NEXT_DEFINITION(type, name, __VA_ARGS__); \
    } \
    type function(__VA_ARGS__)

/* A launcher such as mpirun takes its children out of the group that offbench kills. */
__attribute__((constructor)) static void end_with_parent(void) {
    if (getenv("OFFBENCH_LEDGERS"))
        prctl(PR_SET_PDEATHSIG, SIGKILL);
}

__attribute__((destructor)) static void tidy(void) {
    ob_device_tidy();
}

static void enter(struct call *call, const struct ob_place *place) {
    ob_lock_device(false);
    call->site = ob_ledger_site(place ? place->text : "");
    call->began = ob_now();
    current = call;
}

/* Returns the time that was not spent in transfers. */
static double leave(const struct call *call) {
    current = NULL;
    ob_unlock_device();
    return ob_now() - call->began - call->elsewhere_s;
}

static void accumulate(double *total, double more) {
#pragma omp atomic
    *total += more;
}

int ob_on_kernel(OB_KERNEL_PARAMETERS) __asm__("__tgt_target_kernel");
int ob_on_kernel(OB_KERNEL_PARAMETERS) {
    struct ob_start start = {place, device, teams, threads, code, *arguments};
    struct call call = {.maps = &start.arguments.maps, .count = (int)arguments->count};
    /* A replay maps the variables too, and may attach pointers. */
    current = ob_is_device_exclusive() ? &call : NULL;
    bool is_replayed = ob_intercept_launch(&start);
    current = NULL;
    if (is_replayed)
        return 0;
    if (ob_is_device_exclusive() || !ob_probe_open())
        return !ob_launch_kernel(&start, NULL, NULL);
    call.device = ob_get_launch_device(&start);
    enter(&call, place);
    long number;
    struct ob_group *group = ob_ledger_call(call.site, &start, &number);
    bool offloaded = ob_launch_kernel(&start, number == group->first_call ? &group->shape : NULL,
                                      &call.elsewhere_s);
    double seconds = leave(&call);
    ob_ledger_time(call.site, group, number, offloaded ? seconds : 0);
    __atomic_add_fetch(&call.site->host_calls, !offloaded, __ATOMIC_RELAXED);
    return !offloaded;
}

/* A program may begin with this, and not with a construct. */
INTERPOSE(void *, ob_on_alloc, omp_target_alloc, size_t bytes, int device) {
    if (!ob_is_device_exclusive())
        ob_probe_open();
    return ob_on_alloc_next()(bytes, device);
}

/* Where devices cannot exchange data directly, libomptarget stages the copy in a host buffer. Its
 * two transfers are not the program's. */
INTERPOSE(int, ob_on_memcpy, omp_target_memcpy, void *destination, const void *source, size_t bytes,
          size_t destination_offset, size_t source_offset, int destination_device,
          int source_device) {
    bool was_copying = is_copying_between_devices;
    is_copying_between_devices =
        ob_is_offload_device(source_device) && ob_is_offload_device(destination_device);
    int status = ob_on_memcpy_next()(destination, source, bytes, destination_offset, source_offset,
                                     destination_device, source_device);
    is_copying_between_devices = was_copying;
    return status;
}

static bool exposes_device_address(const int64_t *kinds, int count) {
    for (int i = 0; i < count; i++)
        if (kinds[i] & OB_MAP_RETURN_ADDRESS)
            return true;
    return false;
}

static void run_data_construct(void (*next)(OB_MAP_PARAMETERS), int entry_point,
                               OB_MAP_PARAMETERS) {
    if (ob_is_device_exclusive() || !ob_probe_open()) {
        int64_t masked_kinds[count + 1];
        ob_clear_map_bits(masked_kinds, kinds, count,
                          ob_get_suppressed_map_bits(entry_point == OB_DATA_UPDATE));
        next(place, device, count, bases, starts, bytes, masked_kinds, names, mappers);
        return;
    }
    struct call call = {.maps = &(struct ob_maps){bases, starts, bytes, kinds, names, mappers},
                        .count = count};
    enter(&call, place);
    __atomic_or_fetch(&call.site->data_entry_points, entry_point, __ATOMIC_RELAXED);
    /* A library's kernels are invisible, so a block with `use_device_ptr` counts as one kernel. */
    if (exposes_device_address(kinds, count))
        ob_profile_kernel(ob_resolve_device(device), entry_point == OB_DATA_END);
    next(place, device, count, bases, starts, bytes, kinds, names, mappers);
    accumulate(&call.site->moving_s, leave(&call));
    __atomic_add_fetch(&call.site->calls, 1, __ATOMIC_RELAXED);
}

/* The forms for nowait have four more parameters, which libomptarget does not read. */
#define INTERPOSE_DATA(function, name, entry_point) \
    INTERPOSE(void, function, name, OB_MAP_PARAMETERS) { \
        run_data_construct(function##_next(), entry_point, place, device, count, bases, starts, \
                           bytes, kinds, names, mappers); \
    }

INTERPOSE_DATA(ob_on_begin, __tgt_target_data_begin_mapper, OB_DATA_BEGIN)
INTERPOSE_DATA(ob_on_end, __tgt_target_data_end_mapper, OB_DATA_END)
INTERPOSE_DATA(ob_on_update, __tgt_target_data_update_mapper, OB_DATA_UPDATE)
INTERPOSE_DATA(ob_on_begin_nowait, __tgt_target_data_begin_nowait_mapper, OB_DATA_BEGIN)
INTERPOSE_DATA(ob_on_end_nowait, __tgt_target_data_end_nowait_mapper, OB_DATA_END)
INTERPOSE_DATA(ob_on_update_nowait, __tgt_target_data_update_nowait_mapper, OB_DATA_UPDATE)

/* Clang's __tgt_offload_entry: a region, or a variable that is declared for the target. */
struct entry {
#if __clang_major__ >= 20
    uint64_t reserved;
    uint16_t version, kind;
    uint32_t flags;
    void *address;
    const char *name;
    uint64_t bytes, data;
    void *auxiliary_address;
#else
    void *address;
    const char *name;
    size_t bytes;
    int32_t flags, data;
#endif
};

/* An entry with the first flag holds the program's `requires` clauses in `data`. */
enum { ENTRY_REQUIRES = 0x10, REQUIRES_UNIFIED_SHARED_MEMORY = 0x8 };

struct binary {
    int images;
    void *image;
    const struct entry *first, *end;
};

INTERPOSE(void, ob_on_binary, __tgt_register_lib, const struct binary *binary) {
    for (const struct entry *entry = binary->first; entry < binary->end; entry++)
        if (entry->flags & ENTRY_REQUIRES && entry->data & REQUIRES_UNIFIED_SHARED_MEMORY)
            ob_record_unified_memory();
        else if (entry->bytes)
            ob_state_add_global(entry->address, entry->bytes);
    double began = ob_now();
    ob_on_binary_next()(binary);
    /* libomptarget initializes the devices when the first image is registered. */
    ob_add_startup_time(ob_now() - began);
}

/* Returns the smallest map item of `call` that contains the host address `address`. */
static struct ob_map_item find_map_item(const struct call *call, const char *address) {
    const struct ob_maps *maps = call->maps;
    int best = -1;
    for (int i = 0; i < call->count; i++)
        if ((size_t)(address - (char *)maps->starts[i]) < (size_t)maps->bytes[i] &&
            !(maps->kinds[i] & OB_MAP_LITERAL) && (best < 0 || maps->bytes[i] <= maps->bytes[best]))
            best = i;
    return best < 0
               ? (struct ob_map_item){0}
               : (struct ob_map_item){maps->names ? maps->names[best] : NULL, maps->kinds[best]};
}

/* libomptarget reports a direct copy between devices as a transfer from the source device. */
static struct ob_operation classify_operation(ompt_target_data_op_t kind, const void *source,
                                              const void *destination, int destination_device,
                                              size_t bytes) {
    if (kind == ompt_target_data_alloc)
        return (struct ob_operation){OB_ALLOCATE, source, destination, destination_device,
                                     .bytes = bytes};
    if (kind == ompt_target_data_delete)
        return (struct ob_operation){.move = OB_RELEASE, .device_address = source};
    bool is_send = kind == ompt_target_data_transfer_to_device;
    bool writes_device = is_send || ob_is_offload_device(destination_device);
    if (is_copying_between_devices || (!is_send && writes_device))
        return (struct ob_operation){.move = OB_COPY_ON_DEVICE,
                                     .device_address = writes_device ? destination : NULL,
                                     .bytes = bytes,
                                     .source_address = is_send ? NULL : source};
    return is_send ? (struct ob_operation){OB_SEND, source, destination, destination_device,
                                           .bytes = bytes}
                   : (struct ob_operation){OB_FETCH, destination, source, .bytes = bytes};
}

/* The runtime sends the value of an attached pointer from a temporary, which is in no map item. The
 * same holds for packed firstprivate variables, but their buffer has just been allocated. */
static void record_if_attachment(const struct ob_operation *operation) {
    static _Thread_local const void *allocated_for;
    if (operation->move == OB_SEND && operation->bytes == sizeof(void *) && current &&
        operation->host_address != allocated_for &&
        !find_map_item(current, operation->host_address).kind)
        ob_record_attached_pointer(*(void *const *)operation->host_address);
    allocated_for = operation->move == OB_ALLOCATE ? operation->host_address : NULL;
}

static void on_data(ompt_scope_endpoint_t endpoint, ompt_data_t *task, ompt_data_t *region,
                    ompt_id_t *id, ompt_target_data_op_t kind, void *source, int source_device,
                    void *destination, int destination_device, size_t bytes, const void *code) {
    (void)task, (void)region, (void)id, (void)source_device, (void)code;
    static _Thread_local double start_time, inspection_s;
    static _Thread_local bool is_inspecting;
    if (is_inspecting || kind > ompt_target_data_delete)
        return;
    struct ob_operation operation =
        classify_operation(kind, source, destination, destination_device, bytes);
    bool is_profiled = ob_probe_is_open() && !ob_is_device_exclusive();
    if (endpoint == ompt_scope_begin) {
        is_inspecting = is_profiled && (operation.move == OB_SEND || operation.move == OB_RELEASE);
        inspection_s = is_inspecting ? ob_profile_discarded_copy(operation.device_address) : 0;
        is_inspecting = false;
        start_time = ob_now();
        return;
    }
    if (operation.move == OB_ALLOCATE)
        ob_state_add(destination, bytes, destination_device);
    else if (operation.move == OB_RELEASE)
        ob_state_remove(source);
    else if (is_profiled)
        ob_synchronize_device();
    record_if_attachment(&operation);
    if (!is_profiled)
        return;
    operation.seconds = ob_now() - start_time;
    struct call *call = current ? current : &(struct call){.site = ob_ledger_site("")};
    call->elsewhere_s +=
        operation.seconds + inspection_s +
        ob_profile_operation(call->site, find_map_item(call, operation.host_address), &operation);
}

/* Without a wait, a kernel's time would be charged to the transfer after it. */
static void on_submit(ompt_scope_endpoint_t endpoint, ompt_data_t *region, ompt_id_t *operation,
                      unsigned teams) {
    (void)region, (void)operation, (void)teams;
    if (ob_is_device_exclusive())
        return;
    if (endpoint == ompt_scope_end)
        ob_synchronize_device();
    if (current)
        ob_profile_kernel(current->device, endpoint == ompt_scope_end);
}

/* The CPU device's teams and threads are libomp's. */
static void on_task(ompt_scope_endpoint_t endpoint, ompt_data_t *parallel, ompt_data_t *task,
                    unsigned size, unsigned index, int flags) {
    (void)parallel, (void)task, (void)index;
    if (endpoint == ompt_scope_begin)
        ob_record_parallel_size(flags & ompt_task_initial, (int)size);
}

static int attach(ompt_function_lookup_t lookup, int initial_device, ompt_data_t *tool) {
    (void)initial_device, (void)tool;
    ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
    set(ompt_callback_target_data_op_emi, (ompt_callback_t)on_data);
    set(ompt_callback_target_submit_emi, (ompt_callback_t)on_submit);
    set(ompt_callback_implicit_task, (ompt_callback_t)on_task);
    return 1;
}

static void detach(ompt_data_t *tool) {
    (void)tool;
}

ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime);
ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime) {
    (void)version, (void)runtime;
    static ompt_start_tool_result_t tool = {attach, detach, {0}};
    return &tool;
}
