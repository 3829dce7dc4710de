/* Initializes the device, serializes access to it, and calls libomptarget. */
#ifndef OB_OFFLOAD_H
#define OB_OFFLOAD_H

#include "ledger.h"
#include "libomptarget.h"

/* Initializes the device and the profile once. Returns false if offbench did not start this
 * process. */
bool ob_probe_open(void);

/* Returns true if ob_probe_open has completed. */
bool ob_probe_is_open(void);

/* Adds `seconds` to the reported device initialization time. */
void ob_add_startup_time(double seconds);

/* Every profiled construct holds the device lock shared. A replay holds it exclusively. */
void ob_lock_device(bool exclusive);
void ob_unlock_device(void);

/* Returns true while the calling thread's constructs are excluded from the profile: during device
 * initialization and replay. */
bool ob_is_device_exclusive(void);

/* Returns true if `number` is that of an offload device, and not of the host. */
bool ob_is_offload_device(int number);

/* Blocks until the operations that libomptarget has queued on an NVIDIA device are complete. Call
 * it only after a transfer or a launch: those make a CUDA context current on the calling thread,
 * but an allocation from libomptarget's memory pool does not. */
void ob_synchronize_device(void);

/* Passes a launch to libomptarget, and returns true if it ran on the device. If `shape` is not
 * null, stores the launch configuration there, and adds to `blocked_s` the time spent waiting for
 * another thread's observed launch. */
bool ob_launch_kernel(const struct ob_start *start, struct ob_launch_shape *shape,
                      double *blocked_s);

/* Records the size of a league or a team that libomp starts for the CPU device. */
void ob_record_parallel_size(bool is_league, int size);

#endif
