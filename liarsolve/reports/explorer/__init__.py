"""One web page that plays a solved round or match at the table."""
