"""A solved round boiled down to one page that a person can follow."""
