"""Finds the forms of a site from its HTML, and presses each button as a hurried person would."""

import json
import re
import shutil
from collections import Counter, deque
from contextlib import contextmanager
from copy import deepcopy
from functools import cache
from io import BytesIO
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from django.db import connection, transaction
from django.template.defaulttags import CsrfTokenNode
from django.urls import is_valid_path

from tests.browsing import Page

REFUSAL = re.compile(r'(?<!<noscript><p )class="(?:errorlist|notice error)[^>]*>(.{0,200})')
LOOKS = 2
"""How many pages of one kind a study may show with no new button before the rest are skipped."""
TRIES = 4
"""On how many pages a button is pressed, while each refuses it."""
BOOKKEEPING = re.compile(
    r"^(django_session|axes_.*)\b|\.(stamp|data_version|last_login|seen_rank|\w*turn|\w+_at)$"
)
"""Tables and columns that any change may touch."""


def mark_origins(monkeypatch):
    """Has each form say which template drew it. A field with no name is never sent."""
    render = CsrfTokenNode.render

    def marked(node, context):
        origin = f"{node.origin.template_name}:{node.token.lineno}"
        return render(node, context) + f'<input type="hidden" data-origin="{origin}">'

    monkeypatch.setattr(CsrfTokenNode, "render", marked)


def origin_of(form):
    marks = (control.attributes.get("data-origin") for control in form.controls)
    return next(filter(None, marks))


def buttons_of(page):
    """By a name that is the same for the like button of another row, item or study."""
    found = {}
    for form in page.forms:
        by_script = [None] if set(form.values()) - {"csrfmiddlewaretoken", "shown"} else []
        for button in form.buttons or by_script:
            words = re.sub(r"[\d.,]+", "#", " ".join(button.text.split())) if button else ""
            if button and button.attributes.get("value", "").isdecimal():
                words = button.name
            view = is_valid_path(urlsplit(form.target(button)).path).url_name
            fields = {re.sub(r"\d+", "#", field.name) for field in form.fields}
            found.setdefault((origin_of(form), view, words, frozenset(fields)), (form, button))
    return found


def database():
    """Every stored value, by table, row and column."""
    cells = {}
    with connection.cursor() as cursor:
        for table in _tables():
            cursor.execute(f"SELECT * FROM {table}")
            names = [column[0] for column in cursor.description]
            cells |= {(table, row[0]): (names, row) for row in cursor.fetchall()}
    return cells


@cache
def _tables():
    unwatched = {"presses_press", "auth_permission", "django_content_type"}
    return sorted(set(connection.introspection.django_table_names()) - unwatched)


def values(rows, keys, in_place):
    """Each single value of these rows, those inside JSON too, with where it stands."""

    def leaves(value, path):
        if isinstance(value, dict):
            return {leaf for k, v in value.items() for leaf in leaves(v, f"{path}/{k}")}
        if isinstance(value, list):
            places = (f"{path}/{n}" if in_place else path for n in range(len(value)))
            return {leaf for v, at in zip(value, places, strict=True) for leaf in leaves(v, at)}
        return {f"{path} = {value!r}"}

    found = set()
    for key in keys & rows.keys():
        for name, value in zip(*rows[key], strict=True):
            if not BOOKKEEPING.search(name := f"{key[0]}.{name}"):
                if isinstance(value, str) and value.startswith(("{", "[")):
                    value = json.loads(value)
                found |= leaves(value, f"{name}#{key[1]}")
    return found


def differing(one, other):
    return {key for key in one.keys() | other.keys() if one.get(key) != other.get(key)}


def lost(before, after, in_place=False):
    keys = differing(before, after)
    return values(before, keys, in_place) - values(after, keys, in_place)


class Walker:
    def __init__(self, typed, outside=(), files=None):
        """`typed` has values for fields that not just any text suits. `outside` lists a mock's
        dicts, and `files` is a folder: each press is undone in those as in the database.
        """
        self.typed, self.outside, self.files = typed, outside, files
        self.faults, self.tries, self.taken, self.refused = [], Counter(), set(), {}
        if files:
            shutil.copytree(files, f"{files}-kept")

    def crawl(self, client, addresses, follow=True):
        queue, seen, fruitless = deque(addresses), set(addresses), Counter()
        while queue:
            url = urlsplit(address := queue.popleft())
            match = not url.netloc.replace("testserver", "") and is_valid_path(url.path)
            if not match or match.app_name or url.path.startswith("/api/"):
                continue
            kind = match.url_name, frozenset(parse_qs(url.query, keep_blank_values=True))
            place = (kind, match.kwargs.get("slug"))
            if fruitless[place] >= LOOKS or fruitless[kind] >= LOOKS:
                continue
            reply = client.get(address, follow=True)
            new = False
            if _is_page(reply):
                page = Page(reply)
                new = self.walk(page, lambda page=page: Page(client.get(page.address)))
                links = [link.partition("#")[0] for link in page.links if follow]
                queue.extend(link for link in dict.fromkeys(links) if link not in seen)
                seen.update(links)
            fruitless[place] = 0 if new else fruitless[place] + 1
            fruitless[kind] += not _is_page(reply)  # Downloads, in whichever study.

    def walk(self, page, reopen, tries=TRIES):
        """Presses the buttons that are new. `reopen` gives the page as another tab has it."""
        buttons = buttons_of(page)
        new = [name for name in buttons if name not in self.taken and self.tries[name] < tries]
        self.tries.update(new)
        other_tab = buttons_of(reopen()) if new and reopen else {}
        for name in new:
            before = database()
            self._twice(name, *buttons[name], before)
            if name in self.taken and name in other_tab:
                self._from_an_older_page(name, buttons, other_tab[name], before)
        return bool(new)

    def _twice(self, name, form, button, before):
        client, outside = form.client, deepcopy(self.outside)
        with self._undone(client):
            cookies = deepcopy(client.cookies)
            first = self._send(form, button)
            once = database(), deepcopy(self.outside)
            changed = bool(lost(once[0], before) or lost(before, once[0])) or once[1] != outside
            for how, jar in (("sent twice", cookies), ("reloaded", client.cookies)):
                client.cookies = jar
                again = self._send(form, button)
                if (database(), list(self.outside)) != (once[0], list(once[1])):
                    self._fault(name, how, sorted({t for t, _ in differing(once[0], database())}))
                    return
                if changed and _seen(again) != _seen(first):
                    self._fault(name, how, "the reply is another")
            reply = client.get(first["Location"]) if _stays(first) else first
            refusal = _is_page(reply) and not changed and REFUSAL.search(reply.text)
            if refusal or first.status_code >= 400:
                self.refused[name] = refusal[1] if refusal else first.status_code
            else:
                self.taken.add(name)
            if _is_page(reply):
                reopen = _stays(first) and (lambda: Page(client.get(first.url)))
                self.walk(Page(reply), reopen, tries=1)

    def _from_an_older_page(self, name, older, newer, before):
        form, button = older[name]
        with self._undone(form.client):
            self._send(*newer)
            once = database()
            self._send(form, button)
            if gone := lost(once, database(), in_place=True):
                self._fault(name, "pressed in two tabs", gone)
        for other, (sibling, rival) in older.items():
            if sibling is form and other != name and other[1] == name[1]:
                with self._undone(form.client):
                    self._send(*newer)
                    self._keeps_newer(other, before, form, rival, f"after “{name[2]}”")
        for field in [field for field in form.fields if _edited(field, 1) is not None][:3]:
            with self._undone(form.client):
                self._send(*newer, **{field.name: _edited(field, 1)})
                if lost(database(), before):
                    for typed in ({}, {field.name: _edited(field, 2)}):
                        how = f"after an edit of {field.name}"
                        self._keeps_newer(name, before, form, button, how, **typed)
                    return

    def _keeps_newer(self, name, before, form, button, how, /, **typed):
        newer = database()
        with self._undone(form.client):
            self._send(form, button, **typed)
            if gone := lost(newer, before) & lost(newer, database()):
                self._fault(name, f"from an older page, {how}", gone)

    def _send(self, form, button, /, **edits):
        typed = {}
        for field in form.fields:
            known = self.typed.get(field.name)
            if known and field.values() in ([], [""]):
                typed[field.name] = known(form) if callable(known) else known
            elif "required" in field.attributes and not any(form.values()[field.name]):
                typed.setdefault(field.name, _any_value(field))
            if field.kind == "file" and field.name in typed:
                name, text = typed[field.name]
                typed[field.name] = BytesIO(text.encode())
                typed[field.name].name = name
        return form.send(button, follow=False, **typed | edits)

    @contextmanager
    def _undone(self, client):
        cookies, outside = deepcopy(client.cookies), deepcopy(self.outside)
        with transaction.atomic():
            yield
            transaction.set_rollback(True)
        client.cookies = cookies
        for now, then in zip(self.outside, outside, strict=True):
            now.clear()
            dict.update(now, then)
        if self.files:
            kept = f"{self.files}-kept"
            shutil.copytree(kept, self.files, copy_function=_put_back, dirs_exist_ok=True)

    def _fault(self, name, how, what):
        what = what if isinstance(what, str) else ", ".join(sorted(what))
        self.faults.append(f"{name[0]} “{name[2]}” {how}: {what:.300}")


def _put_back(kept, path):
    if not Path(path).exists():
        shutil.copy(kept, path)


def _is_page(reply):
    download = reply.streaming or reply.has_header("Content-Disposition")
    return not download and "html" in reply["Content-Type"]


def _stays(reply):
    return reply.get("Location", "").startswith("/")


def _seen(reply):
    return reply.status_code, reply.get("Location"), reply.content


def _any_value(field):
    if field.kind == "select":
        return next((o["value"] for o in field.options if o.get("value")), "")
    if field.kind in ("radio", "checkbox"):
        return field.attributes.get("value", "on")
    return field.attributes.get("min") or "1" if field.kind == "number" else "walked"


def _edited(field, n):
    """The nth other value for a field that shows one."""
    [now] = field.values()[:1] or [""]
    match field.kind:
        case "select":
            others = [o["value"] for o in field.options if o.get("value") not in (now, "", None)]
            return others[n % len(others) - 1] if others else None
        case "checkbox":
            return [] if now else field.attributes.get("value", "on")
        case "number" if now:
            return f"{float(now) + n:g}"
        case "text" | "textarea" if now:
            return now.rstrip() + "x" * n
    return None
