.PHONY: demo accuracy affected sample-setup

sample-setup:
	@tests/setup.sh build java
	@$(MAKE) --no-print-directory -s -j$(JOBS) build/jmhwhy

demo: sample-setup
	@PYTHONPATH=tests $(PYTHON) -m sample.demo

# For example: make accuracy JDK=/usr/lib/jvm/jdk-25 BRANCHES=held-out ACCURACY=--again
accuracy: sample-setup
	@PYTHONPATH=tests $(PYTHON) -m sample.accuracy $(if $(JDK),--jdk '$(JDK)') $(ACCURACY) $(patsubst %,'%',$(BRANCHES))

# Which benchmarks --affected chooses. For example: make affected BRANCHES='lock-pages crc-by-bits'
affected: sample-setup
	@PYTHONPATH=tests $(PYTHON) -m sample.affected build/jmhwhy $(BRANCHES)
