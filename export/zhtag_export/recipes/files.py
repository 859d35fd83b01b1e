"""Reading recipes: their names, `extends` and presets."""

import tomllib
from pathlib import Path
from typing import Any

from zhtag.errors import InputError

RECIPES = Path(__file__).parent
_PRESETS = RECIPES / "presets.toml"
_ADD = "add_"

Fields = dict[str, Any]


def bundled_recipes() -> dict[str, Path]:
    return {path.stem: path for path in sorted(RECIPES.glob("*.toml")) if path != _PRESETS}


def recipe_path(name: str) -> Path:
    """A bundled recipe by name, or a TOML file."""
    return Path(name) if name.endswith(".toml") else RECIPES / f"{name}.toml"


def _toml(path: Path) -> Fields:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def merged(first: Fields, changes: Fields) -> Fields:
    """Tables merge, `add_KEY` lengthens the list KEY, and any other value replaces the first."""
    fields = dict(first)
    for key, value in changes.items():
        if isinstance(value, dict):
            old = fields.get(key)
            fields[key] = merged(old if isinstance(old, dict) else {}, value)
        elif key.startswith(_ADD) and isinstance(value, list):
            lengthened = key.removeprefix(_ADD)
            fields[lengthened] = [*fields.get(lengthened, ()), *value]
        else:
            fields[key] = value
    return fields


def check_length(fields: Fields, where: str) -> None:
    if fields.get("steps") and fields.get("epochs"):
        raise InputError(f"{where}: steps and epochs each set the run's length; give one")


def _extended(name: str, children: tuple[Path, ...]) -> Fields:
    path = recipe_path(name)
    if not path.is_file() or (path == _PRESETS):
        raise InputError(f"no recipe {name}; give {', '.join(bundled_recipes())}, or a .toml file")
    if path.resolve() in children:
        raise InputError(f"{path} extends itself")
    own = _toml(path)
    check_length(own, str(path))
    inherited: Fields = {}
    parents = own.pop("extends", [])
    if not isinstance(parents, list):
        parents = [parents] if parents else []
    for parent in map(str, parents):
        # A file is looked for beside the recipe that names it.
        parent = str(path.parent / parent) if parent.endswith(".toml") else parent
        inherited = merged(inherited, _extended(parent, (*children, path.resolve())))
    if "steps" in own:
        inherited.pop("epochs", None)
    if "epochs" in own:
        inherited.pop("steps", None)
    return merged(inherited, own)


def _with_preset(source: Any) -> Any:
    if not isinstance(source, dict) or "preset" not in source:
        return source
    presets, name = _toml(_PRESETS), str(source.pop("preset"))
    if name not in presets:
        raise InputError(f"no preset {name}; there are {', '.join(presets)}")
    return merged(presets[name], source)


def preset_files() -> set[Path]:
    return {Path(preset["file"]) for preset in _toml(_PRESETS).values()}


def recipe_fields(name: str) -> Fields:
    fields = _extended(name, ())
    if isinstance(fields.get("sources"), list):
        fields["sources"] = list(map(_with_preset, fields["sources"]))
    return fields
