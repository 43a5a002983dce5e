"""An evaluation's four plots."""

from collections.abc import Sequence

from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QGridLayout, QWidget

from fingerdesk.evaluation.charts import Chart
from fingerdesk.gui.widgets.views.plots import ENLARGED, Plot, show_chart
from fingerdesk.language import tr


class Curves(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Plots of the evaluation"))
        self._plots = [Plot("") for _ in range(4)]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, plot in enumerate(self._plots):
            grid.addWidget(plot, *divmod(place, 2))

    def show_charts(self, charts: Sequence[Chart]) -> None:
        for plot, chart in zip(self._plots, charts, strict=True):
            plot.setAccessibleName(chart.title)
            show_chart(plot, chart)

    def image(self) -> QImage:
        image = QImage(self.size() * ENLARGED, QImage.Format.Format_RGB32)
        image.fill(self.palette().base().color())
        with QPainter(image) as painter:
            for plot in self._plots:
                painter.drawImage(plot.pos() * ENLARGED, plot.image())
        return image
