"""Finds every text that an annotator can meet, and keeps the catalogues in step with them.

`python -m tests.catalogues` adds new texts to the .po files under annotation/locale/, drops those
that are gone, compiles the .mo files, and prints what is still to be translated. The .mo files are
committed, so that an installation needs no gettext.
"""

import os
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import django
from babel.messages import Catalog, extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.template import engines
from django.templatetags.i18n import BlockTranslateNode, TranslateNode

from annotation.tasks import translation
from annotation.tasks.registry import get_task, task_types

ROOT = Path(__file__).parent.parent
TRANSLATED = [code for code in translation.LANGUAGES if code != translation.ENGLISH]
HEADER = "# Translated from English by a language model. No native speaker has checked it."
_PLURAL = {"de": "n != 1", "es": "n != 1", "fr": "n > 1"}
_DJANGO = dict.fromkeys(("gettext", "gettext_lazy", "gettext_noop"))
_DJANGO |= {"ngettext": (1, 2), "pgettext": ((1, "c"), 2)}


def wanted():
    """By domain, each text with its context. One that has a plural is a pair."""
    code = [*ROOT.glob("annotation/**/*.py"), *ROOT.glob("sayso/**/*.py")]
    found = {
        "django": [*_calls("python", code, _DJANGO), *_in_templates()],
        "djangojs": _calls("javascript", ROOT.glob("static/js/**/*.js"), _DJANGO),
        "tasks": [
            *((text, None) for text in _in_tasks()),
            *_calls("python", ROOT.glob("annotation/tasks/*.py"), {"say": None, "translate": None}),
        ],
    }
    return {domain: list(dict.fromkeys(texts)) for domain, texts in found.items()}


def path_of(domain, language):
    return translation.LOCALE / language / "LC_MESSAGES" / f"{domain}.po"


def read(domain, language):
    path = path_of(domain, language)
    return read_po(path.read_text("utf-8").splitlines()) if path.exists() else Catalog()


def updated(domain, language, texts):
    old = read(domain, language)
    new = Catalog(language, header_comment=HEADER, creation_date=old.creation_date, fuzzy=False)
    # words.js tells two forms apart. Babel would add one for millions.
    new.mime_headers = [("Plural-Forms", f"nplurals=2; plural=({_PLURAL[language]});")]
    new.project, new.version = "Sayso", "1"
    for text, context in texts:
        known = old.get(text, context)
        same = known is not None and known.id == text and not known.fuzzy
        new.add(text, known.string if same else None, context=context)
    return new


def untranslated(catalogue):
    def is_whole(message):
        return all(message.string) if message.pluralizable else message.string

    return [message for message in catalogue if message.id and not is_whole(message)]


def save(domain, language, catalogue):
    path = path_of(domain, language)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as text, path.with_suffix(".mo").open("wb") as compiled:
        write_po(text, catalogue, width=0)
        write_mo(compiled, catalogue)


def _calls(method, paths, keywords):
    for path in sorted(paths):
        if any(keyword in path.read_text("utf-8") for keyword in keywords):
            for _, text, _, context in extract.extract_from_file(method, path, keywords):
                yield text, context


def _in_templates():
    for path in sorted(ROOT.glob("templates/**/*.html")):
        if "i18n" not in (source := path.read_text("utf-8")):
            continue
        nodes = engines["django"].from_string(source).template.nodelist
        for node in nodes.get_nodes_by_type(TranslateNode | BlockTranslateNode):
            if isinstance(node, TranslateNode):
                yield node.filter_expression.var.literal.replace("%", "%%"), None
            else:
                one, many = (node.render_token_list(t)[0] for t in (node.singular, node.plural))
                yield (one, many) if many else one, None


def _in_tasks():
    """Tasks carry no marks: these are the texts that they look up."""
    from annotation.models.studies import CONSENT

    texts = CONSENT.splitlines()
    tasks = [replace(kind(), against=v) for kind in task_types().values() for v in kind.variants]
    tasks.append(get_task("rubric", {"fields": ["answer", "context"]}))
    listener = SimpleNamespace(gettext=lambda text: texts.append(text) or text)
    with patch.object(translation, "_catalogue", lambda _: listener):
        for task in tasks:
            texts += task.title, task.summary
            for part in (task.describe, task.guidelines, task.onboarding, task.examples):
                part()
    return [text for text in texts if any(map(str.isalpha, text))]


def main():
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    django.setup()
    for domain, texts in wanted().items():
        for language in TRANSLATED:
            save(domain, language, catalogue := updated(domain, language, texts))
            for message in untranslated(catalogue):
                print(f"{path_of(domain, language).relative_to(ROOT)}: {message.id!r}")


if __name__ == "__main__":
    main()
