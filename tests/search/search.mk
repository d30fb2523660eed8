# The equality test runs with the others, and `make test-neon` runs it as 64-bit ARM code. That
# needs Debian's gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user.
EQUALITY_SOURCES := $(filter-out src/core/metric/defined.c, \
                        $(call find,tests/search src/core/metric src/core/search,*.c)) \
                    $(addprefix src/base/,arena.c error.c memory.c number.c parallel.c progress.c \
                      random.c) \
                    src/core/setting/parameters.c
EQUALITY := $(BUILD)/tests/search/equality
TEST_SCRIPTS += $(EQUALITY)
programs: $(EQUALITY)

$(EQUALITY): $(EQUALITY_SOURCES:%.c=$(BUILD)/%.o)
	$(LINK) -o $@ $^ -lm -pthread

# Its wide vectors never pass between files, so no calling convention is at stake.
$(BUILD)/tests/search/portable_wide.o: LANGUAGE += -Wno-psabi

.PHONY: test-neon
test-neon:
	$(MAKE) BUILD=$(BUILD)/neon CC=aarch64-linux-gnu-gcc LDFLAGS=-static LIBRARIES= \
	    library_cflags= CPPFLAGS=-DEMULATED $(BUILD)/neon/tests/search/equality
	qemu-aarch64 $(BUILD)/neon/tests/search/equality
