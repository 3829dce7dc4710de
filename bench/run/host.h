#ifndef HOST_H
#define HOST_H

/* Bytes of host memory that this process can still have. */
double host_memory(void);

#endif
