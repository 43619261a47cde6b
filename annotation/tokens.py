"""Secret tokens. Only their digests are stored, so a copy of the database lets nobody in."""

import hashlib
import secrets


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def new_token() -> tuple[str, str]:
    """A token to show once, and the digest to store."""
    token = secrets.token_hex(20)
    return token, digest(token)
