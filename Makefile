.PHONY: demo test test-rust test-python lint wheel openblas

PLANTED = target/demo/planted
EVERYTHING = --workspace --features planted-model/petgraph
PYTHON = target/python
SHARED = $(if $(filter Darwin,$(shell uname)),dylib,so)
export CARGO_TARGET_DIR = target

# Clusters the Supreme Court, then checks the proof without the solver. This build is quick, and its program slow.
demo: openblas
	cargo build --profile demo --package planted-cli
	$(PLANTED) cluster examples/supreme-court.csv --similarity -k 2 --certificate target/court.cert
	$(PLANTED) verify examples/supreme-court.csv target/court.cert

test: test-rust test-python

test-rust: openblas
	cargo test $(EVERYTHING)

# The module is built with the Rust tests' own settings, so that nothing is compiled twice.
test-python: openblas $(PYTHON)/ready
	cargo build $(EVERYTHING) --lib --test cli
	install target/debug/libplanted_native.$(SHARED) crates/python/planted/_native.abi3.so
	PYTHONPATH="$(CURDIR)/crates/python" $(PYTHON)/bin/pytest --quiet

lint: openblas $(PYTHON)/ready
	$(PYTHON)/bin/ruff format --check .
	$(PYTHON)/bin/ruff check .
	$(PYTHON)/bin/mypy
	cargo fmt --all --check
	cargo check $(EVERYTHING) --all-targets
	cargo clippy $(EVERYTHING) --all-targets -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc $(EVERYTHING) --no-deps

# On Linux, auditwheel checks what the wheel needs of a system, and gives it the manylinux tag that says so.
wheel: $(PYTHON)/ready
	rm -rf target/wheel
	$(PYTHON)/bin/pip wheel --no-deps --wheel-dir target/wheel .
ifeq ($(SHARED),so)
	$(PYTHON)/bin/pip install --quiet --group wheel
	PATH="$(CURDIR)/$(PYTHON)/bin:$$PATH" auditwheel repair --wheel-dir dist target/wheel/*.whl
else
	mkdir -p dist && cp target/wheel/*.whl dist
endif

$(PYTHON)/ready: pyproject.toml
	python3 -m venv $(PYTHON)
	$(PYTHON)/bin/pip install --quiet --upgrade 'pip>=25.1'
	$(PYTHON)/bin/pip install --quiet --group test --group lint
	touch $@

# Installs OpenBLAS if it is missing.
openblas:
	@sh .ci/install-openblas
