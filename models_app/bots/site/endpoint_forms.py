"""The forms for servers and for a team's own endpoints."""

from typing import Any

from django import forms

from analysis.errors import InputError
from annotation import plain_yaml
from models_app.bots.served.endpoint import TIMEOUT
from models_app.bots.site.trials.work import QUESTION
from models_app.models import Endpoint


class ServerForm(forms.ModelForm):  # type: ignore[type-arg]
    timeout = forms.FloatField(
        label="Seconds that a reply may take", required=False, initial=TIMEOUT
    )

    class Meta:
        model = Endpoint
        fields: tuple[str, ...] = (
            *("name", "base_url", "key_variable"),
            *("concurrency", "timeout", "limit_field", "offered"),
        )

    def clean_timeout(self) -> float:
        given = self.cleaned_data["timeout"]
        return float(self.instance.timeout if given is None else given)


class YamlField(forms.CharField):
    def __init__(self, rows: int, example: str, **options: Any) -> None:
        box = {"rows": rows, "placeholder": example, "spellcheck": "false", "class": "mono"}
        super().__init__(required=False, widget=forms.Textarea(box), **options)

    def clean(self, value: Any) -> Any:
        try:
            return plain_yaml.load(super().clean(value), typed=True)
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


class EndpointForm(ServerForm):
    """The same as the file of an `api:` bot."""

    base_url = forms.CharField(
        label="Address", max_length=400, help_text="Such as https://bot.example.org/chat"
    )
    body = YamlField(
        3,
        '{message: "{question}", history: "{context}"}',
        label="Body of the request",
        help_text="JSON or YAML. {question} is the user’s last turn, {context} the turns before "
        "it, and {messages} all of them. There are also {system}, {sources} and {id}.",
    )
    answer = forms.CharField(
        label="Where the reply has the answer",
        help_text="A JMESPath such as data.reply, followed in each event if the reply is streamed.",
    )
    sources = forms.CharField(
        label="Where it has the sources", required=False, help_text="Such as data.hits[].text"
    )
    headers = YamlField(
        2, 'X-Api-Key: "{key}"', help_text="Without {key}, the key is sent as a bearer token."
    )
    more = YamlField(
        2,
        "events: whole",
        label="Other settings",
        help_text="method, events, prompt_tokens, completion_tokens or cut_off, as in the manual.",
    )

    CALL = ("body", "answer", "sources", "headers")
    field_order = (
        "name",
        "base_url",
        "body",
        "answer",
        "sources",
        "key_variable",
        "headers",
        "more",
    )

    class Meta(ServerForm.Meta):
        fields = tuple(name for name in ServerForm.Meta.fields if name != "limit_field")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        more = dict(self.instance.call or {})
        shown = {name: more.pop(name, None) for name in self.CALL} | {"more": more}
        for name, value in shown.items():
            spelt = isinstance(self.fields[name], YamlField) and value
            self.initial[name] = plain_yaml.dump(value).strip() if spelt else value or ""

    def clean(self) -> None:
        more = self.cleaned_data.get("more") or {}
        if not isinstance(more, dict):
            raise forms.ValidationError({"more": "Write each as a name, a colon and a value."})
        given = {name: self.cleaned_data.get(name) for name in self.CALL}
        self.instance.call = more | {k: v for k, v in given.items() if v not in (None, "")}


class TrialForm(forms.Form):
    model = forms.CharField(max_length=400, help_text="Its name on the server.")
    question = forms.CharField(max_length=10_000, initial=QUESTION)

    def __init__(self, endpoint: Endpoint, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        if endpoint.call:
            del self.fields["model"]
