#!/usr/bin/env bash
# Runs the notebooks, or those given, on Deno's Jupyter kernel. It needs a build, and deno and jupyter on PATH.
set -euo pipefail
cd "$(dirname "$0")/../notebooks"

if grep -l '"output_type"' ./*.ipynb; then
  echo "These notebooks hold outputs; see notebooks/README.md." >&2
  exit 1
fi

# The kernel is registered in a folder of its own, and not in the user's.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch" .cells.ts' EXIT
export XDG_DATA_HOME=$scratch JUPYTER_DATA_DIR=$scratch/jupyter
deno jupyter --install --quiet

# The kernel checks no types. The file is in the package, so that it can import the package by name.
node -p 'const { cells } = JSON.parse(fs.readFileSync("6-own-components.ipynb"));
  cells.flatMap((cell) => (cell.cell_type === "code" ? [...cell.source, "\n"] : [])).join("")' >.cells.ts
npx tsc --ignoreConfig --noEmit --strict --module nodenext --target es2025 --types node .cells.ts

[ $# -gt 0 ] || set -- ./*.ipynb
for notebook; do
  # A cell that throws fails the conversion.
  jupyter nbconvert --execute --to notebook --output-dir "$scratch" --log-level WARN "$notebook"
  grep -qF -e '"application/vnd.plotly.v1+json":' -e '"image/svg+xml":' "$scratch/$notebook"
  echo "$notebook ran"
done
