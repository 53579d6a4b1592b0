from contextlib import AbstractContextManager

from django.utils.translation import get_language, override, to_language

from tools.language import LOCALES, Language
from tools.report.sentences import Slot
from tools.report.wording import Wording


def page_language() -> Language:
    return "zh" if get_language() == "zh-hans" else "en"


def speaking(language: Language) -> AbstractContextManager[None]:
    return override(to_language(LOCALES[language]))


def worded(slot: Slot | None) -> str:
    """For sentences without figures."""
    return Wording({}, page_language()).text(slot) if slot else ""
