import json
import re
import shutil
import subprocess

import httpx
import pytest
import yaml

from servers import ROOT, free_port, wait_for

pytestmark = pytest.mark.skipif(not shutil.which("promtool"), reason="needs prometheus and promtool")
FOLDER = ROOT / "deploy/prometheus"


def promtool(*arguments, given=None):
    ended = subprocess.run(["promtool", *arguments], input=given, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout + ended.stderr


def test_the_configuration_is_valid_and_each_alert_fires_when_it_should():
    promtool("check", "config", FOLDER / "prometheus.yml")
    promtool("test", "rules", ROOT / "tests/data/alerts_test.yml")


def test_the_metrics_are_well_formed_and_hold_all_that_alerts_use(server):
    server.ask("/ner", text="北京")
    metrics = server.get("/metrics").text
    promtool("check", "metrics", given=metrics)
    used = (FOLDER / "alerts.yml").read_text() + (ROOT / "deploy/kubernetes/zhtag.yml").read_text()
    assert set(re.findall(r"zhtag_\w+", used)) <= set(re.findall(r"^zhtag_\w+", metrics, re.MULTILINE))


def test_alerts_and_the_dashboard_watch_every_tagging_route(server):
    paths = server.get("/openapi.json").json()["paths"]
    routes = {path.removeprefix("/") for path, methods in paths.items() if "post" in methods}
    for file in (FOLDER / "alerts.yml", ROOT / "deploy/grafana/dashboards/zhtag.json"):
        watched = re.findall(r"route=~\S+?/\((.*?)\)", file.read_text())
        assert watched and all(set(each.split("|")) == routes for each in watched), file


def test_prometheus_scrapes_and_every_dashboard_query_has_an_answer(server, tmp_path):
    config = yaml.safe_load((FOLDER / "prometheus.yml").read_text())
    config["global"]["scrape_interval"] = "200ms"
    config["rule_files"] = [str(FOLDER / name) for name in config["rule_files"]]
    config["scrape_configs"][0]["static_configs"] = [{"targets": [f"127.0.0.1:{server.port}"]}]
    (tmp_path / "config.yml").write_text(yaml.safe_dump(config))
    dashboard = json.loads((ROOT / "deploy/grafana/dashboards/zhtag.json").read_text())
    queries = [target["expr"] for panel in dashboard["panels"] for target in panel["targets"]]
    address = f"127.0.0.1:{free_port()}"

    def answered(query):
        server.ask("/ner", text="北京")
        reply = httpx.get(
            f"http://{address}/api/v1/query", params={"query": query.replace("$__rate_interval", "1m")}
        )
        return reply.is_success and any(
            float(each["value"][1]) >= 0 for each in reply.json()["data"]["result"]
        )

    command = [
        "prometheus",
        "--config.file=config.yml",
        f"--web.listen-address={address}",
        "--storage.tsdb.path=data",
    ]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
        try:
            for query in ['up{job="zhtag"} == 1', *queries]:
                assert wait_for(lambda query=query: answered(query))
        finally:
            process.terminate()
