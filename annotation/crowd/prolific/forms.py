"""The forms of the Prolific page."""

from decimal import Decimal

from django import forms

from annotation.crowd.money import from_cents
from annotation.crowd.prolific.bonuses import MAX_CENTS

CENT = Decimal("0.01")


class OfferForm(forms.Form):
    places = forms.IntegerField(min_value=1, max_value=100_000, help_text="How many people.")
    items_each = forms.IntegerField(label="Items for each", min_value=1, max_value=100_000)
    minutes = forms.IntegerField(
        min_value=1, max_value=600, help_text="For all of it: consent, guidelines, test and items."
    )
    reward = forms.DecimalField(
        min_value=CENT,
        max_digits=6,
        decimal_places=2,
        help_text="For one person, in your Prolific workspace’s currency.",
    )
    description = forms.CharField(
        widget=forms.Textarea({"rows": 3}), help_text="What people read before they take a place."
    )


class PlacesForm(forms.Form):
    places = forms.IntegerField(label="Places in all", min_value=1)


class GiftForm(forms.Form):
    amount = forms.DecimalField(min_value=CENT, max_value=from_cents(MAX_CENTS), decimal_places=2)
    reason = forms.CharField(max_length=100, help_text="Nobody gets two bonuses for one reason.")
    participant = forms.CharField(
        required=False, help_text="A Prolific id. Leave it empty for everyone who is approved."
    )
