"""One web page that holds a solved round, to click through."""
