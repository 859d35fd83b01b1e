import json
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path, PurePosixPath

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from servers import ROOT
from zhtag.service.settings import Settings, variable

DOCKERFILE = (ROOT / "Dockerfile").read_text()
VARIABLES = set(map(variable, Settings.model_fields))


def compose_command():
    for command in (["docker", "compose"], ["docker-compose"]):
        if (
            shutil.which(command[0])
            and not subprocess.run([*command, "version"], capture_output=True).returncode
        ):
            return command
    pytest.skip("needs Docker Compose")


def compose_services(*arguments, cwd=ROOT):
    ended = subprocess.run(
        [*compose_command(), *arguments, "config"], cwd=cwd, capture_output=True, check=True
    )
    return yaml.safe_load(ended.stdout)["services"]


@pytest.mark.parametrize(
    ("file", "device", "model"),
    [("docker-compose.yml", "cuda", "base"), ("docker-compose.cpu.yml", "cpu", "")],
)
def test_compose_files(file, device, model, monkeypatch):
    monkeypatch.delenv("MODEL", raising=False)
    services = compose_services("-f", file)
    zhtag = services["zhtag"]
    assert zhtag["environment"]["ZHTAG_DEVICE"] == zhtag["build"]["args"]["FLAVOR"] == device
    assert zhtag["build"]["args"]["MODEL"] == model
    assert f" AS {device}\nARG MODEL={model}\n" in DOCKERFILE
    assert ("nvidia" in json.dumps(zhtag.get("deploy"))) == (device == "cuda")
    assert set(zhtag["environment"]) <= VARIABLES
    assert [port["host_ip"] for each in services.values() for port in each["ports"]] == ["127.0.0.1"] * 3
    mounts = [
        mount for each in services.values() for mount in each.get("volumes", ()) if mount["type"] == "bind"
    ]
    sources = {mount["target"]: Path(mount["source"]) for mount in mounts}
    assert sources == {
        "/etc/prometheus": ROOT / "deploy/prometheus",
        "/etc/grafana/provisioning/datasources": ROOT / "deploy/grafana/datasources",
        "/etc/grafana/provisioning/dashboards": ROOT / "deploy/grafana/dashboards",
    }
    home = PurePosixPath(services["grafana"]["environment"]["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"])
    (provider,) = yaml.safe_load((sources[str(home.parent)] / "provider.yml").read_text())["providers"]
    assert (sources[provider["options"]["path"]] / home.name).is_file()


@pytest.mark.parametrize("file", ["docker-compose.yml", "docker-compose.cpu.yml"])
def test_the_build_gets_the_mirrors_that_are_set_and_no_empty_ones(file, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", "https://mirror.example/simple")
    monkeypatch.delenv("HF_ENDPOINT", raising=False)
    build = compose_services("-f", file)["zhtag"]["build"]
    assert build["args"]["PIP_INDEX_URL"] == "https://mirror.example/simple"
    assert build["args"].get("HF_ENDPOINT") is None and Path(build["context"]) == ROOT
    shared = yaml.safe_load((ROOT / "deploy/compose.yml").read_text())["services"]["zhtag"]["build"]["args"]
    assert set(shared) <= set(re.findall(r"^ARG (\w+)", DOCKERFILE, re.MULTILINE))


def test_the_manuals_override_file_works_with_both_of_its_commands(tmp_path):
    shutil.copytree(ROOT / "deploy", tmp_path / "deploy")
    for file in ("docker-compose.yml", "docker-compose.cpu.yml"):
        shutil.copy(ROOT / file, tmp_path)
    manual = (ROOT / "docs/deployment.md").read_text("utf-8")
    section = manual.partition("### Your own model or options\n")[2].partition("\n#")[0]
    (tmp_path / "docker-compose.override.yml").write_text(
        re.search(r"```yaml\n(.*?)```", section, re.DOTALL)[1]
    )
    devices = []
    for flags in re.findall(r"^docker compose (.*?)up", section, re.MULTILINE):
        zhtag = compose_services(*flags.split(), cwd=tmp_path)["zhtag"]
        assert zhtag["environment"]["ZHTAG_MODEL"] == zhtag["volumes"][0]["target"]
        assert set(zhtag["environment"]) <= VARIABLES
        devices.append(zhtag["environment"]["ZHTAG_DEVICE"])
    assert devices == ["cuda", "cpu"]


def test_kubernetes_manifests_fit_the_schemas():
    path = ROOT / "deploy/kubernetes/zhtag.yml"
    command = [Path(sys.executable).with_name("kubernetes-validate"), "--strict", path]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert ended.returncode == 0 and ended.stdout.count("passed") == 4, ended.stdout + ended.stderr
    assert set(re.findall(r"ZHTAG_\w+", path.read_text())) <= VARIABLES


def test_a_rollout_needs_no_spare_gpu_and_leaves_a_pod_serving():
    documents = yaml.safe_load_all((ROOT / "deploy/kubernetes/zhtag.yml").read_text())
    specs = {each["kind"]: each["spec"] for each in documents}
    rollout = specs["Deployment"]["strategy"]["rollingUpdate"]
    assert (
        rollout["maxSurge"] == 0 < rollout["maxUnavailable"] < specs["HorizontalPodAutoscaler"]["minReplicas"]
    )


def test_the_dockerfile_passes_hadolint():
    program = Path(sys.executable).with_name("hadolint")
    if not program.exists():
        pytest.skip("needs hadolint, which the dev extra installs on Linux")
    ended = subprocess.run([program, "--no-color", ROOT / "Dockerfile"], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout + ended.stderr


def test_the_cuda_pins_are_the_cpu_pins_and_nvidias():
    cpu, cuda = (
        set((ROOT / f"deploy/requirements-{name}.txt").read_text().splitlines()) for name in ("cpu", "cuda")
    )
    assert all("==" in line or line.startswith("#") for line in cuda)
    assert cpu < cuda and all(line.startswith("nvidia-") for line in cuda - cpu)


def test_the_pins_meet_the_dependencies():
    """Else run `make lock`."""
    lines = (ROOT / "deploy/requirements-cpu.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for needed in map(Requirement, project["dependencies"]):
        pinned = [
            each.version
            for pin in pins
            if pin.name == canonicalize_name(needed.name)
            for each in pin.specifier
        ]
        assert pinned and all(version in needed.specifier for version in pinned), needed
