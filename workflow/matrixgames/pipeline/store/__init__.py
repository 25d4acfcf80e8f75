"""The stored tables: their columns, how they are written, and how every released format is read."""
