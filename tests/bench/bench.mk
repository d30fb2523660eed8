# `make bench` runs every group, and `make bench ONLY='search metrics'` some. See README.md here.
PYTHON ?= python3

.PHONY: bench
bench: $(BUILD)/knnlab
	@KNNLAB=$(abspath $<) $(PYTHON) -B tests/bench/bench.py --cache $(BUILD)/bench $(BENCH_FLAGS) \
	    $(ONLY)
