# The GPU service, with Prometheus and Grafana. Without a GPU: docker compose -f docker-compose.cpu.yml up
name: zhtag
services:
  zhtag:
    extends: { file: deploy/compose.yml, service: zhtag }
    image: zhtag:cuda
    build: { context: ., args: { FLAVOR: cuda, MODEL: "${MODEL:-base}" } }
    environment: { ZHTAG_DEVICE: cuda }
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]
  prometheus:
    extends: { file: deploy/compose.yml, service: prometheus }
  grafana:
    extends: { file: deploy/compose.yml, service: grafana }
volumes:
  prometheus:
