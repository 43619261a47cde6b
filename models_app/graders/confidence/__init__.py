"""How sure an answer sounds: OT, DK, LO or HI."""
