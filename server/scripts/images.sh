#!/bin/sh
# Builds both images from the last commit and asks each for an answer, with no container engine
# and no registry. Needs root, debootstrap, buildah, Node and curl.
# Usage: images.sh [a folder made by debootstrap, to save the time]
set -eu
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
containers=
cleanup() {
  # buildah kills only the process that it started, which would leave nginx's worker behind.
  if [ -f "${nginx_pid:-}" ]; then
    kill "$(cat "$nginx_pid")"
  elif [ -n "${running:-}" ]; then
    kill "$running" || true
  fi
  wait
  for container in $containers; do buildah rm "$container" >/dev/null; done
  rm -rf "$work"
}
trap cleanup EXIT
trap 'exit 1' INT TERM

rootfs=${1:-$work/rootfs}
[ -d "$rootfs" ] || debootstrap --variant=minbase --include=ca-certificates bookworm "$rootfs"

# Stand-ins for Debian's and Node's images, which trust what this machine trusts.
base=$(buildah from scratch)
containers=$base
buildah add --quiet "$base" "$rootfs" /
buildah add --quiet "$base" /usr/local/share/ca-certificates /usr/local/share/ca-certificates
buildah config --env PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$base"
buildah run --isolation chroot "$base" -- update-ca-certificates
buildah commit --quiet "$base" localhost/twinexp-base
buildah add --quiet "$base" "$(node -p process.execPath)" /usr/local/bin/node
buildah add --quiet "$base" "$(dirname "$(realpath "$(command -v npm)")")/.." /usr/local/lib/npm
buildah run --isolation chroot "$base" -- sh -c \
  'for tool in npm npx; do ln -s ../lib/npm/bin/$tool-cli.js /usr/local/bin/$tool; done'
buildah config --env NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt "$base"
buildah commit --quiet "$base" localhost/twinexp-node

git clone --quiet . "$work/clone"
for target in server demo; do
  buildah bud --isolation chroot --format docker --pull-never --target $target \
    --build-arg BASE=localhost/twinexp-base --build-arg NODE=localhost/twinexp-node \
    -f "$work/clone/server/deploy/Dockerfile" -t localhost/twinexp-$target "$work/clone"
done

port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => {
  console.log(`${s.address().port}`);
  s.close();
})')
url=http://127.0.0.1:$port
ask() { curl -fsS --retry 90 --retry-delay 1 --retry-all-errors "$@" 2>/dev/null; }
inside() { buildah run --isolation chroot --env SERVER_PORT="$port" "$container" -- "$@"; }
setting() { buildah inspect --type image --format "$2" "localhost/twinexp-$1"; }

container=$(buildah from --pull-never localhost/twinexp-server)
containers="$containers $container"
[ "$(inside id -u)" = 10001 ]
# shellcheck disable=SC2046 # The entry point is split into its words.
buildah run --isolation chroot --env SERVER_ADDRESS=127.0.0.1 --env SERVER_PORT="$port" \
  "$container" -- $(setting server '{{range .Docker.Config.Entrypoint}}{{.}} {{end}}') &
running=$!
ask "$url/readyz"
answer=$(ask "$url/api/v1/batch" -H 'Content-Type: application/json' \
  -d '{"modulus":"65","bases":["2","3"],"exponents":["a","-1"]}')
[ "$answer" = '{"results":["e","22"]}' ]
inside sh -c "$(setting server '{{index .Docker.Config.Healthcheck.Test 1}}')"
# A read-only root will do, since the server has written to /tmp alone.
[ -z "$(cd "$(buildah mount "$container")" && find . -xdev -user 10001 -not -path './tmp/*')" ]
echo "Stopping the server, which buildah reports as an error."
kill $running
wait $running || true
running=

container=$(buildah from --pull-never localhost/twinexp-demo)
containers="$containers $container"
root=$(buildah mount "$container")
nginx_pid=$root/tmp/nginx.pid
sed -i "s/listen 8080/listen 127.0.0.1:$port/" "$root/etc/nginx/nginx.conf"
# shellcheck disable=SC2046
buildah run --isolation chroot "$container" -- \
  $(setting demo '{{range .Docker.Config.Cmd}}{{.}} {{end}}') &
running=$!
ask "$url/" | grep -q twinexp
printf '\nBoth images were built and answered.\n'
