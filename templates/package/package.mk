BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
MANUAL := $(wildcard README.md docs/*.md docs/*.json)

.PHONY: install uninstall deb test-install

build/jmhwhy.1: docs/jmhwhy.1.scd Makefile
	@mkdir -p $(@D)
	@command -v scdoc >/dev/null || { echo "the man page needs scdoc: run tests/setup.sh build" >&2; exit 1; }
	sed 's/@VERSION@/$(VERSION)/' $< | scdoc >$@.new && mv $@.new $@

install: build/jmhwhy build/jmhwhy.1
	install -D -m 755 build/jmhwhy "$(DESTDIR)$(BINDIR)/jmhwhy"
	install -D -m 644 build/jmhwhy.1 "$(DESTDIR)$(DATADIR)/man/man1/jmhwhy.1"
	install -D -m 644 templates/package/completion.bash "$(DESTDIR)$(DATADIR)/bash-completion/completions/jmhwhy"
	install -D -m 644 -t "$(DESTDIR)$(DATADIR)/doc/jmhwhy" LICENSE $(MANUAL)

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/jmhwhy" "$(DESTDIR)$(DATADIR)/man/man1/jmhwhy.1" \
	    "$(DESTDIR)$(DATADIR)/bash-completion/completions/jmhwhy"
	rm -rf "$(DESTDIR)$(DATADIR)/doc/jmhwhy"

deb:
	@tests/setup.sh build dpkg-dev
	rm -rf build/deb
	$(MAKE) --no-print-directory install DESTDIR=build/deb PREFIX=/usr BINDIR=/usr/bin DATADIR=/usr/share
	templates/package/deb.sh $(VERSION) build/deb

# Also builds a fresh clone, which `make test` has no time for.
test-install: setup build/jmhwhy build/asan/jmhwhy
	cd tests && $(PYTHON) -m pytest -q e2e/test_package.py
