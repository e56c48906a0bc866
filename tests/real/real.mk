.PHONY: accuracy-real

# For example: make accuracy-real CASES='lang-* held-out' ACCURACY=--again
accuracy-real: sample-setup
	@PYTHONPATH=tests $(PYTHON) -m real.accuracy $(ACCURACY) $(foreach case,$(CASES),'$(case)')
