"""What can be learnt from a solution: advice, cheat sheets, exact values and measures of others."""
