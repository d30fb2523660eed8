# `make fuzz` runs libFuzzer under ASan and UBSan on each reader, the commands and formulas; -j runs
# several at once, and `make fuzz-arff` one. It needs clang. What it learns is kept in
# build/fuzz/corpus, and an input that fails is saved as build/fuzz/TARGET-crash-..., which
# `build/fuzz/fuzz-TARGET FILE` runs again.
FUZZ_SECONDS ?= 600
FUZZ_BYTES := 2048
fuzz-xls: FUZZ_BYTES := 8192
FUZZ_READERS := delimited arff libsvm orange xlsx xls idx ts ucr numpy picture
FUZZ_TARGETS := $(addprefix fuzz-,$(FUZZ_READERS) commands formula)
FUZZ_CFLAGS := -O1 -g -fsanitize=address,undefined,float-cast-overflow,fuzzer-no-link \
               -fno-sanitize-recover=all -DINLINE="static inline"

.PHONY: fuzz fuzzers $(FUZZ_TARGETS)
fuzz: $(FUZZ_TARGETS)

fuzzers:
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_CFLAGS)' \
	    $(addprefix $(BUILD)/fuzz/,$(FUZZ_TARGETS))

# Requests for much memory fail, which also tries the paths that report it.
$(FUZZ_TARGETS): fuzz-%: fuzzers
	@mkdir -p $(BUILD)/fuzz/corpus/$*
	ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=64 $(BUILD)/fuzz/$@ \
	    -max_total_time=$(FUZZ_SECONDS) -max_len=$(FUZZ_BYTES) -timeout=20 -verbosity=0 \
	    -print_final_stats=1 -malloc_limit_mb=100000 -dict=tests/fuzz/words.dict \
	    -artifact_prefix=$(BUILD)/fuzz/$*- $(BUILD)/fuzz/corpus/$* tests/fuzz/seeds/$*

# One program serves all the readers, and tells by its own name which is meant.
$(addprefix $(BUILD)/fuzz-,$(FUZZ_READERS)): $(BUILD)/fuzz-readers
	ln -f $< $@

$(BUILD)/fuzz-readers: $(addprefix $(BUILD)/tests/,fuzz/readers.o unit/support_files.o) \
                       $(BUILD)/libknnlab.a
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LDLIBS)

$(BUILD)/fuzz-commands: $(BUILD)/tests/fuzz/commands.o $(BUILD)/libknnlab.a
	$(LINK) -fsanitize=fuzzer -Wl,--wrap=open,--wrap=fopen -o $@ $^ $(LDLIBS)

$(BUILD)/fuzz-formula: $(BUILD)/tests/fuzz/formula.o $(BUILD)/libknnlab.a
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LDLIBS)
