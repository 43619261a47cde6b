#!/usr/bin/env python
"""Runs the same commands as `sayso`, Django's own among them."""

from sayso.cli import main

if __name__ == "__main__":
    main()
