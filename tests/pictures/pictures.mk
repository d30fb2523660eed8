.PHONY: pictures
pictures: $(BUILD)/knnlab
	KNNLAB=$(abspath $<) PYTHONPATH=tests/terminal python3 -B tests/pictures/make_pictures.py \
	    man/pictures
