"""The forms of the Prolific page."""

from decimal import Decimal

from django import forms

from annotation.crowd.money import from_cents
from annotation.crowd.prolific.bonuses import MAX_CENTS
from annotation.crowd.prolific.publishing import REMOTE_ID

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
    project = forms.RegexField(
        REMOTE_ID,
        strip=True,
        required=False,
        help_text="Its id on Prolific, which decides who pays. By default, the account’s first.",
    )
    filters = forms.CharField(
        label="Who may take part",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="One of Prolific’s filters on each line, such as “handedness: Left; Right” or "
        "“age: 18..65”. By default, everyone.",
    )


class ConnectForm(forms.Form):
    remote_id = forms.CharField(label="The study’s id on Prolific")
    items_each = forms.IntegerField(
        label="Items for each",
        min_value=1,
        max_value=100_000,
        required=False,
        help_text="What its reward is for. Leave it empty for a suggestion.",
    )


class PartForm(forms.Form):
    amount = forms.DecimalField(min_value=CENT, max_digits=6, decimal_places=2)


class PlacesForm(forms.Form):
    places = forms.IntegerField(label="Places in all", min_value=1)


class GiftForm(forms.Form):
    amount = forms.DecimalField(min_value=CENT, max_value=from_cents(MAX_CENTS), decimal_places=2)
    reason = forms.CharField(max_length=100, help_text="Nobody gets two bonuses for one reason.")
    participant = forms.CharField(
        required=False, help_text="A Prolific id. Leave it empty for everyone who is approved."
    )
