$(BUILD)/src/data/datasets.o: $(wildcard datasets/*.csv)
