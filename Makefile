# Needs Python 3.11 to 3.14, with its headers, and a C compiler.
# Examples: make serve ARGS="--port 9000"; make serve MODEL=base EXTRAS=cuda
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# torch is the one large download, so a fixed release lets caches serve it.
TORCH ?= torch==2.13.0
# The large extras are installed uncompiled, and each module is compiled when it is first used.
unexport PYTHONDONTWRITEBYTECODE

# Installing compiles the core, so it is done again when any of these changes.
INSTALLED := pyproject.toml hatch_build.py $(wildcard app/zhtag/core/*.py app/zhtag/core/*.pxd app/zhtag/core/*.h)

.PHONY: serve test lint bench gpu-check check-gpu gpu-dry install-check image-check lock

serve: $(VENV)/.with-$(EXTRAS) $(if $(filter base,$(MODEL)),$(VENV)/.base)
	$(BIN)/zhtag serve $(if $(MODEL),--model '$(MODEL)') $(ARGS)

$(VENV)/.base: models/base/adapter.safetensors | $(VENV)/.with-export
	$(BIN)/zhtag export base
	touch $@

# Three workers keep two cores busy, since many tests wait for a server.
test: $(VENV)/.with-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 3 --dist worksteal $(ARGS)

lint: $(VENV)/.with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(VENV)/.with-bench
	$(BIN)/python benchmarks/run.py $(ARGS)

gpu-check check-gpu: $(VENV)/.with-cuda,train
	$(BIN)/python benchmarks/check_gpu.py $(ARGS)

# The real CUDA provider, over a stand-in that computes nothing. Needs gcc, and no GPU.
gpu-dry: $(VENV)/.with-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest tests/gpu/dry_*.py $(ARGS)

# Builds wheels, and runs them in clean environments with the oldest and the newest of everything.
install-check: $(VENV)/.with-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest tests/deploy/check_installs.py $(ARGS)

# Builds and starts both images without a Docker engine. ARGS=cpu takes only that one.
image-check:
	deploy/check-images.sh $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 15) or sys.exit("zhtag needs Python 3.11 to 3.14: name one, as in PYTHON=python3.14")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.with-: $(INSTALLED) | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

$(VENV)/.with-%: $(INSTALLED) | $(BIN)/pip
	$(BIN)/pip install --no-compile --editable '.[$*]' $(if $(filter dev bench %train,$*),$(TORCH))
	touch $@

# Rewrites the image's pins, for every platform.
LOCK := $(BIN)/uv pip compile pyproject.toml --upgrade --universal --python-version 3.11 --no-annotate --custom-compile-command "make lock" --quiet
lock: | $(VENV)/.with-dev
	$(LOCK) --output-file deploy/requirements-cpu.txt
	$(LOCK) --extra cuda --output-file deploy/requirements-cuda.txt
