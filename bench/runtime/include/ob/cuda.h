/* What only NVIDIA's driver can tell or do. */
#ifndef OB_CUDA_H
#define OB_CUDA_H

#include "device.h"

/* Describes the card that the last region ran on, and makes waiting for it quick. */
void ob_cuda_open(struct ob_device *device);

/* Waits for work that a vendor library queued. */
void ob_cuda_wait(void);

#endif
