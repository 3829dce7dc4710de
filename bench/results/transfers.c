#include "results/transfers.h"
#include "results/csv.h"

static const char *const kind_names[] = {
    "sent-again",        "sent-back", "fetched-unchanged", "allocated-again", "unused-transfer",
    "unused-allocation", NULL};
static const char *const origin_names[] = {"",       "map",    "map-from", "exit-data",
                                           "always", "update", "memcpy",   NULL};
static const Field waste_fields[] = {FIELD(Waste, region),
                                     FIELD(Waste, variable),
                                     CHOICE_FIELD(Waste, kind, kind_names),
                                     COUNT_FIELD(Waste, count),
                                     COUNT_FIELD(Waste, bytes),
                                     FIELD(Waste, cost_s),
                                     COUNT_FIELD(Waste, confirmed),
                                     CHOICE_FIELD(Waste, origin, origin_names),
                                     COUNT_FIELD(Waste, fetches),
                                     COUNT_FIELD(Waste, copied_back),
                                     COUNT_FIELD(Waste, total_count),
                                     {0}};
enum { REQUIRED_COLUMNS = 7 };

void transfers_write(const char *folder, const GPtrArray *wastes) {
    csv_write_structs(text("%s/transfers.csv", folder), waste_fields, wastes);
}

GPtrArray *transfers_read(const char *folder) {
    return csv_read_structs(text("%s/transfers.csv", folder), waste_fields, REQUIRED_COLUMNS,
                            sizeof(Waste));
}
