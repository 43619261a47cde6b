"""What is stored about bots and the runs of models."""

from models_app.models.bots import Bot, Endpoint
from models_app.models.distinct import Finding, Persona, PersonaTrial, Probe
from models_app.models.runs import Prediction, Run

__all__ = ["Bot", "Endpoint", "Finding", "Persona", "PersonaTrial", "Prediction", "Probe", "Run"]
