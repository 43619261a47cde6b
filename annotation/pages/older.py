"""A form sent from an older page never overwrites newer changes.

A form carries digests of what its page showed, in the hidden field `shown`. Use `editing` for a
form whose fields edit stored values, and `shown` with `check_shown` for buttons that act on
something on the page. `sayso.presses` lets a study's forms with that field in one at a time, so
nothing comes between the check and the save. A script that sends no such field is not checked.

Facts are what a page showed, each under the name by which a message calls it. Text and numbers
are quoted in that message; of anything else, such as a list, it says only that it has changed.
"""

import difflib
import json
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any, TypeVar

from django import forms, template
from django.contrib import messages
from django.db.models import Model
from django.http import HttpRequest, QueryDict
from django.utils.crypto import salted_hmac
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import Truncator

from analysis.errors import InputError

FIELD = "shown"
Facts = Mapping[str, Any]
F = TypeVar("F", bound=forms.BaseForm)
register = template.Library()


@register.filter
def shown(facts: Facts) -> SafeString:
    """The hidden field for a form of buttons: `{{ facts|shown }}` in any template."""
    return forms.HiddenInput().render(FIELD, _digests(facts))


def check_shown(request: HttpRequest, facts: Facts) -> None:
    """Refuses, saying what is new, unless the page that sent the form showed these facts."""
    if news := _news(request, facts):
        raise InputError(f"Nothing was done, because that page was out of date. {news}")


def editing(request: HttpRequest, form: F, about: Facts | None = None) -> F:
    """Guards a form whose initial values are the stored ones. Call it once it has all its fields.

    A field that the person left alone takes the newer value. One that both changed makes the form
    invalid, with what they typed kept, and sending it again then overwrites. So does a change in
    `about`, which says what the form is about: which row, where rows go by their place.
    `{{ form }}` draws the hidden field; a form drawn field by field needs `{{ form.shown }}`.
    """
    about = about or {}
    fields = [field for field in form if _shows_stored_value(field.field)]
    stored = {field.html_name: _plain(field, _as_sent(field)) for field in fields}
    if form.is_bound:
        form.data = form.data.copy()  # type: ignore[attr-defined]
        if news := _news(request, about):
            form.add_error(None, f"This page was out of date. {news} Save again to go ahead.")
        else:
            _merge(request, form, [f for f in fields if _differs(request, f, stored[f.html_name])])
        form.is_valid()  # Now, so that `cleaned_data` has the form's own fields only.
    form.fields[FIELD] = _Carried(widget=forms.HiddenInput, initial=stored | dict(about))
    return form


def agreed(request: HttpRequest, form: forms.BaseForm, consequence: str, label: str) -> bool:
    """Whether the person has read this very consequence of saving, and ticked the box for it.

    If not, the form now says it and has the box, as `form.agreed`.
    """
    if request.POST.get("agreed") == _digest(consequence):
        return True
    form.add_error(None, consequence)
    box = forms.CheckboxInput({"value": _digest(consequence)}, check_test=lambda _: False)
    form.fields = {
        "agreed": forms.BooleanField(label=label, required=False, widget=box)
    } | form.fields
    return False


class _Shown(forms.BoundField):
    def as_widget(self, *_: Any, **__: Any) -> SafeString:
        """Always the present digests: whatever had changed has been merged or reported."""
        return shown(self.initial)


class _Carried(forms.Field):
    bound_field_class = _Shown

    def has_changed(self, initial: Any, data: Any) -> bool:
        return False


def _merge(request: HttpRequest, form: forms.BaseForm, newer: list[forms.BoundField]) -> None:
    kept, clashes = [], []
    for field in newer:
        typed, now = _plain(field, field.data), _as_sent(field)
        if typed == _plain(field, now):
            continue
        if field.html_name in _sent(request) and _differs(request, field, typed):
            clashes.append(field)
            continue
        kept.append(_is_now(field.label, _in_words(field)))
        if isinstance(form.data, QueryDict) and isinstance(now, list):
            form.data.setlist(field.html_name, now)
        else:
            form.data[field.html_name] = now  # type: ignore[index]
    if kept:
        messages.info(request, f"Changes made since you opened the page are kept. {' '.join(kept)}")
    for field in clashes:
        form.add_error(field.name, _clash(field))
    if clashes:
        names = ", ".join(f"“{field.label}”" for field in clashes)
        again = "What you typed is still here: save again to replace the newer version with it."
        form.add_error(None, f"{names} changed after you opened this page. {again}")


def _clash(field: forms.BoundField) -> str:
    newer, typed = _in_words(field), str(field.data or "")
    if "\n" not in newer + typed:
        return f"It is now “{newer}”." if newer else "It is now empty."
    lines = list(difflib.unified_diff(newer.splitlines(), typed.splitlines(), n=1))[3:]
    sides = {"-": "newer │ ", "+": "yours │ ", " ": "      │ "}
    changes = (sides[line[0]] + line[1:] if line[0] in sides else "…" for line in lines)
    return format_html("These lines differ:<pre>{}</pre>", "\n".join(changes))


def _shows_stored_value(field: forms.Field) -> bool:
    blank = (forms.PasswordInput, forms.FileInput, forms.HiddenInput)
    return not field.disabled and not isinstance(field.widget, blank)


def _as_sent(field: forms.BoundField) -> str | list[str]:
    """What a browser would send for the stored value."""
    value = field.field.prepare_value(field.initial)
    if getattr(field.field.widget, "allow_multiple_selected", False):
        return [str(one) for one in value or ()]
    return "" if value is None else str(value)


def _plain(field: forms.BoundField, sent: Any) -> Any:
    """The same for two spellings of one value: 0.05 and 0.0500, or text with CRLF and with LF."""
    if isinstance(sent, list):
        return sorted(sent)
    value = sent
    with suppress(forms.ValidationError):
        value = field.field.to_python(sent)
    match value:
        case Decimal() if value.is_finite():
            return float(value)
        case Model():
            return value.pk
        case str():
            return value.replace("\r\n", "\n").strip() or None
    return value


def _in_words(field: forms.BoundField) -> str:
    if isinstance(field.field, forms.BooleanField):
        return "on" if field.initial else "off"
    titles = {str(value): str(title) for value, title in getattr(field.field, "choices", ())}
    sent = _as_sent(field)
    return ", ".join(titles.get(one, one) for one in (sent if isinstance(sent, list) else [sent]))


def _is_now(name: Any, value: Any) -> str:
    text = str(value).strip()
    if type(value) is bool or not isinstance(value, str | int | float | Decimal) or "\n" in text:
        return f"{name} has changed."
    return f"{name} is now “{Truncator(text).chars(120)}”." if text else f"{name} is now empty."


def _news(request: HttpRequest, facts: Facts) -> str:
    if FIELD not in request.POST:
        return ""
    sent = _sent(request)
    return " ".join(_is_now(n, v) for n, v in facts.items() if sent.get(n) != _digest(v))


def _differs(request: HttpRequest, field: forms.BoundField, value: Any) -> bool:
    return FIELD in request.POST and _sent(request).get(field.html_name) != _digest(value)


def _sent(request: HttpRequest) -> QueryDict:
    return QueryDict("&".join(request.POST.getlist(FIELD)))


def _digests(facts: Facts) -> str:
    query = QueryDict(mutable=True)
    query.update({name: _digest(value) for name, value in facts.items()})
    return query.urlencode()


def _digest(value: Any) -> str:
    """Keyed, so that a page may carry the digest of something that it does not show in full."""
    return salted_hmac(__name__, json.dumps(value, sort_keys=True, default=str)).hexdigest()[:12]
