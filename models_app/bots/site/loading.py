"""From a stored bot to one that answers. For workers and commands: it may import torch."""

from models_app.bots import protocol
from models_app.bots.loading import load_bot
from models_app.calibration.site.stored import load_trained
from models_app.models import Bot


def load(bot: Bot) -> protocol.Bot:
    if bot.trained_by_id:
        return load_trained(bot.trained_by_id)
    return load_bot(bot.model, **(bot.endpoint.options() if bot.endpoint else {}))
