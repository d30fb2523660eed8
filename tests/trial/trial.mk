# The program, and the metrics' contract test, with this folder's metrics added to the list. The
# longer list comes first on the command line, so the linker leaves out the library's.
TRIAL := $(BUILD)/tests/trial
TRIAL_OBJECTS := $(TRIAL)/list.o $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/trial/*.c))
TEST_SCRIPTS += $(TRIAL)/test_trial_contract
programs: $(TRIAL)/knnlab $(TRIAL)/test_trial_contract

$(TRIAL)/list.o: src/core/metric/list.c | libraries
	@mkdir -p $(@D)
	$(COMPILE) -iquote tests/trial -c -o $@ $<

$(TRIAL)/knnlab: $(BUILD)/src/main.o $(TRIAL_OBJECTS) $(BUILD)/libknnlab.a
	$(LINK) -o $@ $^ $(LDLIBS)

$(TRIAL)/test_trial_contract: $(BUILD)/tests/unit/test_metric_contract.o $(TRIAL_OBJECTS) \
                              $(BUILD)/libknnlab.a
	$(LINK) -o $@ $^ $(LDLIBS) -lcmocka
