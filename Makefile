.PHONY: demo test lint openblas

# The development profile is optimised, and the demo shares its build with the tests.
PLANTED = target/debug/planted
EVERYTHING = --workspace --features planted-model/petgraph
export CARGO_TARGET_DIR = target

# Clusters the Supreme Court, then checks the proof without the solver.
demo: openblas
	cargo build $(EVERYTHING) --bins --test cli
	$(PLANTED) cluster examples/supreme-court.csv --similarity -k 2 --certificate target/court.cert
	$(PLANTED) verify examples/supreme-court.csv target/court.cert

test: openblas
	cargo test $(EVERYTHING)

lint: openblas target/python
	target/python/bin/ruff check --no-cache xtask
	target/python/bin/mypy --strict --ignore-missing-imports --cache-dir target/mypy xtask
	cargo fmt --all --check
	cargo check $(EVERYTHING) --all-targets
	cargo clippy $(EVERYTHING) --all-targets -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc $(EVERYTHING) --no-deps

# The checkers for the races' Python scripts.
target/python:
	python3 -m venv $@ && $@/bin/pip install --quiet ruff mypy numpy || { rm -rf $@; false; }

# Installs OpenBLAS if it is missing.
openblas:
	@sh .ci/install-openblas
