# The report page's lint, and the tests that drive jmhwhy with other people's tools: Chromium, the official MCP client
# and promtool.
LINT_MORE += lint-web
NODE_TOOLS := tests/web/node_modules/.bin
.PHONY: lint-web format-web test-web

build/npm.ok: tests/web/package-lock.json
	@command -v npm >/dev/null || tests/setup.sh nodejs npm
	cd tests/web && npm ci --loglevel=error
	@mkdir -p $(@D) && touch $@

lint-web: build/npm.ok
	$(NODE_TOOLS)/biome ci --colors=off --error-on-warnings
	$(NODE_TOOLS)/tsc -p tests/web

format: format-web
format-web: build/npm.ok
	$(NODE_TOOLS)/biome check --write

# Installing Debian's prometheus would start a server, so promtool is only unpacked from it.
build/tools/promtool:
	mkdir -p $@.new && cd $@.new && apt-get download -qq prometheus && dpkg-deb -x prometheus_*.deb .
	mv $@.new/usr/bin/promtool $@ && rm -r $@.new

PROMTOOL := $(or $(shell command -v promtool),build/tools/promtool)

test-web: setup build/npm.ok $(PROMTOOL)
	@tests/setup.sh chromium
	@$(MAKE) --no-print-directory -s -j$(JOBS) build/jmhwhy build/fakes/java
	@JMHWHY_BINARY=$(CURDIR)/build/jmhwhy PYTHONPATH=tests $(PYTHON) tests/web/prepare.py build/web
	@PROMTOOL=$(PROMTOOL) node --test --test-reporter=./tests/web/count.js tests/web/*.test.js
