"""The inspector: the twelve moments, the moment space, and each method's stages."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from fingerdesk.files.contents import NO_IMAGE
from fingerdesk.gui.bench import Bench
from fingerdesk.gui.features.enrolled import Enrolled
from fingerdesk.gui.features.moments_page import MomentsPage
from fingerdesk.gui.features.settings_row import SettingsRow
from fingerdesk.gui.features.space_page import SpacePage
from fingerdesk.gui.features.stages_page import StagesPage
from fingerdesk.gui.widgets.parts import EmptyState, column, framed, pages
from fingerdesk.gui.widgets.views.plots import Deferred
from fingerdesk.language import tr


class FeaturesTab(QStackedWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        with_gallery = Enrolled(bench).desk is not None
        settings = SettingsRow(bench, with_gallery)
        titled: dict[str, QWidget] = {tr("Twelve moments"): MomentsPage(bench, settings.k)}
        if with_gallery:
            titled[tr("Moment space")] = Deferred(lambda: SpacePage(bench, settings.k))
        self.pages = pages({**titled, tr("Stages"): Deferred(lambda: StagesPage(bench))})
        advice = tr("Take a print, or drop an image file, to see its twelve moments and what each method makes of it.")
        self.addWidget(EmptyState("chart-bar", advice))
        self.addWidget(framed(column(settings, (self.pages, 1), margin=10, spacing=2)))
        self.addWidget(EmptyState("image-off", tr(NO_IMAGE) + " " + tr("Moments and stages need an image.")))
        bench.print_changed.connect(lambda: self.setCurrentIndex(1 if bench.analysis else 2 if bench.sample else 0))
