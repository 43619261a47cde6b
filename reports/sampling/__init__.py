"""Plans the sample that people judge, draws it, and lets it grow until a goal is reached."""

from reports.sampling.drawing import draw_sample
from reports.sampling.plans import plan_study

__all__ = ["draw_sample", "plan_study"]
