#include "run/region_work.h"
#include "analysis/roofline.h"
#include "source/dataflow/iteration_counts.h"
#include "source/dataflow/work.h"

GArray *list_group_values(const struct ob_group *group) {
    GArray *values = g_array_new(false, false, sizeof(NamedValue));
    for (const struct ob_scalar *scalar = group->scalars; scalar < group->scalars + OB_MAX_SCALARS;
         scalar++)
        if (*scalar->name && !scalar->varies)
            g_array_append_vals(values,
                                &(NamedValue){text("%s", scalar->name), (double)scalar->value}, 1);
    return values;
}

static Work count_mean_work(const Construct *construct) {
    const struct ob_site *site = &construct->site->total;
    Work mean = {0};
    double call_count = 0;
    for (const struct ob_group *group = site->group; group < site->group + site->groups; group++) {
        g_autoptr(GArray) values = list_group_values(group);
        Work work = count_work(construct->target, values);
        call_count += (double)group->calls;
        mean.operation_count += work.operation_count * (double)group->calls;
        mean.byte_count += work.byte_count * (double)group->calls;
        mean.has_double_operations |= work.has_double_operations;
    }
    mean.operation_count /= call_count, mean.byte_count /= call_count;
    return mean;
}

void rate_constructs(Testbed *testbed, const GPtrArray *constructs) {
    EACH (const Construct, construct, constructs) {
        Row *row = construct->row;
        Work work = construct->target && row_ok(row) && !construct->site->total.host_calls
                        ? count_mean_work(construct)
                        : (Work){NAN, NAN};
        row->flops = work.operation_count, row->bytes = work.byte_count;
        if (isnan(work.byte_count))
            continue;
        if (isnan(testbed->setup.limit_gbps))
            testbed_measure_limits(testbed, false);
        row->arithmetic = work.has_double_operations ? ARITHMETIC_FP64 : ARITHMETIC_FP32;
        roofline_set_limits(row, &testbed->setup);
    }
}
