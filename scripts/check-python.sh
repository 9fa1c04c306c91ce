#!/bin/sh
# Lints, type-checks and installs the Python package. PYTHON names an interpreter with ruff, mypy and setuptools.
set -eu

python=${PYTHON:-python3}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$(dirname "$0")/../python"

"$python" -m ruff check --no-cache --config pyproject.toml . ../examples
"$python" -m ruff format --no-cache --config pyproject.toml --check . ../examples
"$python" -m mypy --cache-dir "$folder/cache"

# From a copy, since a build leaves files beside its source.
cp -R . "$folder/source"
"$python" -m pip install --quiet --no-index --no-build-isolation --target "$folder/site" "$folder/source"
test -f "$folder/site/countersign/py.typed"
PYTHONPATH="$folder/site" "$python" -c 'from countersign import Session'
