/* What Linux's amdkfd driver tells of an AMD GPU. */
#ifndef OB_AMD_H
#define OB_AMD_H

#include <ob/device.h>

#define OB_AMD_NODES "/sys/class/kfd/kfd/topology/nodes"

/* Sets the identity, units and capacity of OpenMP's device `number`, if the folder has it. */
void ob_amd_describe(struct ob_device *device, const char *nodes, int number);

#endif
