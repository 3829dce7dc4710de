# Turns sources into what offbench runs. offbench runs this in a toolchain's build folder, where `src`
# links to offbench's sources. It writes a folder for each unit, and names as goals what is missing:
#
#   UNIT/model      serial.so, and the precision of its arithmetic
#   UNIT/rounding   dithered.so; and reordered.so and wide.so, if they compile
#   UNIT/race       the program that the thread sanitizer runs
#   UNIT/variant    timed.so, observed.so, and the label of their flags and directives
#   UNIT/experiment a program with its own main
#   UNIT/runtime    the programs runner and reference
#   UNIT/probe      probe.so, the programs reader and sandbox, sandbox.so, and the settings of
#                   scripts/compiler.sh
#   UNIT/syntax     the reader's description of a kernel
#
# unit.c defines the switches and includes the source; unit.mk holds what the unit adds to the build.
# Nothing here looks at dates: offbench knows by their content which units are out of date, from the
# files that each lists in `read`.

# Only a unit.mk sets these, never the environment.
FLAGS :=
USER_FLAGS :=
MODEL_FLAGS :=
CUDA_SOURCE :=
UNOBSERVED :=
BESIDE :=
RUNTIME :=
RESOURCES :=

include toolchain.mk
include src/mk/$(FAMILY).mk
include $(addsuffix unit.mk,$(dir $(MAKECMDGOALS)))

MAKEFLAGS += --no-builtin-rules --silent
.SECONDARY:
.SECONDEXPANSION:

LINK = timeout --foreground 120 $(CC)
COMPILE = $(LINK) $(SOURCE_FLAGS) $(STRICT)
SOURCE_FLAGS = -std=gnu17 $(BESIDE:%=-iquote %) -iquote . -Isrc/variants -Isrc/bench/runtime/include -D_GNU_SOURCE \
               -DOB_DEVICE='"$(DEVICE)"' $(if $(filter-out cpu,$(DEVICE)),-DOB_GPU)
STRICT := -Werror=implicit-function-declaration -Werror=incompatible-pointer-types \
          -Werror=int-conversion -Wno-dangling-else
SHARED := -fPIC -shared -Wl,-Bsymbolic -fno-semantic-interposition
HOST_FLAGS = -O3 $(NATIVE)
KERNEL_FLAGS = $(HOST_FLAGS) $(OFFLOAD) $(FLAGS) $(USER_FLAGS)

# A file appears whole or not at all, and the compiler's words go to a log beside it.
logged = { $(1) -o $@.new && mv $@.new $@; } >$@.log 2>&1
# The compiler lists each file that it reads. Clang's -MD would leave out the device's.
reading = CC_PRINT_HEADERS=1 CC_PRINT_HEADERS_FILE=$(@D)/read
# Leaves the unit as the compiler sees it in unit.i, and lists the files in that. Errors are left to
# the compilation that follows, which logs them.
preprocess = $(CC) $(SOURCE_FLAGS) $(1) -w -E $(@D)/unit.c -o $(@D)/unit.i 2>/dev/null; \
             sed -n 's/^\# 1 "\([^<].*\)".*/\1/p' $(@D)/unit.i >>$(@D)/read 2>/dev/null || true
# A line for offbench's count of units. Make puts a goal's own recipe off until it has started all others.
counted = echo $@

# The runtime ------------------------------------------------------------------------------------

# $(call objects,DIRECTORY,NAMES) lists the objects of those sources in bench/runtime/DIRECTORY, and
# $(call all_objects,DIRECTORY) those of all its sources.
objects = $(patsubst %,lib/$(1)/%.o,$(2))
all_objects = $(patsubst src/bench/runtime/%.c,lib/%.o,$(sort $(wildcard src/bench/runtime/$(1)/*.c)))
DEVICE_PARTS := $(call objects,common,device) $(call objects,runner,marks resident) $(call objects,probe,offload state)
BASICS := $(call objects,common,arrays channel sample)
CHECKING := $(BASICS) $(call objects,common,check expected library load)
MEASURING := $(call objects,common,amd cuda device trace)

lib/%.o: | src/bench/runtime/%.c
	mkdir -p $(@D)
	$(COMPILE) -iquote src/bench/runtime $(HOST_FLAGS) $(if $(filter $@,$(DEVICE_PARTS)),$(OFFLOAD) $(DIAGNOSTICS),$(OPENMP)) \
	  $(if $(filter reference/jitter,$*),-fno-builtin) -fPIC -c $| -o $@.new && mv $@.new $@

%/runner: | $(CHECKING) $(MEASURING) $(RUNTIME) $(call all_objects,runner)
	$(counted)
	$(call logged,$(LINK) -O3 $(OFFLOAD) -rdynamic $| $(LIBRARIES) $(SKIP_INDIRECT_LIBRARIES))

%/reference: | $(CHECKING) $(call all_objects,reference)
	$(call logged,$(LINK) $(OPENMP) -rdynamic $| $(LIBRARIES))

%/runtime: | %/runner %/reference
	touch $@

# A user's program -------------------------------------------------------------------------------

%/probe.so: | $(call objects,common,amd channel cuda device library sample) $(call all_objects,probe) $(RUNTIME)
	$(call logged,$(LINK) -O3 $(OFFLOAD) $(SHARED) -Xlinker -soname=libobprobe.so $| $(LIBRARIES))

# Only the runtime's own images need sm_90a.
%/settings:
	$(counted)
	printf '%s\n' 'cc="$(CC)" runtime="$(RUNTIME_DIR)"' 'offload=($(subst =cuda,="$(CURDIR)/cuda",$(subst sm_90a,sm_90,$(OFFLOAD))))' \
	  'libraries=($(LIBRARIES))' 'skip_indirect_libraries=($(SKIP_INDIRECT_LIBRARIES))' \
	  'PATH="$(CURDIR)/cuda/bin:$$PATH"' "resources='$$($(CC) -print-resource-dir)'" >$@

lib/reader:
	mkdir -p lib
	$(COMPILE) -O1 -I$(LIBCLANG)/include -iquote src/bench/runtime src/bench/runtime/reader/*.c -L$(LIBCLANG)/lib \
	  -Xlinker -rpath=$(LIBCLANG)/lib -lclang -o $@.new && mv $@.new $@

SANDBOX_SOURCES = $(filter-out %/main.c,$(wildcard src/bench/runtime/sandbox/*.c))

lib/sandbox.so:
	mkdir -p lib
	$(COMPILE) -O1 -fPIC -shared -Wl,-Bsymbolic -fvisibility=hidden $(SANDBOX_SOURCES) -ldl -pthread -o $@.new && mv $@.new $@

lib/sandbox:
	mkdir -p lib
	$(COMPILE) -O1 src/bench/runtime/sandbox/main.c -ldl -o $@.new && mv $@.new $@

%/probe: | %/probe.so %/settings lib/reader lib/sandbox lib/sandbox.so
	cp lib/reader lib/sandbox lib/sandbox.so $*
	touch $@

# A kernel on the host ---------------------------------------------------------------------------

# MODEL_FLAGS are the user's without those that change arithmetic, and OpenMP for a check.c.
SERIAL = $(COMPILE) $(HOST_FLAGS) $(MODEL_FLAGS) $(QUIET_PRAGMAS)

%/serial.so:
	$(counted)
	$(call preprocess,$(HOST_FLAGS) $(MODEL_FLAGS) -DOB_SERIAL)
	$(call logged,$(SERIAL) $(SHARED) -DOB_SERIAL $*/unit.c $(LIBRARIES))

# Counts the step's scalar instructions in FP64 and FP32, on x86 and on Arm.
%/precision:
	$(SERIAL) -w -O1 -fno-openmp -DOB_SERIAL -DOB_STEP_ALONE -S $*/unit.c -o - 2>/dev/null | awk ' \
	  /^\t(v?(add|sub|mul|div|sqrt|fn?m(add|sub)[0-9]+)sd\t|f(add|sub|mul|div|sqrt|n?madd|n?msub)\td)/ { d++ } \
	  /^\t(v?(add|sub|mul|div|sqrt|fn?m(add|sub)[0-9]+)ss\t|f(add|sub|mul|div|sqrt|n?madd|n?msub)\ts)/ { s++ } \
	  END { print d + 0, s + 0 }' >$@

%/model: | %/serial.so %/precision
	touch $@

%/syntax: | lib/reader
	$(counted)
	$(call preprocess,$(HOST_FLAGS) $(MODEL_FLAGS) -DOB_READ)
	lib/reader $(BESIDE) $*/unit.c $(SOURCE_FLAGS) $(HOST_FLAGS) $(MODEL_FLAGS) -DOB_READ -D_OPENMP=202011 -w \
	  -resource-dir "$$($(CC) -print-resource-dir)" >$*/description || true
	touch $@

%/dithered.so:
	$(counted)
	$(call preprocess,$(HOST_FLAGS) $(MODEL_FLAGS) -DOB_SERIAL)
	$(call logged,$(SERIAL) -w -O1 -fPIC -ffp-contract=off $(EVERY_BLOCK) -DOB_SERIAL -c $*/unit.c -o $*/unit.o && \
	  $(LINK) $(SHARED) $(MODEL_FLAGS) $*/unit.o $(LIBRARIES))

%/wide.so:
	$(call logged,$(SERIAL) -w $(SHARED) -DOB_WIDE $*/unit.c $(LIBRARIES)) || true

%/reordered.so:
	$(call logged,$(SERIAL) -w $(OPENMP) $(SHARED) -DOB_REORDERED $*/unit.c $(LIBRARIES)) || true

%/rounding: | %/dithered.so %/reordered.so %/wide.so
	touch $@

# Unoptimised, so that every access of the source is made, and has its line.
%/race.out: | $(BASICS) $(call objects,common,check) $(call all_objects,race)
	$(counted)
	$(call preprocess,$(OPENMP) $(MODEL_FLAGS) -DOB_RACE)
	$(call logged,$(COMPILE) -w $(MODEL_FLAGS) -O0 -fgnu89-inline -gdwarf-4 $(OPENMP) $(DIAGNOSTICS) -fsanitize=thread -DOB_RACE \
	  $*/unit.c $| $(LIBRARIES))

%/race: | %/race.out
	touch $@

# A kernel or an experiment on the device --------------------------------------------------------

# The label is the flags, then each directive as the compiler gets it, after its line and file.
%/label:
	$(counted)
	$(call preprocess,$(HOST_FLAGS) $(OPENMP) $(FLAGS) $(USER_FLAGS) -DOB_TIMED)
	{ echo $(notdir $(CC)) $(filter-out --cuda-path=% --rocm-%,$(KERNEL_FLAGS)); \
	  awk '/^\# [0-9]+ "/ { line = $$2; file = $$0; sub(/^[^"]*"/, "", file); sub(/"[^"]*$$/, "", file); next } \
	       sub(/^[ \t]*\#pragma omp */, "") { print line "\t" file "\t" $$0 } { line++ }' $*/unit.i; } >$@
	rm -f $*/unit.i

ON_DEVICE = $(reading) $(COMPILE) $(DIAGNOSTICS) $(KERNEL_FLAGS) $*/unit.c $(filter %.o,$|) $(LIBRARIES) \
            $(if $(CUDA_SOURCE),$(CUDA_LIBRARIES))

%/timed.so: | $$(if $$(CUDA_SOURCE),%/nvcc.o) $(RUNTIME)
	$(call logged,$(ON_DEVICE) $(SHARED) $(RESOURCES) -DOB_TIMED)

%/observed.so: | $(RUNTIME)
	$(if $(UNOBSERVED),,$(call logged,$(ON_DEVICE) $(SHARED) -w -DOB_OBSERVED))

%/variant: | %/timed.so %/observed.so %/label
	touch $@

%/experiment.out: | $(BASICS) $(MEASURING) $(call objects,common,library) $(call all_objects,experiment) $(RUNTIME)
	$(call logged,$(ON_DEVICE) $(SKIP_INDIRECT_LIBRARIES) -DOB_TIMED)

%/experiment: | %/experiment.out %/label
	touch $@

CUDA_LIBRARIES = -L$(dir $(NVCC))../lib64 -L$(dir $(NVCC))../lib -lcudart_static -lstdc++ -lrt

%/nvcc.o:
	echo $(CUDA_SOURCE) >>$*/read
	$(call logged,$(NVCC) -O3 -arch=$(DEVICE) -Xcompiler -fPIC -c $(CUDA_SOURCE))
