.PHONY: demo test lint openblas

# Clusters the Supreme Court, then checks the proof without the solver.
demo: openblas
	cargo build --release --package planted-cli
	mkdir -p target
	cargo run --quiet --release --package planted-cli -- cluster examples/supreme-court.csv --similarity -k 2 --certificate target/court.json
	cargo run --quiet --release --package planted-cli -- verify examples/supreme-court.csv target/court.json

test: openblas
	cargo test --workspace

lint: openblas
	cargo fmt --all --check
	cargo check --workspace --all-targets
	cargo clippy --workspace --all-targets --features planted-model/petgraph -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps

# Installs OpenBLAS if it is missing.
openblas:
	@sh .ci/install-openblas
