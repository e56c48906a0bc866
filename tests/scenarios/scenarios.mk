.PHONY: demo-service public-service scenario-setup

scenario-setup: sample-setup
	@tests/setup.sh wrk python3-yaml

# CASES=all runs every planted change; CASES='cpu tail' runs those.
demo-service: scenario-setup
	@PYTHONPATH=tests $(PYTHON) -m scenarios.demo $(CASES)

public-service: scenario-setup
	@PYTHONPATH=tests $(PYTHON) -m scenarios.zookeeper
