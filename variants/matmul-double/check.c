#include "../matmul/check.c"
