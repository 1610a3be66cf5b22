"""Charts. Each kind has a file, with the rows that it plots and the way to draw them."""
