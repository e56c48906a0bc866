.PHONY: soak time-to-delete test-bare

# A seed that fails can be run alone: pytest 'e2e/test_faults.py::test_soak[17]'
soak: setup build/jmhwhy
	cd tests && $(PYTHON) -m pytest -q -n 4 e2e/test_faults.py::test_soak

time-to-delete: setup build/jmhwhy
	cd tests && $(PYTHON) -m pytest -q -s e2e/test_faults.py::test_time_from_signal_to_delete

test-bare: setup build/jmhwhy build/asan/jmhwhy
	@tests/setup.sh debootstrap
	cd tests && $(PYTHON) -m pytest -q e2e/test_bare.py
