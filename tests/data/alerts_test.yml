# For promtool: a healthy service fires no alert, and a sick one fires all seven.
rule_files:
- ../../deploy/prometheus/alerts.yml
tests:
- interval: 1m
  input_series:
  - series: up{job="zhtag",instance="a"}
    values: 1x20
  - series: zhtag_requests_total{job="zhtag",instance="a",route="/ner",status="200"}
    values: 0+1000x20
  - series: zhtag_requests_total{job="zhtag",instance="a",route="/ner",status="500"}
    values: 0+1x20
  - series: zhtag_requests_total{job="zhtag",instance="a",route="/health/ready",status="503"}
    values: 0+100x20
  - series: zhtag_requests_total{job="zhtag",instance="a",route="/ner",status="429"}
    values: 5x20
  - series: zhtag_unready_workers{job="zhtag",instance="a"}
    values: '0x20'
  - series: zhtag_queue_duration_seconds_bucket{job="zhtag",instance="a",le="0.5"}
    values: 0+100x20
  - series: zhtag_queue_duration_seconds_bucket{job="zhtag",instance="a",le="5"}
    values: 0+100x20
  - series: zhtag_queue_duration_seconds_bucket{job="zhtag",instance="a",le="+Inf"}
    values: 0+100x20
  - series: zhtag_model_info{job="zhtag",instance="a",device="cpu"}
    values: _x5 1x15
  - series: zhtag_dictionary_broken{job="zhtag",instance="a"}
    values: '0x20'
  promql_expr_test:
  - expr: count by (alertname) (ALERTS{alertstate="firing"})
    eval_time: 19m
    exp_samples: []
- interval: 1m
  input_series:
  - series: up{job="zhtag",instance="a"}
    values: '0x20'
  - series: zhtag_requests_total{job="zhtag",instance="a",route="/ner",status="200"}
    values: 0+1000x20
  - series: zhtag_requests_total{job="zhtag",instance="a",route="/ner",status="500"}
    values: 0+100x20
  - series: zhtag_requests_total{job="zhtag",instance="a",route="/health/ready",status="503"}
    values: 0+100x20
  - series: zhtag_requests_total{job="zhtag",instance="a",route="/ner",status="429"}
    values: 0+5x20
  - series: zhtag_unready_workers{job="zhtag",instance="a"}
    values: 1x20
  - series: zhtag_queue_duration_seconds_bucket{job="zhtag",instance="a",le="0.5"}
    values: 0+10x20
  - series: zhtag_queue_duration_seconds_bucket{job="zhtag",instance="a",le="5"}
    values: 0+100x20
  - series: zhtag_queue_duration_seconds_bucket{job="zhtag",instance="a",le="+Inf"}
    values: 0+100x20
  - series: zhtag_model_info{job="zhtag",instance="a",device="cpu"}
    values: _x5 1x15
  - series: zhtag_dictionary_broken{job="zhtag",instance="a"}
    values: 1x20
  - series: zhtag_model_info{job="zhtag",instance="a",device="cuda"}
    values: 1x4
  promql_expr_test:
  - expr: count by (alertname) (ALERTS{alertstate="firing"})
    eval_time: 19m
    exp_samples:
    - labels: '{alertname="ZhtagDown"}'
      value: 1
    - labels: '{alertname="ZhtagErrors"}'
      value: 1
    - labels: '{alertname="ZhtagNotReady"}'
      value: 1
    - labels: '{alertname="ZhtagOverloaded"}'
      value: 1
    - labels: '{alertname="ZhtagSlowQueue"}'
      value: 1
    - labels: '{alertname="ZhtagLeftTheGpu"}'
      value: 1
    - labels: '{alertname="ZhtagDictionaryBroken"}'
      value: 1
# On Kubernetes: another program's pod is down, then one of ours, and at last none of ours is left.
- interval: 1m
  input_series:
  - series: up{job="kubernetes-pods",app="other",instance="a"}
    values: '0x30'
  - series: up{job="kubernetes-pods",app="zhtag",instance="b"}
    values: 1x19 stale
  - series: up{job="kubernetes-pods",app="zhtag",instance="c"}
    values: 1x9 0x9 stale
  promql_expr_test:
  - expr: ALERTS{alertstate="firing"}
    eval_time: 9m
    exp_samples: []
  - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
    eval_time: 15m
    exp_samples:
    - labels: '{alertname="ZhtagDown",instance="c"}'
      value: 1
  - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
    eval_time: 25m
    exp_samples:
    - labels: '{alertname="ZhtagDown"}'
      value: 1
