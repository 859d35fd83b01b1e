#!/usr/bin/env bash
# Builds and starts the images with buildah, which needs no Docker engine. Needs root, and Linux on x86-64.
# usage: check-images.sh [cpu] [cuda]
# They are built on a stand-in for Python's image, unless PYTHON_IMAGE names a real one.
set -euo pipefail
cd "$(dirname "$0")/.."
export BUILDAH_ISOLATION=chroot

for program in buildah debootstrap curl; do
  command -v $program >/dev/null || { echo "needs $program: apt-get install buildah debootstrap curl" >&2; exit 1; }
done
if [ -z "${PYTHON_IMAGE:-}" ]; then
  PYTHON_IMAGE=localhost/zhtag-stand-in
  buildah images $PYTHON_IMAGE >/dev/null 2>&1 || deploy/stand-in.sh $PYTHON_IMAGE
fi

build() {
  local arguments=(--build-arg "PYTHON_IMAGE=$PYTHON_IMAGE" --build-arg "FLAVOR=$flavor") name
  for name in DEBIAN_MIRROR PIP_INDEX_URL HF_ENDPOINT HF_HUB_DISABLE_XET; do
    [ -z "${!name:-}" ] || arguments+=(--build-arg "$name=${!name}")
  done
  # Without the last flag, buildah skips the stage that `FROM ${FLAVOR}` names.
  buildah bud --format docker --tag "$image" "${arguments[@]}" --skip-unused-stages=false .
}

# The container shares this machine's network, so it gets a free port on loopback.
inside() { buildah run --env ZHTAG_HOST=127.0.0.1 --env "ZHTAG_PORT=$port" "$container" -- "$@"; }

# usage: expect TEXT ROUTE [BODY]
expect() {
  local reply
  reply=$(curl --silent --show-error --noproxy '*' "127.0.0.1:$port$2" ${3:+--data "$3"})
  [[ $reply == *"$1"* ]] || { echo "$image: $2 lacks $1: $reply" >&2; exit 1; }
  echo "$image: $2 has $1"
}

start() {
  local health_check
  health_check=$(sed -n 's/^ *CMD \["python", "-c", "\(.*\)"\]$/\1/p' Dockerfile)
  inside sh -c 'echo $$ >/tmp/pid && exec zhtag serve' &
  service=$!
  until inside python -c "$health_check" 2>/dev/null; do
    kill -0 $service # Fails if the service has exited.
    sleep 1
  done
}

stop() {
  inside sh -c 'kill "$(cat /tmp/pid)"'
  wait $service
}

check() {
  inside sh -c 'test "$(id -u)" = 10001 && ! command -v gcc'
  inside test -s /usr/share/doc/zhtag/LICENSE -a -s /usr/share/doc/zhtag/MODEL_CARD.md
  gpu_library=$(inside find /opt/zhtag -name libonnxruntime_providers_cuda.so)
  start
  expect '"words":["他","在","北京","工作"]' /segment '{"text": "他在北京工作"}'
  expect '"text":"北京","label":"LOC"' /ner '{"text": "他在北京工作"}'
  expect 'zhtag_requests_total{route="/ner",status="200"} 1.0' /metrics
  if [ "$flavor" = cuda ]; then
    test -n "$gpu_library"
    expect '"model":"zhtag-base' /info
  else
    test -z "$gpu_library"
  fi
  stop
}

flavors=("$@")
[ $# -gt 0 ] || flavors=(cpu cuda)
for flavor in "${flavors[@]}"; do (
  image=localhost/zhtag-check:$flavor
  build
  container=$(buildah from "$image")
  trap '[ -z "$(jobs -rp)" ] || stop; buildah rm "$container" >/dev/null; buildah rmi "$image" >/dev/null' EXIT
  port=$(buildah run "$container" -- python -c \
    'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
  check
  echo "$image passed. Its size, with the base image's: $(buildah images --format '{{.Size}}' "$image")"
); done
