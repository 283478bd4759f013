"""Recognise the words in a picture (OCR). `recogniser` does it, and is slow to import."""

from desktop_agent import paths
from desktop_agent.documents.contents import UnreadableError

MOST_PAGES = 500
LANGUAGES = {"en": "eng", "de": "deu", "es": "spa", "fr": "fra", "it": "ita", "pt": "por"}
NO_WORDS = (
    "has no words that could be made out. Only clear print in the Latin alphabet can be read from a picture or a scan,"
    " and not handwriting."
)
NOT_SET_UP = "the data for reading pictures is missing. Install Desktop Agent again, or run packaging/ocr_data.py."


def is_set_up() -> bool:
    return all((paths.ocr_data() / f"{language}.traineddata").is_file() for language in LANGUAGES.values())


def check_pages(count: int) -> None:
    if count > MOST_PAGES:
        raise UnreadableError(
            f"is too long: it has {count:,} scanned pages, and the limit is {MOST_PAGES}. Split it up."
        )
