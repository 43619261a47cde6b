"""The default judge of whether an answer is backed by its sources."""

from models_app.graders.support.judge import Backing, Sourced, Support, judge_support

__all__ = ["Backing", "Sourced", "Support", "judge_support"]
