# The reference in knnlab.1 comes from the program's own tables: `make manual` brings it up to date.
REFERENCE := $(BUILD)/man/reference
programs: $(REFERENCE)

$(REFERENCE): $(REFERENCE).o $(BUILD)/libknnlab.a
	$(LINK) -o $@ $^ $(LDLIBS)

.PHONY: manual
manual: $(REFERENCE)
	$(call announce,MAN,man/knnlab.1) $< <man/knnlab.1 >$(BUILD)/knnlab.1 && cp $(BUILD)/knnlab.1 man/knnlab.1
