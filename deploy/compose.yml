# What the two compose files in the root share.
services:
  zhtag:
    build:
      context: ..
      # Mirrors, each taken from the environment if it is set there.
      args: [PYTHON_IMAGE, DEBIAN_MIRROR, PIP_INDEX_URL, HF_ENDPOINT, HF_HUB_DISABLE_XET]
    ports: ["${ZHTAG_BIND:-127.0.0.1}:${ZHTAG_PORT:-8000}:8000"]
    environment:
      ZHTAG_API_KEY: ${ZHTAG_API_KEY:-}
      ZHTAG_WORKERS: ${ZHTAG_WORKERS:-1}
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    stop_grace_period: 130s # The default deadline, and a little more.
    restart: unless-stopped
  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    restart: unless-stopped
  grafana:
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/provisioning/dashboards/zhtag.json
    # One mount of the whole folder would hide the image's plugins/ and alerting/, which Grafana reads too.
    volumes:
      - ./grafana/datasources:/etc/grafana/provisioning/datasources:ro
      - ./grafana/dashboards:/etc/grafana/provisioning/dashboards:ro
    restart: unless-stopped
