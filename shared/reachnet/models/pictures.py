"""A turn that shows the model a picture."""

from reachnet.models.turn import Turn

# About what providers charge for a megapixel.
_PICTURE_TOKENS = 1_500


class PicturedTurn(Turn):
    png: str
    """In base64."""

    @property
    def estimated_tokens(self) -> int:
        return super().estimated_tokens + _PICTURE_TOKENS
