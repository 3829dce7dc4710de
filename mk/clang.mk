# Clang with libomptarget.

OPENMP := -fopenmp
LIBRARIES := -L$(RUNTIME_DIR) -Wl,-rpath,$(RUNTIME_DIR) -lm
# Keeps ld from reading the dependencies of libomptarget, for 0.4 s an executable: they include libLLVM.
SKIP_INDIRECT_LIBRARIES := -Wl,--allow-shlib-undefined

# Clang only warns about a pragma, or the rest of one, that it does not understand, and ignores it.
DIAGNOSTICS := -Werror=extra-tokens -Werror=source-uses-openmp -Werror=unknown-pragmas \
               -Werror=ignored-pragmas -fno-crash-diagnostics -Wno-pass-failed
# The serial loop ignores OpenMP's pragmas on purpose, and leaves the rest to the variants.
QUIET_PRAGMAS := -Wno-source-uses-openmp -Wno-unknown-pragmas -Wno-pass-failed -fno-crash-diagnostics \
                 -Wno-unused-command-line-argument
EVERY_BLOCK := -fsanitize-coverage=bb,no-prune,trace-pc

ifeq ($(DEVICE),cpu)
OFFLOAD := -fopenmp -fopenmp-targets=$(TRIPLE) $(if $(NATIVE),-Xopenmp-target=$(TRIPLE) $(NATIVE))

else ifneq ($(filter gfx%,$(DEVICE)),)
OFFLOAD := -fopenmp --offload-arch=$(DEVICE) $(if $(ROCM_LIBS),--rocm-device-lib-path=$(ROCM_LIBS))

else
export PATH := $(CURDIR)/cuda/bin:$(PATH)
# sm_90a is sm_90 with the tensor cores' instructions allowed.
ARCH := $(if $(filter hopper,$(FEATURES)),sm_90a,$(DEVICE))
OFFLOAD := -fopenmp --offload-arch=$(ARCH) -foffload-lto --cuda-path=cuda
DIAGNOSTICS += -Wno-unknown-cuda-version
# ptxas then gives each region's registers and memory.
RESOURCES := -Xcuda-ptxas -v

# LLVM 19 has no device runtime named sm_90a, so the one for sm_90 is linked under that name.
RUNTIME_CODE := $(wildcard $(RUNTIME_DIR)/libomptarget-nvptx-sm_90.bc)
RUNTIME := $(if $(and $(filter sm_90a,$(ARCH)),$(RUNTIME_CODE)),lib/runtime.o)
lib/runtime.o:
	mkdir -p lib
	$(PACKAGER) -o $@.bin --image=file=$(RUNTIME_CODE),triple=nvptx64-nvidia-cuda,arch=sm_90a,kind=openmp
	$(CC) -c -x c /dev/null -Xclang -fembed-offload-object=$@.bin -o $@
endif
