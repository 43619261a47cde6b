"""Reads a page's forms from its HTML, and sends them as a browser does."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urlencode, urljoin


@dataclass
class Control:
    tag: str
    attributes: dict
    text: str = ""
    options: list = field(default_factory=list)

    @property
    def name(self):
        return self.attributes.get("name")

    @property
    def kind(self):
        usual = {"input": "text", "button": "submit"}.get(self.tag, self.tag)
        return self.attributes.get("type", usual)

    def values(self):
        """What it sends when it is left alone."""
        if self.kind in ("checkbox", "radio"):
            return [self.attributes.get("value", "on")] if "checked" in self.attributes else []
        if self.kind == "select":
            chosen = [option for option in self.options if "selected" in option]
            if "multiple" not in self.attributes:
                chosen = chosen[-1:] or self.options[:1]
            return [option.get("value", "") for option in chosen]
        if self.kind == "textarea":
            return [self.text.removeprefix("\n").replace("\r\n", "\n").replace("\n", "\r\n")]
        return [] if self.kind == "file" else [self.attributes.get("value") or ""]


@dataclass
class Form:
    client: object
    address: str
    attributes: dict
    controls: list = field(default_factory=list)

    @property
    def buttons(self):
        return [control for control in self.controls if control.kind == "submit"]

    @property
    def fields(self):
        return [c for c in self.controls if c.name and c.kind not in ("submit", "button")]

    def values(self):
        values = {}
        for control in self.fields:
            values.setdefault(control.name, []).extend(control.values())
        return values

    def button(self, words=""):
        return next((button for button in self.buttons if words in button.text), None)

    def target(self, button):
        action = button and button.attributes.get("formaction")
        return urljoin(self.address, action or self.attributes.get("action") or "")

    def send(self, button="", /, follow=True, **typed):
        """Presses a button, given by its words. A value of None unticks a box."""
        button = self.button(button) if isinstance(button, str) else button
        data = self.values() | {name: [] if v is None else v for name, v in typed.items()}
        if button and button.name:
            data[button.name] = button.attributes.get("value", "")
        if self.attributes.get("enctype") == "multipart/form-data":
            return self.client.post(self.target(button), data, follow=follow)
        body, kind = urlencode(data, doseq=True), "application/x-www-form-urlencoded"
        return self.client.post(self.target(button), body, kind, follow=follow)


class Page(HTMLParser):
    """The POST forms and the links of a reply from Django's test client."""

    def __init__(self, response):
        super().__init__()
        self.response, self.address = response, response.wsgi_request.get_full_path()
        self.forms, self.links, self._form, self._control = [], [], None, None
        self.feed(response.text)

    def form(self, words):
        """The first form with these words on a button."""
        return next(form for form in self.forms if form.button(words))

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "a" and attributes.get("href"):
            self.links.append(urljoin(self.address, attributes["href"]))
        elif tag == "form" and attributes.get("method") == "post":
            self._form = Form(self.response.client, self.address, attributes)
            self.forms.append(self._form)
        elif tag == "option" and self._control:
            self._control.options.append(attributes)
        elif tag in ("input", "button", "select", "textarea") and self._form:
            control = Control(tag, attributes)
            self._control = None if tag == "input" else control
            if "disabled" not in attributes:
                self._form.controls.append(control)

    def handle_endtag(self, tag):
        if tag == "form":
            self._form = None
        if self._control and tag == self._control.tag:
            self._control = None

    def handle_data(self, data):
        if self._control:
            self._control.text += data


def form_on(client, address, words):
    """Opens a page, and returns its form with these words on a button."""
    return Page(client.get(address, follow=True)).form(words)
