from django.contrib.auth.hashers import PBKDF2PasswordHasher


class QuickHasher(PBKDF2PasswordHasher):
    """Makes hashes at no cost, which a site under the real settings still accepts."""

    iterations = 1
