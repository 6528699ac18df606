#!/usr/bin/env bash
# Packs bin/avril into dist/NAME.tar.gz, laid out as a prefix such as /usr/local. `make dist` calls it.
# Usage: dist.sh NAME [GO BUILD FLAGS...]
set -euo pipefail
name=$1
shift
umask 022
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
root=$stage/$name

mkdir -p dist "$root"/{bin,share/{doc/avril,bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}}
install -s bin/avril "$root/bin/avril"
install -m 644 LICENSE "$root/share/doc/avril/LICENSE"
go run -trimpath ./scripts/notices "$@" >"$root/share/doc/avril/NOTICES"
bin/avril completions bash >"$root/share/bash-completion/completions/avril"
bin/avril completions zsh >"$root/share/zsh/site-functions/_avril"
bin/avril completions fish >"$root/share/fish/vendor_completions.d/avril.fish"

tar --owner=0 --group=0 --numeric-owner -czf "dist/$name.tar.gz" -C "$stage" "$name"
cd dist
sha256sum "$name.tar.gz" | tee "$name.tar.gz.sha256"
