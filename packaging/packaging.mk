# Installing, and the two things to hand out: a source tarball and a Debian package.
PREFIX ?= /usr/local
SHARE = $(DESTDIR)$(PREFIX)/share
PAGES := $(notdir $(wildcard man/*.[1-9]))
page_path = $(SHARE)/man/man$(subst .,,$(suffix $(1)))/$(1)
RELEASE := knnlab-$(VERSION)

.PHONY: install uninstall dist deb
install: $(BUILD)/knnlab
	install -D -m 755 $< "$(DESTDIR)$(PREFIX)/bin/knnlab"
	$(foreach page,$(PAGES),install -D -m 644 man/$(page) "$(call page_path,$(page))" &&) true
	install -D -m 644 packaging/knnlab.bash "$(SHARE)/bash-completion/completions/knnlab"
	install -D -m 644 datasets/README.md "$(SHARE)/doc/knnlab/datasets.md"

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/bin/knnlab" $(foreach page,$(PAGES),"$(call page_path,$(page))") \
	    "$(SHARE)/bash-completion/completions/knnlab" "$(SHARE)/doc/knnlab/datasets.md"
	[ ! -d "$(SHARE)/doc/knnlab" ] || rmdir --ignore-fail-on-non-empty "$(SHARE)/doc/knnlab"

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/$(RELEASE).tar.gz --sort=name --owner=0 --group=0 --numeric-owner \
	    --exclude=__pycache__ --transform='s,^,$(RELEASE)/,' Makefile README.md CHANGELOG.md \
	    datasets include man packaging src tests .ci .clang-format .clang-tidy .flake8

deb: $(BUILD)/knnlab
	@packaging/install-packages dpkg-dev
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(BUILD)/deb/debian/knnlab PREFIX=/usr
	packaging/build-deb $(BUILD)/deb $(VERSION)
