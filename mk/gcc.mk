# GCC with libgomp and its nvptx compiler.

OPENMP := -fopenmp -foffload=disable
LIBRARIES := -lm
SKIP_INDIRECT_LIBRARIES :=
DIAGNOSTICS := -Werror=unknown-pragmas -Wno-attributes
QUIET_PRAGMAS := -Wno-unknown-pragmas -Wno-attributes
EVERY_BLOCK := -fsanitize-coverage=trace-pc

# GCC 12 writes PTX for sm_80 at most, and the driver compiles that for the card it finds.
ISA := $(if $(filter sm_5% sm_6%,$(DEVICE)),sm_53,$(if $(filter sm_7%,$(DEVICE)),sm_70,sm_80))
OFFLOAD := -fopenmp -foffload=nvptx-none -foffload-options=-lm -foffload-options=-latomic -foffload-options=-misa=$(ISA)
