"""An estimate that is no percentage, such as a log loss, in a template."""

from django import template

from analysis.estimate import Estimate

register = template.Library()


@register.filter
def score(estimate: Estimate) -> str:
    return estimate.value_text(percent=False)


@register.filter
def score_interval(estimate: Estimate) -> str:
    return estimate.interval_text(percent=False)
