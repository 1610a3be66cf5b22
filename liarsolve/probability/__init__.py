"""The chance that a bid is true: exact for one question, compiled for a batch."""
