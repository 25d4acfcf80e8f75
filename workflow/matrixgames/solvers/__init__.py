"""Searches for answers. Nothing found here counts until `certify` has checked it."""
