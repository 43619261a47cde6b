"""What an audit calls its bot and its questions."""

from models_app.bots.loading import split_name

BUILT_IN = "Sayso’s built-in set, which a model wrote"


def short_name(bot: str) -> str:
    return (split_name(bot)[1].rstrip("/").rpartition("/")[2] or bot)[:180]
