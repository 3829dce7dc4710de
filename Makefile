# The verbs. Each hands its variables to the offbench command; mk/program.mk builds the kernels.

PREFIX ?= /usr/local
HOST_CC ?= cc
HOST_CFLAGS ?= -O1
OUT_DIR ?= build

OFFBENCH := $(OUT_DIR)/offbench
SOURCES := $(filter-out bench/runtime/%,$(wildcard bench/*/*.c bench/*/*/*.c))
OBJECTS := $(SOURCES:%.c=$(OUT_DIR)/%.o)
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wno-missing-field-initializers
HOST_FLAGS = -std=c17 -D_GNU_SOURCE -Ibench $(WARNINGS) \
             $(patsubst -I%,-isystem %,$(call query_packages,--cflags))
HOST_LIBS = $(call query_packages,--libs) $(addprefix -Xlinker -rpath=,$(sort $(call query_packages,--variable=libdir))) -lm
# Without root, `make setup` installs into the cache.
query_packages = $(shell bash -c 'source scripts/find.sh; pkg-config $(1) "glib-2.0 >= 2.68" isl 2>/dev/null')

# Each option of bench/base/settings.def is a variable, listed here as NAME/name/KIND.
DECLARED := $(shell sed -En '/INTERNAL/d; s|^SETTING.(\w+), (\w+),.*|\U\2\E/\2/\1|p' bench/base/settings.def)
part = $(word $(1),$(subst /, ,$(2)))
SETTINGS := $(foreach option,$(DECLARED),$(call part,1,$(option))) OLD NEW SBATCH PREFIX DESTDIR

# A CC on the command line is a choice. An exported one, as modules and conda leave it, is taken only
# if it can offload.
ifneq ($(origin CC),command line)
export OFFBENCH_EXPORTED_CC := $(if $(filter environment%,$(origin CC)),$(value CC))
CC :=
endif

# So with a program's variables, whose names are common: conda exports BUILD.
$(foreach name,PROGRAM ARGS BUILD RUN ROUNDS CHECK REGION ASSUME,$(if $(filter environment%,$(origin $(name))),$(eval $(name) :=)))

# What the user typed reaches offbench through the environment, so make and the shell never read it.
$(foreach name,$(SETTINGS),$(eval override $(name) := $$(value $(name))))
export $(SETTINGS)
argument = $(if $(filter FLAG,$(3)),$(if $(filter-out 0 no false off,$($(1))),--$(2)),$(if $($(1)),--$(2)="$$$(1)"))
OPTIONS := $(foreach option,$(DECLARED),\
             $(call argument,$(call part,1,$(option)),$(call part,2,$(option)),$(call part,3,$(option))))

.PHONY: help setup bench quiz plot compare tune submit doctor dist install uninstall test lint clean

# Verbs run in turn, and each has the command built first, in parallel.
ifndef BUILDING
.NOTPARALLEL:
.PHONY: $(OFFBENCH) $(OUT_DIR)/unit-tests
$(OFFBENCH) $(OUT_DIR)/unit-tests:
	@$(MAKE) --no-print-directory --silent $(if $(findstring -j,$(MAKEFLAGS)),,--jobs=$$(nproc)) BUILDING=1 $@
endif

help: ## list the verbs; docs/commands.md has their variables
	@sed -n 's/^\([a-z]*\):.*## /\1\t/p' Makefile | expand -t 12

setup: ## install what is missing for the verbs that follow it
	@scripts/setup.sh "$$DEVICE" "$$CC" $(filter test lint,$(MAKECMDGOALS))

bench: ## check and time directive variants, or profile a PROGRAM
quiz: ## answer the quiz by experiment
plot: ## draw a run, and write its report.html
tune: ## search for the fastest way to write a KERNEL or a PROGRAM's regions
doctor: ## check the chain from compiler to device
bench quiz plot tune doctor: $(OFFBENCH)
	@env $(addprefix -u ,$(SETTINGS)) $(OFFBENCH) $@ $(OPTIONS)

compare: $(OFFBENCH) ## compare the runs OLD and NEW
	@$(OFFBENCH) $@ $(OPTIONS) -- $(if $(OLD),"$$OLD") $(if $(NEW),"$$NEW")

submit: $(OFFBENCH) ## run the benchmark as a Slurm job array, with sbatch's options in SBATCH
	@set -f; $(OFFBENCH) $@ $(OPTIONS) -- $$SBATCH

dist: $(OFFBENCH) ## pack built programs for a host with no compiler
	@scripts/dist.sh $(OFFBENCH) $(OPTIONS)

install: $(OFFBENCH) ## install under DESTDIR and PREFIX
uninstall: ## remove what install put there
install uninstall:
	@scripts/install.sh $@ "$$DESTDIR$$PREFIX" $(OFFBENCH)

test: $(OFFBENCH) $(OUT_DIR)/unit-tests ## run the tests
	@tests/run.sh $(OUT_DIR) $(TESTS)

lint: ## clang-format, clang-tidy, shellcheck, and warnings as errors
	@scripts/lint.sh $(HOST_FLAGS)

clean: ## delete everything that was built
	rm -rf build

ifdef BUILDING

$(OFFBENCH): $(OBJECTS)
	@$(HOST_CC) $(HOST_CFLAGS) $^ $(HOST_LIBS) -o $@.$$$$ && mv $@.$$$$ $@

$(OUT_DIR)/unit-tests: $(patsubst %.c,$(OUT_DIR)/%.o,$(wildcard tests/unit/*.c)) \
                       $(filter-out %/cli/main.o,$(OBJECTS))
	@$(HOST_CC) $(HOST_CFLAGS) $^ $(HOST_LIBS) -lcmocka -o $@

$(OUT_DIR)/%.o: %.c | $(OUT_DIR)/ready
	@mkdir -p $(@D)
	@$(HOST_CC) $(HOST_FLAGS) $(HOST_CFLAGS) -MMD -MP -MT $@ -MF $(@:.o=.d) -c $< -o $@.$$$$ && mv $@.$$$$ $@

$(OUT_DIR)/ready:
	@$(HOST_CC) $(HOST_FLAGS) -E -include glib.h -include isl/ctx.h -x c /dev/null >/dev/null 2>&1 || \
	  { echo "offbench needs a C compiler, pkg-config, isl and GLib 2.68 or later: run 'make setup'" >&2; exit 2; }
	@mkdir -p $(@D) && touch $@

-include $(wildcard $(OBJECTS:.o=.d) $(OUT_DIR)/tests/*/*.d)

endif
