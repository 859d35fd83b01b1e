import shutil
import subprocess
import sys

import pytest

from zhtag import DeviceError, ModelError
from zhtag.cli.main import main
from zhtag.model.cuda import cuda_devices
from zhtag.model.folder import WEIGHTS, open_folder
from zhtag.model.names import bundled_path
from zhtag.model.placement import check_device
from zhtag.model.session import Session

OVERWRITING = """
import pathlib, sys, zhtag
tagger = zhtag.Tagger.load(sys.argv[1], "cpu", precision=sys.argv[2])
before = tagger.analyze("林晓舟昨天从杭州飞到成都。")
for keep in (1, 0):  # Other bytes, then the moment at which a copy has only truncated.
    for path in pathlib.Path(sys.argv[1]).iterdir():
        path.write_bytes(path.read_bytes()[::-1] * keep)
    assert tagger.analyze("林晓舟昨天从杭州飞到成都。") == before
"""


@pytest.mark.parametrize("name", ["auto", "cpu", "cuda", "cuda:0", "cuda:12"])
def test_the_names_of_devices(name):
    assert check_device(name) == name


@pytest.mark.parametrize("name", ["gpu", "cuda:", "cuda:-1", "cuda:١", "cuda:0\n", "cpu:0", "", None, 0])
def test_another_name_is_refused(tiny, name):
    with pytest.raises(ValueError, match="none of auto, cuda, cuda:N and cpu"):
        check_device(name)
    with pytest.raises(DeviceError, match="none of"):
        Session(tiny.folder, name)


def test_a_gpu_that_is_not_there_is_refused(tiny):
    assert (tiny.session.device, tiny.session.device_id) == ("cpu", None)
    with pytest.raises(DeviceError, match=r"CUDA is not live|there is no cuda:"):
        Session(tiny.folder, f"cuda:{cuda_devices()}")


@pytest.mark.parametrize("precision", ["int8", "fp32"])
def test_writing_over_a_folder_leaves_its_running_model_alone(tmp_path, precision):
    """In a process of its own, since a mapped file that shrinks kills with SIGBUS."""
    folder = shutil.copytree(bundled_path(), tmp_path / "model")
    subprocess.run([sys.executable, "-c", OVERWRITING, folder, precision], check=True)


def test_so_does_writing_over_a_transformer(tiny_folder, tmp_path):
    folder = shutil.copytree(tiny_folder, tmp_path / "model")
    subprocess.run([sys.executable, "-c", OVERWRITING, folder, "int8"], check=True)


def test_a_folder_that_changes_while_it_is_opened_is_refused(tiny_folder, tmp_path):
    folder = open_folder(shutil.copytree(tiny_folder, tmp_path / "model"))
    shutil.copy(bundled_path() / WEIGHTS, folder.path)
    with pytest.raises(ModelError, match=f"has changed since it was opened: {WEIGHTS}"):
        Session(folder, "cpu")


def test_the_command_line_takes_a_gpus_number(capsys, tmp_path):
    (tmp_path / "text.txt").write_text("北京", "utf-8")
    with pytest.raises(SystemExit, match=r"CUDA is not live|there is no cuda:99"):
        main(["segment", str(tmp_path / "text.txt"), "--device", "cuda:99"])
    with pytest.raises(SystemExit):
        main(["segment", "--device", "cuda:x"])
    assert "none of auto, cuda, cuda:N and cpu" in capsys.readouterr().err
