#!/usr/bin/env bash
# Installs the Python package in the conda environment at the given prefix, then lints and tests it. It needs a build.
set -euo pipefail
prefix=$(cd "${1:?expected the prefix of a conda environment}" && pwd)
cd "$(dirname "$0")/../python"

"$prefix/bin/python" -m pip install --quiet --root-user-action ignore --no-index --no-build-isolation --no-deps --force-reinstall .
"$prefix/bin/ruff" check
"$prefix/bin/ruff" format --check
"$prefix/bin/mypy" --strict
"$prefix/bin/mypy" --strict --no-namespace-packages negotiation_gym/hosts/*.py
# Unlike `python -m pytest`, the script leaves this directory off the path, so the installed package is tested.
"$prefix/bin/pytest" -q -rs
