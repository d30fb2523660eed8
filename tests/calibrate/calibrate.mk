# `make calibrate` checks the intervals and comparisons by simulation. SEEDS=100 gives a rough look.
SEEDS ?= 1000

.PHONY: calibrate
calibrate: $(BUILD)/tests/calibrate/calibrate
	@$< $(SEEDS)

programs: $(BUILD)/tests/calibrate/calibrate

$(BUILD)/tests/calibrate/calibrate: $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/calibrate/*.c)) \
                                    $(BUILD)/libknnlab.a
	$(LINK) -o $@ $^ $(LDLIBS)
