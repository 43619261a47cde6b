"""The Kombu transport for a site with no Redis: SQLAlchemy's, on a SQLite file."""

from typing import Any

from kombu.transport import sqlalchemy


class Channel(sqlalchemy.Channel):  # type: ignore[misc]
    def basic_publish(self, *args: Any, **kwargs: Any) -> Any:
        """Kombu only hides a delivered message, and each poll would read past all of those."""
        self.session.query(self.message_cls).filter_by(visible=False).delete()
        self.session.commit()
        return super().basic_publish(*args, **kwargs)


class Transport(sqlalchemy.Transport):  # type: ignore[misc]
    Channel = Channel
    polling_interval = 0.1
