"""The figures of results, drawn with Matplotlib, and the style and the parts that they share."""
