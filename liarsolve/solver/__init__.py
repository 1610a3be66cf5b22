"""The solver: CFR on a growing tree, certified by exact best responses."""
