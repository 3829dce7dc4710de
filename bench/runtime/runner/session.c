#include "session.h"
#include "common/load.h"

#include <ob/device.h>
#include <ob/sample.h>
#include <ob/trace.h>

static const double mapping_budget_s = 0.02;

static double map_once(void *context) {
    const struct ob_arrays *arrays = context;
    struct ob_trace trace = {0};
    ob_trace_into(&trace, NULL);
    double start = ob_now();
    for (int i = 0; i < arrays->shape.count; i++)
        ob_map_enter(arrays, i);
    for (int i = 0; i < arrays->shape.count; i++) {
        ob_map_fetch(arrays, i);
        ob_map_leave(arrays, i);
    }
    double seconds = ob_now() - start;
    ob_trace_into(NULL, NULL);
    if (ob_trace_works()) {
        ob_fact("to_device", "%zu", trace.to_device);
        ob_fact("from_device", "%zu", trace.from_device);
    }
    return seconds;
}

void ob_session_open(struct ob_session *session, const char *model, size_t n, const char *expected,
                     bool time_mapping) {
    *session = (struct ob_session){.model = ob_load_kernel(model)};
    struct ob_arrays *arrays = &session->arrays;
    arrays->model = &session->model;
    session->model.shape(n, &arrays->shape);
    session->model_arrays = arrays->shape.count;
    session->expected = ob_expected_open(expected, &arrays->shape, false);
    for (int i = 0; i < arrays->shape.count; i++) {
        const struct ob_array *array = &arrays->shape.array[i];
        ob_array_create(arrays, i);
        if (ob_is_input(array) || (time_mapping && ob_is_output(array)))
            ob_array_fill(arrays, i);
    }
    ob_device_use_host(false);
    if (time_mapping) {
        struct ob_samples samples = {0};
        ob_sample(&samples, map_once, arrays, mapping_budget_s);
        ob_fact("mapping_s", "%.9g", ob_median(&samples));
    }
}

void ob_session_close(struct ob_session *session) {
    if (!session->arrays.model)
        return;
    for (int on_host = 0; on_host < 2; on_host++) {
        ob_device_use_host(on_host);
        for (int i = 0; session->sides[on_host].arrays && i < session->model_arrays; i++)
            ob_resident_remove(&session->sides[on_host], i);
    }
    for (int i = 0; i < session->model_arrays; i++)
        ob_array_destroy(&session->arrays, i);
    ob_expected_close(&session->expected);
    session->arrays.model = NULL;
}

void ob_session_admit(struct ob_session *session, const struct ob_kernel *variant) {
    struct ob_arrays *arrays = &session->arrays;
    bool launched = session->resident;
    ob_device_use_host(variant->on_host);
    session->resident = &session->sides[variant->on_host];
    if (!session->resident->arrays) {
        session->resident->arrays = arrays;
        for (int i = 0; i < session->model_arrays; i++) {
            if (launched && arrays->shape.array[i].role == OB_INOUT)
                ob_array_fill(arrays, i);
            ob_resident_add(session->resident, i);
        }
    }
    struct ob_shape own;
    variant->shape(arrays->shape.n, &own);
    double start = ob_now();
    for (; arrays->shape.count < own.count; arrays->shape.count++) {
        arrays->shape.array[arrays->shape.count] = own.array[arrays->shape.count];
        ob_array_create(arrays, arrays->shape.count);
        ob_resident_add(session->resident, arrays->shape.count);
    }
    ob_fact("scratch_s", "%.9g", own.count > session->model_arrays ? ob_now() - start : 0);
    ob_fact("flops", "%.17g", own.flops);
}

void ob_session_dismiss(struct ob_session *session) {
    while (session->arrays.shape.count > session->model_arrays) {
        int which = --session->arrays.shape.count;
        ob_resident_remove(session->resident, which);
        ob_array_destroy(&session->arrays, which);
    }
}

static double needed_bytes(const struct ob_arrays *arrays, const struct ob_kernel *variant) {
    if (variant->bytes)
        return variant->bytes(arrays->shape.n, arrays->data);
    double bytes = 0;
    for (const struct ob_array *array = arrays->shape.array;
         array < arrays->shape.array + arrays->shape.count; array++)
        bytes += (double)ob_array_bytes(array) * (ob_is_input(array) + ob_is_output(array));
    return bytes;
}

const struct ob_outcome *ob_session_check(struct ob_session *session,
                                          const struct ob_kernel *variant,
                                          struct ob_verdict *verdict) {
    struct ob_passed *passed = session->expected.passed;
    uint64_t digest = ob_resident_digest(session->resident);
    for (unsigned i = 0; i < passed->count && i < OB_REMEMBERED; i++)
        if (passed->outcome[i].digest == digest)
            return &passed->outcome[i];

    for (int i = 0; i < session->model_arrays; i++)
        ob_map_fetch(&session->arrays, i);
    *verdict = ob_check_outputs(&session->arrays, &session->expected);
    if (verdict->wrong)
        return NULL;
    struct ob_outcome *outcome = &passed->outcome[passed->count % OB_REMEMBERED];
    *outcome = (struct ob_outcome){digest, verdict->error, needed_bytes(&session->arrays, variant)};
    passed->count++;
    return outcome;
}
