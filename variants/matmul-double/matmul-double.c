/* matmul in double precision. */
#define REAL double
#include "../matmul/matmul.c"
