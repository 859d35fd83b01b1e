# Needs only Python 3.11 or later. Examples: make serve ARGS="--port 9000"; make serve MODEL=base EXTRAS=cuda
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# torch is the one large download, so a fixed release lets caches serve it.
TORCH ?= torch==2.13.0
# The large extras are installed uncompiled, and each module is compiled when it is first used.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: serve test lint bench gpu-check check-gpu gpu-dry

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

$(BIN)/pip:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "zhtag needs Python 3.11 or later: set PYTHON=")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.with-: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

$(VENV)/.with-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --no-compile --editable '.[$*]' $(if $(filter dev bench %train,$*),$(TORCH))
	touch $@

# Rewrites the image's pins, for every platform. Needs uv.
LOCK := uv pip compile pyproject.toml --universal --python-version 3.11 --no-annotate --custom-compile-command "make lock" --quiet
.PHONY: lock
lock:
	$(LOCK) --upgrade --output-file deploy/requirements-cpu.txt
	$(LOCK) --upgrade --extra cuda --output-file deploy/requirements-cuda.txt
