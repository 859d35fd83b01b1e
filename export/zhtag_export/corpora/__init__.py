"""Reading labelled files, and fetching the public ones."""

from zhtag.moved import keep_old_paths

_FORMATS = f"{__name__}.formats"

keep_old_paths(
    {
        f"{__name__}.column_formats": (f"{_FORMATS}.conll", f"{_FORMATS}.conllu"),
        f"{__name__}.json_formats": f"{_FORMATS}.jsonl",
        f"{__name__}.line_formats": (f"{_FORMATS}.words", f"{_FORMATS}.word_pos", f"{_FORMATS}.tagged"),
    }
)
