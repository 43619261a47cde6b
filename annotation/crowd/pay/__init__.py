"""The owner's live page: pace, spend, hourly pay, and the payment sheet."""
