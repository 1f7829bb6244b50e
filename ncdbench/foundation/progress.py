"""How the lower layers tell of their work."""


class Progress:
    def progress(self, label: str, fraction: float, seconds_left: float) -> None:
        """Called while images are being read, or sizes computed."""

    def notice(self, message: str) -> None:
        """Something that the user should hear now, and that is no part of the result."""
