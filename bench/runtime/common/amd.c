#include "amd.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NODES = 128 };

/* 0 if the node lacks it, or a control group hides the node. */
static unsigned long long property(const char *nodes, int node, const char *name) {
    char line[512];
    snprintf(line, sizeof line, "%s/%d/properties", nodes, node);
    FILE *file = fopen(line, "r");
    unsigned long long value = 0;
    while (file && fgets(line, sizeof line, file))
        if (!strncmp(line, name, strlen(name)) && line[strlen(name)] == ' ')
            value = strtoull(line + strlen(name), NULL, 10);
    if (file)
        fclose(file);
    return value;
}

/* ROCR_VISIBLE_DEVICES lists the cards that ROCm shows, each by its number or as GPU-ID. */
void ob_amd_describe(struct ob_device *device, const char *nodes, int number) {
    const char *visible = getenv("ROCR_VISIBLE_DEVICES");
    for (int i = 0; visible && i < number; i++)
        visible = strchr(visible, ',') ? strchr(visible, ',') + 1 : "-1";
    bool by_id = visible && !strncmp(visible, "GPU-", 4);
    number = visible && !by_id ? (int)strtol(visible, NULL, 10) : number;
    for (int node = 0; node < MOST_NODES; node++) {
        unsigned long long simds = property(nodes, node, "simd_count"),
                           each = property(nodes, node, "simd_per_cu");
        if (!simds || !each ||
            (by_id ? property(nodes, node, "unique_id") != strtoull(visible + 4, NULL, 16)
                   : number-- != 0))
            continue;
        snprintf(device->identity, sizeof device->identity, "PCI-%llx-%llx",
                 property(nodes, node, "domain"), property(nodes, node, "location_id"));
        device->units = (int)(simds / each);
        device->capacity = simds * property(nodes, node, "max_waves_per_simd") *
                           property(nodes, node, "wave_front_size");
    }
}
