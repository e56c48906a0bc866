.PHONY: soak time-to-delete test-bare test-projects

# A seed that fails can be run alone: pytest 'e2e/test_faults.py::test_soak[17]'
soak: setup build/jmhwhy
	cd tests && $(PYTHON) -m pytest -q -n 4 e2e/test_faults.py::test_soak

time-to-delete: setup build/jmhwhy
	cd tests && $(PYTHON) -m pytest -q -s e2e/test_faults.py::test_time_from_signal_to_delete

test-bare: setup build/jmhwhy build/asan/jmhwhy
	@tests/setup.sh debootstrap
	cd tests && $(PYTHON) -m pytest -q e2e/test_bare.py

# Real Maven and Gradle, with a cache that stays in build/projects. For example: make test-projects LAYOUTS=gradle
test-projects: setup build/jmhwhy
	gradle=$$(tests/tools/find.sh gradle gradle=9.3.1 --no-deps) && cd tests && PATH=$${gradle%/*}:$$PATH \
	    JMHWHY_BINARY=$(CURDIR)/build/jmhwhy $(PYTHON) -m pytest -q --durations=0 e2e/test_projects.py -k '$(LAYOUTS)'
