"""Working with OpenSpiel and PettingZoo."""
