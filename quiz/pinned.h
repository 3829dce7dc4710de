/* Host memory that the operating system cannot move. LLVM's runtime exports this, but omp.h does
 * not declare it. */
#include <stddef.h>

void *llvm_omp_target_alloc_host(size_t bytes, int device);
