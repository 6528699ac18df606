#!/usr/bin/env bash
# Builds the Dockerfile and examples/ci/node.Dockerfile with buildah, on bases made by debootstrap,
# and runs tests in both. It needs no Docker engine and no image registry.
#
# Run it as root on Debian, with Go, npm and: apt-get install buildah debootstrap runc
# Usage: check-image.sh [FOLDER]   FOLDER keeps the bases and layers for the next run.
# V8GO picks the engine and MIRROR the Debian mirror. buildah reads STORAGE_DRIVER, BUILDAH_ISOLATION
# and BUILDAH_RUNTIME (set it to runc on hybrid cgroups, which crun refuses).
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
work=$(realpath -m "${1:-$scratch}")
mkdir -p "$work"

buildah() { command buildah --root "$work/storage" --runroot "$work/run" "$@"; }
trap 'buildah rm --all >/dev/null; rm -rf "$scratch"' EXIT

# The bases stand in for debian:slim, golang and node.
make_bases() {
  # shellcheck source=/dev/null
  [[ -e $work/debian/etc/debian_version && ! -e $work/debian/debootstrap ]] ||
    debootstrap --variant=minbase "$(source /etc/os-release && echo "$VERSION_CODENAME")" "$work/debian" ${MIRROR:+"$MIRROR"}
  rm -rf "$work"/debian/var/{cache/apt/archives/*.deb,lib/apt/lists/*_*}
  local container
  container=$(buildah from scratch)
  buildah add --quiet "$container" "$work/debian" /
  buildah config --env PATH=/usr/local/go/bin:/usr/local/bin:/usr/sbin:/usr/bin "$container"
  buildah commit --quiet --rm "$container" localhost/debian

  # The builder reaches packages as this machine does, and trusts what it trusts.
  container=$(buildah from localhost/debian)
  buildah add --quiet "$container" "$(go env GOROOT)" /usr/local/go
  buildah add --quiet "$container" /etc/ssl/certs/ca-certificates.crt /etc/host-ca.crt
  buildah config --env SSL_CERT_FILE=/etc/host-ca.crt --env NODE_EXTRA_CA_CERTS=/etc/host-ca.crt \
    --env GOPROXY="$(go env GOPROXY)" --env NPM_CONFIG_REGISTRY="$(npm config get registry)" \
    --env GOMODCACHE=/go/modules --env GOCACHE=/go/cache "$container"
  buildah commit --quiet --rm "$container" localhost/golang

  container=$(buildah from localhost/debian)
  buildah run --network=host "$container" sh -c 'apt-get update && apt-get install --yes --no-install-recommends nodejs'
  buildah commit --quiet --rm "$container" localhost/node
}

buildah inspect --type=image localhost/node &>/dev/null || make_bases
mkdir -p "$(go env GOMODCACHE)" "$(go env GOCACHE)"
buildah build --pull-never --layers --network=host --tag localhost/avril \
  --volume "$(go env GOMODCACHE):/go/modules" --volume "$(go env GOCACHE):/go/cache" \
  --build-arg BUILD_IMAGE=localhost/golang --build-arg RUNTIME_IMAGE=localhost/debian --build-arg V8GO="${V8GO:-tommie}" .
buildah build --pull-never --tag localhost/avril-node --file examples/ci/node.Dockerfile \
  --build-arg AVRIL_IMAGE=localhost/avril --build-arg NODE_IMAGE=localhost/node examples/ci

# buildah run ignores the entry point, so it is read from the image.
entry=$(buildah inspect --type=image --format '{{index .OCIv1.Config.Entrypoint 0}}' localhost/avril)
plain=$(buildah from localhost/avril)
with_node=$(buildah from localhost/avril-node)
cp -R examples/shop "$scratch/project"
cp -R test/image "$scratch/project/image"
mkdir "$scratch/empty"
chmod -R a+rX "$scratch/project" "$scratch/empty"

# expect STATUS TEXT [BUILDAH OPTIONS...] CONTAINER ARGUMENTS...
expect() {
  local want=$1 text=$2 options=() output status=0
  shift 2
  while [[ $1 == --* ]]; do options+=("$1") && shift; done
  output=$(buildah run --network=none --volume "$scratch/project:/project:ro" "${options[@]}" "$1" -- "$entry" "${@:2}" 2>&1 </dev/null) || status=$?
  if [[ $status != "$want" || $output != *"$text"* ]]; then
    printf '%s\ncheck-image: avril %s: exit code %s, want %s and "%s"\n' "$output" "${*:2}" "$status" "$want" "$text" >&2
    exit 1
  fi
  echo "ok: ${options[*]} avril ${*:2}"
}

expect 0 "(V8 " "$plain" --version
expect 0 "ok. 5 passed" "$plain" test tests
expect 0 "ok. 5 passed" --volume="$scratch/empty:/tmp:ro" "$plain" test tests --jobs=2
expect 0 "ok. 5 passed" --user=4321:4321 "$plain" test tests
expect 0 "ok. 3 passed" "$plain" test image/container.ts
expect 1 ENOENT "$plain" test image/spawns-node.ts
expect 0 "ok. 1 passed" "$with_node" test image/spawns-node.ts
if [[ ${BUILDAH_ISOLATION:-} == chroot ]]; then
  echo "skipped: signals to process 1, as chroot isolation has no PID namespace"
else
  expect 143 "interrupted by SIGTERM" "$plain" test image/stops.ts
  expect 143 "stopping" "$plain" run image/stops.ts
fi
buildah images
