"""Measuring, exploiting and fitting a policy."""
