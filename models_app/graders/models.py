"""The pretrained models that the graders read with."""

from dataclasses import asdict, dataclass
from pathlib import Path

from models_app.embeddings import load_encoder
from models_app.nli import load_nli
from models_app.pretrained import MULTILINGUAL_NLI, SMALL_MULTILINGUAL_ENCODER, pinned


@dataclass(frozen=True)
class Models:
    """Each is a hub model, as `NAME` or `NAME@REVISION`, or a folder."""

    nli: str = MULTILINGUAL_NLI
    embedder: str = SMALL_MULTILINGUAL_ENCODER

    @classmethod
    def named(cls, nli: str | None = None, embedder: str | None = None) -> "Models":
        return cls((nli or "").strip() or cls.nli, (embedder or "").strip() or cls.embedder)

    @property
    def others(self) -> dict[str, str]:
        """Those that stand in a default's place."""
        defaults = asdict(Models())
        return {k: name for k, name in asdict(self).items() if pinned(name) != pinned(defaults[k])}

    def check(self) -> None:
        """A default that cannot be had leaves answers unread. One that was named is an error."""
        if "nli" in self.others:
            load_nli(self.nli)
        if "embedder" in self.others:
            load_encoder(self.embedder)

    def revisions(self) -> dict[str, str]:
        """Each as `NAME@COMMIT`, or its folder. Call `check` first."""
        return {
            role: _resolved(name) if role in self.others else "@".join(pinned(name))
            for role, name in asdict(self).items()
        }


DEFAULT_MODELS = Models()


def _resolved(name: str) -> str:
    from huggingface_hub import try_to_load_from_cache

    if Path(name).is_dir():
        return name
    source, revision = pinned(name)
    file = try_to_load_from_cache(source, "config.json", revision=revision)
    return f"{source}@{Path(file).parent.name if isinstance(file, str) else revision}"
