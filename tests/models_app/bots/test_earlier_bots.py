"""What release 0.1 stored goes on asking as it did."""

from models_app.bots import prompts
from models_app.bots.loading import load_bot
from models_app.calibration import bot as calibrated
from models_app.models import Bot
from sayso.backup.reading import restore
from tests.sayso.make_stored_backup import FOLDER


def test_stored_bots_keep_their_prompt_and_their_limit(transactional_db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    restore(FOLDER / "0.1.zip")
    stored = [bot.settings() for bot in Bot.objects.filter(style="factual", max_tokens=None)]
    assert {(one.token_limit, len(prompts.messages("q", one))) for one in stored} == {(32, 10)}
    assert not Bot.objects.filter(brief=False)


def test_a_saved_calibrator_keeps_its_prompt_and_its_limit(server, monkeypatch):
    monkeypatch.setattr(calibrated.Calibrator, "from_json", lambda data: None)
    then = {"style": "chat", "system": "", "temperature": 0.0, "seed": 0, "max_tokens": None}
    saved = {"bot": "openai:m", "settings": then, "calibrator": {}}
    base = load_bot("openai:m", base_url=server.url)
    record = calibrated.CalibratedBot.from_json(saved, base).describe()
    assert record["prompt"][0]["content"] == prompts.CHAT_INSTRUCTION
    assert record["sent"]["max_tokens"] == 96
