"""`make gpu-check` itself, so that its first run on a GPU is not its first run."""

from servers import ROOT

SCRIPT = ROOT / "benchmarks/check_gpu.py"


def check(cuda, model, tmp_path):
    (tmp_path / "gold.txt").write_text("他 在 北京\n明天 下雨\n", "utf-8")
    small = "--text", tmp_path / "gold.txt", "--gold", f"fine={tmp_path}/gold.txt", "--characters", 100
    return cuda.python(SCRIPT, "--model", model, *small)


def test_it_runs_to_its_end_on_cuda(cuda, zero_folder, tmp_path):
    ended = check(cuda, zero_folder, tmp_path)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    for part in ("CUDAExecutionProvider is live", "fine F1 on 2 sentences", "bare session", "1 client"):
        assert part in ended.stdout


def test_it_fails_on_a_gpu_that_answers_wrongly(cuda, tiny_folder, tmp_path):
    ended = check(cuda, tiny_folder, tmp_path)
    assert ended.returncode == 1 and "FAILED: cuda:0 cannot run the model" in ended.stderr
