"""What can be learnt from a solution: advice, and measures of other strategies."""
