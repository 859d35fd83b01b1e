apiVersion: 1
providers:
  - { name: zhtag, type: file, options: { path: /etc/grafana/provisioning/dashboards } }
