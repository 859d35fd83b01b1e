"""Finding a recipe's files: public corpora are fetched, and the rest lie in the cache or at their paths."""

import logging
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from zhtag.errors import FileError
from zhtag_export.corpora.fetch import PublicFile, catalogue, fetch
from zhtag_export.recipes.files import RECIPES, preset_files, recipe_path
from zhtag_export.recipes.plan import Plan, Source, WordList

JIEBA = "jieba:"  # As the first part of a path, the folder of that package.

T = TypeVar("T", Source, WordList)

log = logging.getLogger("zhtag")


def _in_jieba(file: Path) -> Path:
    if (spec := find_spec("jieba")) is None or spec.origin is None:
        raise FileError(f"{file} comes with jieba: run pip install jieba")
    return Path(spec.origin).parent.joinpath(*file.parts[1:])


class _Locator:
    def __init__(self, cache: Path, mirror: str | None) -> None:
        self._cache, self._public, self._of_presets = cache, catalogue(mirror), preset_files()
        self._fetched: set[str] = set()
        self.known_files: set[Path] = set()  # Those found so far that are not the user's own.

    def __call__(self, file: Path) -> Path:
        # The file itself, or the archive that it is a member of.
        public = self._public.get(file.as_posix()) or self._public.get(file.parent.as_posix())
        from_jieba = file.parts[:1] == (JIEBA,)
        if public:
            self._fetch(public)
        path = self._cache / file
        if from_jieba:
            path = _in_jieba(file)
        elif not public and not path.exists():
            path = file
        if public or from_jieba or file in self._of_presets or file.is_relative_to(RECIPES):
            self.known_files.add(path)
        return path

    def _fetch(self, public: PublicFile) -> None:
        if public.name not in self._fetched:
            fetch(public, self._cache)
            self._fetched.add(public.name)
            log.info("%s: by %s. %s.", public.name, public.credit, public.terms)

    def moved(self, item: T) -> T:
        return item.model_copy(update={"file": self(item.file)})


def _with_texts(source: Source, texts: Sequence[Path]) -> list[Source]:
    """The user's texts take the place of a recipe's optional one."""
    if not source.optional:
        return [source]
    if texts and not source.tasks:
        share = source.share and source.share / len(texts)
        return [Source(file=file, share=share) for file in texts]
    if not source.file.exists():
        advice = "" if source.tasks else "; --text gives other unlabelled text"
        log.warning("going on without %s%s", source.file, advice)
        return []
    return [source]


def located(plan: Plan, recipe: str, cache: Path, mirror: str | None, texts: Sequence[Path]) -> Plan:
    """The plan of a recipe, with the paths at which its files really lie."""
    locate = _Locator(cache, mirror)
    changes: dict[str, Any] = {
        "exclude": [locate(file) for file in plan.exclude],
        "sources": [each for source in plan.sources for each in _with_texts(locate.moved(source), texts)],
        "dev": [locate.moved(source) for source in plan.dev],
        "name_lists": [locate.moved(word_list) for word_list in plan.name_lists],
    }
    if plan.lexicon:
        lists = [locate.moved(word_list) for word_list in plan.lexicon.lists]
        changes["lexicon"] = plan.lexicon.model_copy(update={"lists": lists})
    if plan.names:
        places = (recipe_path(recipe).parent / plan.names, plan.names, RECIPES / plan.names)
        names = next(filter(Path.exists, places), plan.names)
        changes["names"] = locate(names.absolute())
    return plan.model_copy(update=changes | {"known_files": frozenset(locate.known_files)})
