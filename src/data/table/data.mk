$(BUILD)/src/data/table/datasets.o: $(wildcard datasets/*.csv)
