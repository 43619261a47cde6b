from tests.annotation.files.conftest import write

__all__ = ["write"]
