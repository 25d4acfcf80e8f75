"""A config: its keys, its grid of cases, and the mistakes that can be found before any job starts."""
