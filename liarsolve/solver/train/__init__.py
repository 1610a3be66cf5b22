"""Finding a strategy: regrets in cfr.py, the tree's growth in growth.py, both run by search.py."""
