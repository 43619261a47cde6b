"""Zero-shot topics over any taxonomy: the published method, a faster default, and their tools."""
