"""Errors that are the user's to mend. The command line prints them without a traceback."""


class NcdbenchError(Exception):
    """Names the thing, the cause and the way out."""


class SpecError(NcdbenchError, ValueError):
    """An unknown name, or a bad parameter or option."""


class InputError(NcdbenchError, ValueError):
    """An image, folder or saved result that cannot be used."""


def require(condition: object, message: str) -> None:
    """Refuse a bad parameter, typically from a component's `__post_init__`."""
    if not condition:
        raise SpecError(message)


def describe(error: BaseException) -> str:
    """One line on an error from a plugin or a library."""
    text = " ".join(str(error).split())
    return text if isinstance(error, NcdbenchError) else f"{type(error).__name__}: {text}".removesuffix(": ")
