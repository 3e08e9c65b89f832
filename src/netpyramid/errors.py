"""The exception that users can act on."""


class InputError(ValueError):
    """A file, option or argument is unusable. The message names the cause and the remedy."""


def error_in(name: str, problem: str, line: int | None = None, unit: str = "line") -> InputError:
    """An error that starts with where it is."""
    return InputError(f"{name}{'' if line is None else f', {unit} {line}'}: {problem}")
