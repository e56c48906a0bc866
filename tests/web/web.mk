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
	$(NODE_TOOLS)/biome ci --error-on-warnings
	$(NODE_TOOLS)/tsc -p tests/web

format: format-web
format-web: build/npm.ok
	$(NODE_TOOLS)/biome check --write
