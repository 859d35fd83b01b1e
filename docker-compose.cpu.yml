# The same as docker-compose.yml, without a GPU.
# With -f, Compose reads no override file by itself: add -f docker-compose.override.yml if you have one.
name: zhtag
services:
  zhtag:
    extends: { file: deploy/compose.yml, service: zhtag }
    image: zhtag:cpu
    build: { context: ., args: { FLAVOR: cpu, MODEL: "${MODEL:-}" } }
    environment: { ZHTAG_DEVICE: cpu }
  prometheus:
    extends: { file: deploy/compose.yml, service: prometheus }
  grafana:
    extends: { file: deploy/compose.yml, service: grafana }
volumes:
  prometheus:
