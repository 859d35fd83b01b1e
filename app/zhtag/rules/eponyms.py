"""Diseases, drugs and tests that a model takes for people: they are named after one, or sound so.

The more a word looks like someone's name, the more it takes to spare it. The words are in eponyms.toml.
"""

import re
import tomllib
from importlib.resources import files

from ahocorasick_rs import AhoCorasick

from zhtag.rules.pii.name_forms import FULL_NAME
from zhtag.rules.surnames import GIVEN, SURNAME

_TABLE = tomllib.loads(files(__package__).joinpath("eponyms.toml").read_text("utf-8"))
_REACH = 8


def _one_of(table: str, *keys: str) -> str:
    """A pattern for the words there, the longest first."""
    words = [word for key in keys for word in _TABLE[table][key].split()]
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})"


def _characters(*keys: str) -> str:
    return f"[{''.join(line for key in keys for line in _TABLE['characters'][key].split())}]"


_TERMS = AhoCorasick([term for terms in _TABLE["terms"].values() for term in terms.split()])
_BRANDS = frozenset(_TABLE["brands"]["known"].split())
_IN_NO_NAME = re.compile(_characters("in_no_name"))
_SYLLABLE = _characters("in_drugs")
_GENERIC_NAME = re.compile(
    f"{_SYLLABLE}{{2,6}}{_one_of('stems', 'sure', 'likely')}|{_SYLLABLE}{_one_of('stems', 'sure')}"
    f"|{_one_of('stems', 'first')}{_SYLLABLE}{{0,3}}"
)
_SURE_STEM = re.compile(rf"{_one_of('stems', 'sure')}\Z")

_SOUND = _characters("in_drugs", "in_foreign_names")
_SOUNDS = re.compile(f"{_SOUND}(?:-?{_SOUND})*")
_FOREIGN_GIVEN_NAMES = frozenset(_TABLE["people"]["foreign_given_names"].split())
_SURNAMED = re.compile(f"[小老阿]?{SURNAME}")
_CHINESE_NAME = re.compile(f"{_SURNAMED.pattern}[一-鿿]{{0,2}}|[一-鿿]?[{GIVEN}]{{1,2}}")

_BEFORE_A_TERM = re.compile(rf"{_one_of('before', 'a_term')}[了过]?[ :\"]{{0,4}}\Z")
_BEFORE_A_PERSON = re.compile(rf"{_one_of('before', 'a_person')}\Z")
_END = f"(?:(?![一-鿿])|{_one_of('after', 'the_end')})"
_NO_OTHER_WORD = f"(?!{_one_of('after', 'nothing')})"
_KINDS = ("any_name", "a_form", "a_foreign_name", "a_foreign_name_alone", "a_doubtful_name")
_ENDS_A_TERM = re.compile(f"{_one_of('after', *_KINDS)}?{_END}")
_AFTER_ANY_NAME = re.compile(
    f"{_NO_OTHER_WORD}(?:{_one_of('after', 'any_name')}"
    f"|氏(?:{_one_of('after', *_KINDS)}|[液点腺管囊]|[一-鿿]{{0,3}}[炎瘤病术]))"
)
_AFTER_A_BRAND = re.compile(
    f"{_NO_OTHER_WORD}{_one_of('after', 'a_form')}| ?[0-9.]{{1,6}} ?(?:mg|ml|ug|g|毫克|毫升|克)(?![a-z])"
)
# The model may have stopped short of the name's end, or of its partner: 格林-巴利综合征.
_REST_OF_A_NAME = f"{_SOUND}?(?:[-·]{_SOUND}{{1,5}})?"
_AFTER_A_FOREIGN_NAME = re.compile(
    f"{_REST_OF_A_NAME}{_NO_OTHER_WORD}"
    f"(?:{_one_of('after', 'any_name', 'a_foreign_name')}|{_one_of('after', 'a_foreign_name_alone')}{_END})"
)
_AFTER_A_DOUBTFUL_NAME = re.compile(f"{_REST_OF_A_NAME}{_one_of('after', 'a_doubtful_name')}{_END}")


def is_eponym(text: str, start: int, end: int, *, is_doubtful: bool = False) -> bool:
    """Whether a name in a plain text is a medical term, or part of one.

    王西林 is no drug, and 李娜骨折 no kind of fracture. `is_doubtful` says that the model is unsure.
    """
    origin, name = max(start - _REACH, 0), text[start:end]
    if name in _BRANDS or _is_listed(text, start, end):
        return True
    if _BEFORE_A_TERM.search(text, origin, start) and _ENDS_A_TERM.match(text, end):
        return True
    if _AFTER_ANY_NAME.match(text, end - name.endswith("氏")):
        # In 李明唐氏综合征, the model may have taken 李明唐.
        return len(name) < 3 or not _is_someone(name)
    if _is_someone(name):
        return False
    if _is_in_a_generic_name(text, start, end) or _is_spelt_as_a_term(name):
        return True
    is_foreign = bool(_SOUNDS.fullmatch(name))
    if _CHINESE_NAME.fullmatch(name) and not (is_foreign and len(name) > 2):
        return False
    if _SURE_STEM.search(name):
        return True
    if _BEFORE_A_PERSON.search(text, origin, start):
        return False
    if _AFTER_A_BRAND.match(text, end):
        return True
    kind = _AFTER_A_FOREIGN_NAME.match(text, end) or (is_doubtful and _AFTER_A_DOUBTFUL_NAME.match(text, end))
    return is_foreign and bool(kind)


def _is_listed(text: str, start: int, end: int) -> bool:
    origin = max(start - _REACH, 0)
    terms = _TERMS.find_matches_as_indexes(text[origin : end + _REACH], overlapping=True)
    return any(origin + first <= start and end <= origin + last for _, first, last in terms)


def _is_someone(name: str) -> bool:
    """Also where the model took a word beside the name along, as in 王明肝."""
    if "·" in name or name in _FOREIGN_GIVEN_NAMES:
        return True
    full_name = FULL_NAME.match(name)
    is_part_of_a_word = _SOUNDS.fullmatch(name) or _GENERIC_NAME.fullmatch(name)
    return bool(full_name and (full_name[0] == name or not is_part_of_a_word))


def _is_spelt_as_a_term(name: str) -> bool:
    """No name follows the last medical character, as one does in 肝科王明."""
    found = list(_IN_NO_NAME.finditer(name, 0, 2 if _SURNAMED.match(name) else len(name)))
    return bool(found) and not FULL_NAME.search(name, found[-1].end())


def _is_in_a_generic_name(text: str, start: int, end: int) -> bool:
    """A model often takes a part of one: the 丁 of 法莫替丁. In 卡特阿莫西林过敏, the drug needs no 卡特."""
    if end - start > 1 and _GENERIC_NAME.match(text, end):
        return False
    drugs = (_GENERIC_NAME.match(text, first) for first in range(max(start - _REACH, 0), start + 1))
    return any(drug and end <= drug.end() for drug in drugs)
