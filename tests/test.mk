C_FILES = $(shell find orchestrator cloud remote analysis tests -name '*.[ch]' ! -path '*/node_modules/*' | sort)
SHELL_FILES = .ci/run $(shell find templates tests docs \( -name '*.sh' -o -name '*.bash' \) ! -path '*/node_modules/*' | sort)
JOBS := $(shell nproc)

.PHONY: setup test quick golden lint lint-c lint-scripts format

setup:
	@tests/setup.sh build java test

test: setup
	@$(MAKE) --no-print-directory -s -j$(JOBS) build/jmhwhy build/asan/jmhwhy units
	@$(PYTHON) tests/run.py

# The unit tests, every rule of the diagnosis, the stored runs, the proof, and one whole job on a rented server.
QUICK := unit e2e/test_diff.py e2e/test_stored_runs.py e2e/test_diagnosis.py e2e/test_report.py e2e/test_proof.py \
    e2e/test_faults.py::test_the_table_names_every_call
SANITIZED_PYTEST = cd tests && JMHWHY_BINARY=$(CURDIR)/build/asan/jmhwhy $(PYTHON) -m pytest -q

quick: setup
	@$(MAKE) --no-print-directory -s -j$(JOBS) build/asan/jmhwhy units
	@$(SANITIZED_PYTEST) -n $(JOBS) $(QUICK)

golden: setup
	@$(MAKE) --no-print-directory -s -j$(JOBS) build/asan/jmhwhy units
	@export UPDATE_GOLDEN=1 && $(SANITIZED_PYTEST) -k 'report' unit e2e/test_stored_runs.py

lint:
	@tests/setup.sh build lint
	@$(MAKE) --no-print-directory -s -j$(JOBS) lint-c lint-scripts $(LINT_MORE)

lint-c: $(patsubst %,build/lint/%.ok,$(filter %.c,$(C_FILES)))
	clang-format --dry-run -Werror $(C_FILES)

build/lint/%.c.ok: %.c .clang-tidy
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CFLAGS) -Werror -fsyntax-only -MMD -MP -MT $@ -MF $@.d $<
	clang-tidy --quiet $< -- $(PROJECT_CFLAGS) 2>$@.log || { cat $@.log; exit 1; }
	@touch $@

lint-scripts:
	shellcheck -x $(SHELL_FILES)
	build/venv/bin/ruff check -q .
	build/venv/bin/ruff format -q --check .

format:
	clang-format -i $(C_FILES)
	build/venv/bin/ruff format -q .
