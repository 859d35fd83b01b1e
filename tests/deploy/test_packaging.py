import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path, PurePosixPath

import pytest
import yaml

from servers import ROOT, Server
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


@pytest.mark.parametrize(
    ("file", "device", "model"),
    [("docker-compose.yml", "cuda", "base"), ("docker-compose.cpu.yml", "cpu", "")],
)
def test_compose_files(file, device, model, monkeypatch):
    monkeypatch.delenv("MODEL", raising=False)
    output = subprocess.run(
        [*compose_command(), "-f", file, "config"], cwd=ROOT, capture_output=True, check=True
    )
    services = yaml.safe_load(output.stdout)["services"]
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


@pytest.mark.skipif(not os.environ.get("CI"), reason="downloads packages; set CI=true")
def test_the_dockerfiles_steps_give_a_service_without_torch(tmp_path):
    source, venv = tmp_path / "src", tmp_path / "venv"
    variables = os.environ | {
        "VENV": str(venv),
        "FLAVOR": "cpu",
        "PATH": f"{Path(sys.executable).parent}:{os.defpath}",
    }
    for step, rest in re.findall(r"^(COPY|RUN) (?!--from)(.*)", DOCKERFILE, re.MULTILINE):
        if step == "RUN":
            subprocess.run(rest, shell=True, cwd=source, env=variables, check=True)
            continue
        *patterns, target = rest.split()
        (source / target).mkdir(parents=True, exist_ok=True)
        for path in (path for pattern in patterns for path in ROOT.glob(pattern)):
            shutil.copytree(path, source / target, dirs_exist_ok=True) if path.is_dir() else shutil.copy(
                path, source / target
            )
    shutil.rmtree(source)

    _, *check = json.loads(re.search(r"^ +CMD (.*)", DOCKERFILE, re.MULTILINE)[1])
    with Server(command=[venv / "bin/zhtag"], cwd=tmp_path) as server:
        assert server.ask("/segment", text="他在北京")["words"] == ["他", "在", "北京"]
        assert server.get("/").is_success and server.get("/page/main.js").is_success
        subprocess.run([venv / "bin/python", *check], env={"ZHTAG_PORT": str(server.port)}, check=True)
    refused = subprocess.run(
        [venv / "bin/zhtag", "train", "--recipe", "base"], capture_output=True, text=True
    )
    assert "`train` extra (torch" in refused.stderr
