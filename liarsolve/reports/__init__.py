"""Results for people and other programs: tables, charts and citations."""
