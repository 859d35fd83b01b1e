groups:
- name: zhtag
  rules:
  - alert: ZhtagDown
    # On Kubernetes the job is shared by all pods, which differ in `app`. A pod that is gone leaves no `up`.
    expr: >-
      up{job="zhtag"} == 0 or up{app="zhtag"} == 0
      or absent(up{job="zhtag"} or up{app="zhtag"})
    for: 1m
    labels:
      severity: critical
    annotations:
      summary: An instance of zhtag does not answer scrapes, or there is none
  - alert: ZhtagErrors
    expr: >-
      sum by (instance) (rate(zhtag_requests_total{route=~"/(segment|ner|analyze|redact|restore|split|keywords|hf)",status=~"5.."}[5m]))
      / sum by (instance) (rate(zhtag_requests_total{route=~"/(segment|ner|analyze|redact|restore|split|keywords|hf)"}[5m]))
      > 0.01
    for: 5m
    labels:
      severity: critical
    annotations:
      summary: Over 1% of requests fail or pass their deadline
  - alert: ZhtagNotReady
    expr: zhtag_unready_workers > 0
    for: 3m
    labels:
      severity: critical
    annotations:
      summary: A worker's model keeps failing, or it cannot finish draining
  - alert: ZhtagOverloaded
    expr: sum by (instance) (rate(zhtag_requests_total{status="429"}[5m])) > 0
    for: 10m
    labels:
      severity: warning
    annotations:
      summary: Requests are refused because the queue is full
  - alert: ZhtagSlowQueue
    expr: histogram_quantile(0.99, sum by (instance, le) (rate(zhtag_queue_duration_seconds_bucket[5m]))) > 1
    for: 10m
    labels:
      severity: warning
    annotations:
      summary: Requests wait over a second for their first batch
  - alert: ZhtagLeftTheGpu
    expr: zhtag_model_info{device="cpu"} > 0 and on (instance) max_over_time(zhtag_model_info{device="cuda"}[1d]) > 0
    for: 1m
    labels:
      severity: warning
    annotations:
      summary: zhtag ran on CUDA within the last day and now runs on the CPU
  - alert: ZhtagDictionaryBroken
    expr: zhtag_dictionary_broken > 0
    for: 1m
    labels:
      severity: warning
    annotations:
      summary: A changed dictionary did not load, and the old one is still in use
