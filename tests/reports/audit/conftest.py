from tests.topic_models import small_encoder

__all__ = ["small_encoder"]
