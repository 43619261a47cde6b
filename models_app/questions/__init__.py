"""Questions that ship with Sayso, for the demo and the audit."""
