"""How series are told apart: by colour and by shape together, so that either is enough."""

# Okabe and Ito's colours, without the yellow that is faint on white.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444")
DASHES = ((), (5, 2), (1, 1.5), (5, 1.5, 1, 1.5), (2.5, 2.5))


def colour(series: int) -> str:
    return COLOURS[series % len(COLOURS)]


def dashes(variant: int) -> tuple[float, ...]:
    """Solid for variant 0 alone."""
    return DASHES[variant and 1 + (variant - 1) % (len(DASHES) - 1)]
