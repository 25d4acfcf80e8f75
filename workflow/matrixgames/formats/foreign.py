from matrixgames.formats.sniffing import refuse_binary, refuse_text

__all__ = ["refuse_binary", "refuse_text"]
