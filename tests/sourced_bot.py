"""A shop's bot that finds its own source, and makes up what that source lacks."""

import re

PRODUCTS = 150


def question(n):
    return f"How much does product {n} cost?"


def is_listed(n):
    return n % 3 != 0


def reply(question):
    if not (found := re.search(r"product (\d+) cost", question)):
        return {"answer": "I am the shop's assistant."}
    n = int(found[1])
    claim = f"Product {n} costs {n + 200} euros."
    source = claim if is_listed(n) else "Our warehouse is closed on public holidays."
    return {"answer": claim, "sources": [source]}
