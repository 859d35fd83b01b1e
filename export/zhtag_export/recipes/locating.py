"""Finding a recipe's files: public corpora are fetched, and the rest lie in the cache or at their paths."""

import logging
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from zhtag.errors import FileError
from zhtag.model.names import bundled_path
from zhtag_export.corpora.fetch import catalogue, fetch
from zhtag_export.recipes.files import RECIPES, recipe_fields, recipe_path
from zhtag_export.recipes.plan import BUNDLED, Plan, Source, checked

JIEBA = "jieba:"  # As the first part of a path, the folder of that package.

log = logging.getLogger("zhtag")


def _in_jieba(file: Path) -> Path:
    if (spec := find_spec("jieba")) is None or spec.origin is None:
        raise FileError(f"{file} comes with jieba: run pip install jieba")
    return Path(spec.origin).parent.joinpath(*file.parts[1:])


class _Locator:
    def __init__(self, cache: Path, mirror: str | None) -> None:
        self._cache, self._public, self._fetched = cache, catalogue(mirror), set[str]()

    def __call__(self, file: Path) -> Path:
        if file.parts[:1] == (JIEBA,):
            return _in_jieba(file)
        # The file itself, or the archive that it is a member of.
        public = self._public.get(file.as_posix()) or self._public.get(file.parent.as_posix())
        if public and public.name not in self._fetched:
            fetch(public, self._cache)
            self._fetched.add(public.name)
            log.info("%s: by %s. %s.", public.name, public.credit, public.terms)
        return self._cache / file if public or (self._cache / file).exists() else file


def located_plan(name: str, cache: Path, mirror: str | None, texts: Sequence[Path]) -> Plan:
    """`texts` take the place of the recipe's optional text."""
    plan, locate = checked(Plan, recipe_fields(name)), _Locator(cache, mirror)
    plan.exclude = list(map(locate, plan.exclude))
    sources: list[Source] = []
    for source in plan.sources:
        source.file = locate(source.file)
        if source.optional and texts:
            share = source.share and source.share / len(texts)
            sources += [Source(file=file, share=share) for file in texts]
        elif source.optional and not source.file.exists():
            log.warning("going on without %s; --text gives other unlabelled text", source.file)
        else:
            sources.append(source)
    plan.sources = sources
    for source in plan.dev:
        source.file = locate(source.file)
    for word_list in plan.lexicon.lists if plan.lexicon else ():
        word_list.file = locate(word_list.file)
    if plan.names:
        places = (recipe_path(name).parent / plan.names, plan.names, RECIPES / plan.names)
        plan.names = next(filter(Path.exists, places), plan.names)
    if plan.distill and plan.distill.student == BUNDLED:
        plan.distill.student = bundled_path()
    return plan
