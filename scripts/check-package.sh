#!/bin/sh
# Installs the package outside the checkout, as a user would, and tries the demo and the console.
# It installs the tarball of `npm pack` or, given a git URL such as git+file:///path/to/checkout, that.
set -eu

checkout=$(cd "$(dirname "$0")/.." && pwd)
folder=$(mktemp -d)
server=
trap '[ -z "$server" ] || { kill "$server" && wait "$server"; }; rm -rf "$folder"' EXIT
fail() {
  echo "$1" >&2
  exit 1
}
unset DATABASE_URL

if [ $# -eq 0 ]; then
  (cd "$checkout" && npm pack --pack-destination "$folder" >"$folder/pack.log" 2>&1) || fail "$(cat "$folder/pack.log")"
  set -- "$folder"/countersign-*.tgz
fi
cd "$folder"
echo '{}' >package.json
npm install --prefer-offline --no-audit --no-fund "$1"
countersign=node_modules/.bin/countersign

node -e 'require("countersign/client"); require("countersign/policy")'
"$countersign" demo --yes

"$countersign" serve --port 0 >serve.log &
server=$!
until url=$(sed -n 's/^listening on //p' serve.log) && [ -n "$url" ]; do
  kill -0 "$server" || fail "The server did not start."
  sleep 0.2
done
files=$(curl -fsS "$url/" | grep -o '/assets/[^"]*') || fail "The console's page names no script."
for path in $files /schema.graphql /v1/openapi.json /readyz; do
  curl -fsS -o /dev/null "$url$path" || fail "$path is not served."
done
echo "The installed package runs the demo and serves the console."
