#!/usr/bin/env bash
# Unpacks dist/NAME.tar.gz outside the checkout and uses it. `make test-dist` calls it.
# Usage: check-dist.sh NAME VERSION
set -euo pipefail
trap 'echo "check-dist: line $LINENO failed: $BASH_COMMAND" >&2' ERR
name=$1 version=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -R "dist/$name.tar.gz" "dist/$name.tar.gz.sha256" examples/shop "$work"
cd "$work"

sha256sum --check "$name.tar.gz.sha256"
mkdir "a prefix"
tar -xzf "$name.tar.gz" --strip-components=1 -C "a prefix"
share="$work/a prefix/share"
# Nothing else is on PATH, so neither Node nor the checkout can help.
avril() { env -i HOME="$work" PATH="$work/a prefix/bin" avril "$@"; }

[[ $(avril --version) == "avril $version (V8 "[0-9]* ]]
[[ $(cd shop && avril test) == *"test result: ok. "[1-9]* ]]
echo 'import { test } from "avril:test"; test("fails", () => { throw new Error("as it must"); });' >fails_test.ts
status=0
avril test fails_test.ts >report || status=$?
[[ $status == 1 && $(<report) == *"as it must"*"fails_test.ts:1:"* ]]

grep -q 'The avril authors' "$share/doc/avril/LICENSE"
modules=$(go version -m "a prefix/bin/avril" | awk '$1 == "dep" { print $2 }')
[[ $modules == *v8go* ]]
for part in V8 ICU Go readable-stream web-streams-polyfill $modules; do
  grep -q "^== $part " "$share/doc/avril/NOTICES"
done

# shellcheck source=/dev/null
source "$share/bash-completion/completions/avril"
COMP_WORDS=(avril test --shar) COMP_CWORD=2
_avril
[[ ${COMPREPLY[*]} == --shard ]]
grep -q shard "$share/zsh/site-functions/_avril"
grep -q shard "$share/fish/vendor_completions.d/avril.fish"
echo "check-dist: ok"
