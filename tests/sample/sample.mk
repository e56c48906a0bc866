.PHONY: demo accuracy sample-setup

sample-setup:
	@tests/setup.sh build java
	@$(MAKE) --no-print-directory -s -j$(JOBS) build/jmhwhy

demo: sample-setup
	@PYTHONPATH=tests $(PYTHON) -m sample.demo

# For example: make accuracy JDK=/usr/lib/jvm/jdk-25 BRANCHES=held-out ACCURACY=--again
accuracy: sample-setup
	@PYTHONPATH=tests $(PYTHON) -m sample.accuracy $(if $(JDK),--jdk '$(JDK)') $(ACCURACY) $(patsubst %,'%',$(BRANCHES))
