# Each target sets up the virtual environment that it needs.
PYTHON ?= python3
BUILD_INPUTS := pyproject.toml setup.py $(wildcard fastcolloc/_kernels/*.pyx fastcolloc/_kernels/*.pxd)

.PHONY: demo test lint bench clean
.PRECIOUS: .venv-%/ready

demo: .venv-demo/ready
	@.venv-demo/bin/python docs/demo.py

test: .venv-dev/ready
	.venv-dev/bin/python -m pytest $(ARGS)

lint: export PATH := $(CURDIR)/.venv-dev/bin:$(PATH)
lint: .venv-dev/ready
	.venv-dev/bin/ruff check .
	.venv-dev/bin/ruff format --check .
	.venv-dev/bin/cython-lint fastcolloc/_kernels/*.pyx fastcolloc/_kernels/*.pxd
	.venv-dev/bin/mypy
	.venv-dev/bin/python -m mypy.stubtest --mypy-config-file pyproject.toml fastcolloc._kernels

# make bench CORPUS=english.txt ARGS="-k bigrams"
bench: .venv-bench/ready
	.venv-bench/bin/python -m pytest benchmarks $(if $(CORPUS),--corpus="$(CORPUS)") $(ARGS)

.venv-%/ready: $(BUILD_INPUTS)
	$(PYTHON) -m venv .venv-$*
	.venv-$*/bin/python -m pip install --quiet --editable ".$(if $(filter demo,$*),,[$*])"
	@touch $@

clean:
	rm -rf .venv-* build dist *.egg-info fastcolloc/_kernels/*.so
