"""What several workers share through a folder, so that one that replaces another is just like it."""

import shutil
from pathlib import Path

from zhtag.errors import ModelError
from zhtag.model.folder import MANIFEST, default_path, open_folder


def copy_model(model: Path | None, target: Path) -> None:
    """The workers load this copy, whatever becomes of the user's folder. They check it as they do."""
    folder = open_folder(model or default_path())
    target.mkdir()
    try:
        for file in folder.path.iterdir():
            if file.name in (MANIFEST, *folder.manifest.files):
                shutil.copyfile(file, target / file.name)
    except OSError as error:
        raise ModelError(
            f"the workers' copy of the model cannot be made in {target.parent}: {error.strerror}; "
            "TMPDIR names another place"
        ) from None
