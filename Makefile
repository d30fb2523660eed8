VERSION := 1.0.0
BUILD ?= build
CFLAGS ?= -O2 -g

# All cores, unless the command line or a calling make has chosen. `make clean all` needs order.
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS))$(filter -j%,$(shell echo "$$MAKEFLAGS")),0)
MAKEFLAGS += -j$(shell nproc)
endif

# One short line for each file; `make V=1` shows the commands.
announce = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,printf '%-5s %s\n' $(1) $(2);))

# pkg-config names, and the Debian packages that hold them.
LIBRARIES := ncursesw readline zlib libisal libutf8proc jansson minizip expat gsl stb libcmark
PACKAGES := gcc libc6-dev pkg-config libncurses-dev libreadline-dev zlib1g-dev libutf8proc-dev \
            libjansson-dev libminizip-dev libexpat1-dev libgsl-dev libstb-dev libcmark-dev librsvg2-bin \
            libisal-dev libcmocka-dev tmux python3 python3-sklearn python3-pandas

# Asked for on first use, so that `make deps run` sees what `deps` has just installed.
library_cflags = $(eval library_cflags := $(patsubst -I%,-isystem %,$(filter -I%, \
                   $(shell pkg-config --cflags $(LIBRARIES)))))$(library_cflags)

# Each shared library slows every launch, so these are linked in where the system has their archive.
STATIC := -lgsl -lgslcblas -lstb -lcmark
archive = $(or $(filter /%,$(shell $(CC) -print-file-name=$(1:-l%=lib%.a))),$(1))
LDLIBS = $(foreach flag,$(shell pkg-config --libs $(LIBRARIES)), \
           $(if $(filter $(STATIC),$(flag)),$(call archive,$(flag)),$(flag))) -lm -pthread

# Fused multiply-adds would make distances differ from one machine to the next.
LANGUAGE = -std=gnu11 -D_GNU_SOURCE -DKNNLAB_VERSION='"$(VERSION)"' -Iinclude -Isrc \
           $(library_cflags) -ffp-contract=off -fno-math-errno -ftree-vectorize \
           -Wall -Wextra -Wconversion
COMPILE = $(call announce,CC,$<) $(CC) $(LANGUAGE) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(call announce,LINK,$@) $(CC) $(CFLAGS) $(LDFLAGS)

find = $(sort $(shell find $(1) -name '$(2)' 2>/dev/null))
SOURCES := $(filter-out src/main.c,$(call find,src,*.c))
OBJECTS = $(SOURCES:%.c=$(BUILD)/%.o)
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/unit/support*.c))
TEST_SCRIPTS := $(wildcard tests/*/test_*.py)

.PHONY: all run programs test deps libraries language clean
.SECONDARY:
all: $(BUILD)/knnlab

# Rules that belong to one folder live in it.
include $(call find,src tests man packaging,*.mk)

$(BUILD)/knnlab: $(BUILD)/src/main.o $(BUILD)/libknnlab.a
	$(LINK) -o $@ $^ $(LDLIBS)

$(BUILD)/libknnlab.a: $(OBJECTS)
	$(call announce,AR,$@) rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/%.o: %.c | libraries
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

$(UNIT_TESTS): %: %.o $(TEST_SUPPORT) $(BUILD)/libknnlab.a
	$(LINK) -o $@ $^ $(LDLIBS) -lcmocka

run: $(BUILD)/knnlab
	@$<

# All that the tests run. The folders add to it.
programs: $(BUILD)/knnlab $(UNIT_TESTS)

test: programs
	@KNNLAB=$(abspath $(BUILD)/knnlab) tests/run $(UNIT_TESTS) $(TEST_SCRIPTS)

deps:
	@packaging/install-packages $(PACKAGES)

libraries: | $(filter deps,$(MAKECMDGOALS))
	$(eval missing := $(shell for name in $(LIBRARIES); do \
	    pkg-config --exists $$name 2>/dev/null || echo $$name; done))
	$(if $(missing),$(error missing $(missing): run `make deps`))

# The flags that clang-tidy and editors need.
language:
	@printf '%s\n' $(LANGUAGE)

clean:
	rm -rf $(BUILD)

-include $(call find,$(addprefix $(BUILD)/,src tests man),*.d)
