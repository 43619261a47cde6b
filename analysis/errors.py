"""The error for bad input. Every layer raises it, so it lives in the lowest one."""


class InputError(ValueError):
    """Bad input. The message is for the user: it names the place, the cause and the fix.

    A command prints it and exits with status 2, a page shows it, the API answers 400 with it,
    and a job fails with it and is not retried.
    """
