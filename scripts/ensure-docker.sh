#!/usr/bin/env bash
# Runs a command with a Docker engine: the one that answers, or else a throw-away one.
#
#   scripts/ensure-docker.sh COMMAND [ARG...]
#
# The throw-away engine needs root on Debian, with JDK 25, Maven, Node and micromamba (for Compose).
# It comes from Debian's packages, unpacked and not installed, and shares a private network with the command.
# That network has no way out: the base image is made of this machine's tools, and the jars are fetched beforehand.
set -euo pipefail
scripts=$(cd "$(dirname "$0")" && pwd)

if [ "${1:-}" != --inside ]; then
  if docker version >/dev/null 2>&1; then exec "$@"; fi
  if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
    echo 'No Docker engine answers. Start one, or run this as root on Debian for a throw-away one.' >&2
    exit 2
  fi
  node "$scripts/fetch-jars.mjs"
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  apt-get -qq update
  (cd "$scratch" && apt-get -qq -o APT::Sandbox::User=root download docker.io containerd runc tini iproute2 libbpf1 libmnl0 libelf1)
  for package in "$scratch"/*.deb; do dpkg-deb --extract "$package" "$scratch/tools"; done
  micromamba create --quiet --yes --prefix "$scratch/compose" --channel conda-forge docker-compose
  # The engine's mounts go with their namespace, however it ends.
  unshare --net --mount "$0" --inside "$scratch" "$@"
  exit
fi

scratch=$2
shift 2
tools=$scratch/tools
export PATH=$PATH:$tools/usr/sbin:$tools/usr/bin:$tools/bin
LD_LIBRARY_PATH=$(echo "$tools"/usr/lib/*-linux-gnu) ip link set lo up

export DOCKER_HOST=unix://$scratch/docker.sock KAPPABENCH_BASE_IMAGE=kappabench-test-base
export DOCKER_CONFIG=$scratch/client DOCKER_BUILDKIT=0
install -D "$(find "$scratch/compose" -type f -name docker-compose -print -quit)" "$DOCKER_CONFIG/cli-plugins/docker-compose"
# With no common parent, each container gets a process's share of a busy machine, and not all of them one share.
echo '{"iptables": false, "ip-forward": false, "cgroup-parent": "/"}' >"$scratch/daemon.json"
setsid dockerd --config-file "$scratch/daemon.json" --host "$DOCKER_HOST" --pidfile "$scratch/dockerd.pid" \
  --data-root "$scratch/images" --exec-root "$scratch/run" &>"$scratch/dockerd.log" &
daemon=$!
trap 'kill $daemon; wait $daemon' EXIT

deadline=$((SECONDS + 60))
until docker version >/dev/null 2>&1; do
  if ((SECONDS > deadline)); then
    tail "$scratch/dockerd.log" >&2
    exit 1
  fi
  sleep 0.3
done

"$scripts/local-base-image.sh" "$KAPPABENCH_BASE_IMAGE"
"$@"
