"""Where the bounds come from. It needs only `model`, and trusts nothing that training did."""
