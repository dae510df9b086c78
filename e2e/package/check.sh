#!/usr/bin/env bash
# Installs Hookwell in an empty folder and uses it as an application would.
# Installs a fresh `npm pack` of this checkout, or whatever the argument names, such as git+file:///path/to/clone.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

package=${1:-}
if [[ -z $package ]]; then
  (cd "$checkout" && npm pack --silent --pack-destination "$folder")
  package=$(echo "$folder"/hookwell-*.tgz)
fi

cd "$folder"
echo '{ "private": true, "type": "module" }' >package.json
npm install --no-audit --no-fund "$package"

for tool in typescript prisma esbuild tailwindcss recharts radix-ui; do
  if [[ -e node_modules/$tool ]]; then
    echo "$tool was installed, but only the build should need it" >&2
    exit 1
  fi
done

cp "$checkout/e2e/package/application.ts" .
"$checkout/node_modules/.bin/tsc" application.ts --strict --module nodenext --target es2023 --skipLibCheck \
  --types node --typeRoots "$checkout/node_modules/@types"
node application.js
