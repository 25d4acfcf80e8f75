from matrixgames.formats.tables.written import game_csv as csv

__all__ = ["csv"]
