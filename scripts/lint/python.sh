source "$(dirname "$0")/../common.sh"
pip_install --requirement crates/python/requirements-test.txt
export PATH=$WAVELENS_TOOLS/venv/bin:$PATH
cargo clippy --package wavelens-python --features extension --locked -- -D warnings
cd crates/python || exit
ruff format --check --no-cache
ruff check --no-cache
mypy --cache-dir=/dev/null python
ruff format --check --no-cache --config pyproject.toml ../../scripts
ruff check --no-cache --config pyproject.toml ../../scripts
mypy --cache-dir=/dev/null ../../scripts/freeze_api.py
