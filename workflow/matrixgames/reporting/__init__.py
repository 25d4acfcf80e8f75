"""Checked results for people: text, tables, pictures and pages."""
