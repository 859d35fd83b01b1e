"""The error for what jieba has and zhtag.jieba lacks."""

from zhtag.errors import ZhtagError


class Unsupported(ZhtagError, NotImplementedError, AttributeError):
    """Also an AttributeError, so that `hasattr` can ask."""

    def __init__(self, name: str, advice: str = "see docs/migrating.md") -> None:
        super().__init__(name, advice)

    def __str__(self) -> str:
        return "zhtag.jieba does not support {}; {}".format(*self.args)
