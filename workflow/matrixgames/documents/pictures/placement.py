"""Place the parts of a figure once for all of its files. Matplotlib would measure them again for each."""

from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import offset_copy


def settle(figure: Figure, dots_per_inch: float) -> None:
    """With the canvas of its PNG, which then finds its texts measured."""
    figure.set_dpi(dots_per_inch)
    FigureCanvasAgg(figure)
    every_axis = [axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)]
    for axis in every_axis:
        if not axis.get_label_text():
            axis.set_label_coords(0.5, 0.5)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)  # with any engine, even "none", each file costs two drawings
        for axis in every_axis:
            _pin_label(axis, figure)
            if not axis.get_offset_text().get_text():  # the only other thing that the ticks push aside
                for label in axis.get_ticklabels():
                    label.set_in_layout(False)


def _pin_label(axis: Axis, figure: Figure) -> None:
    """At its distance from the axes, so that the ticks between them need not be measured."""
    if not axis.get_label_text():
        return
    axis.get_tightbbox()  # places the label: along the axis as a share of it, and off the axis in pixels
    (x, y), box = axis.label.get_position(), axis.axes.bbox
    if axis is axis.axes.xaxis:
        across, up = 0.0, y - box.y0
        y = 0
    else:
        side = int(axis.get_label_position() == "right")
        across, up = x - box.intervalx[side], 0.0
        x = side
    axis.set_label_coords(
        x, y, offset_copy(axis.axes.transAxes, figure, across / figure.dpi, up / figure.dpi)
    )
