"""How every form is drawn."""

from typing import Any

from django.forms import BoundField
from django.forms.renderers import DjangoTemplates
from django.utils.safestring import SafeString


class _Field(BoundField):
    def label_tag(self, *args: Any, **options: Any) -> SafeString:
        """A label stands above its field, where a colon is noise."""
        return super().label_tag(*args, **(options | {"label_suffix": ""}))


class Renderer(DjangoTemplates):
    bound_field_class = _Field
