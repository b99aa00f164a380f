# make.py does the work, and make.bat calls it on Windows. ARGS goes to Streamlit, pytest or the site:
#   make run ARGS=--server.port=8600
PYTHON ?= python3

.PHONY: run room site test quick floors lint
run room site test quick floors lint:
	@$(PYTHON) make.py $@
