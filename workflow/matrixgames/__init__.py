"""Exact, checkable solutions of two-player games.

The public names are those in `__init__.pyi`. Each is loaded on first use, so that a job of the pipeline
imports only what it runs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
