"""The inspector: the twelve moments, each method's stages, and the moment space."""

from PySide6.QtWidgets import QStackedWidget

from fingerdesk.files.contents import NO_IMAGE
from fingerdesk.gui.moments_page import MomentsPage
from fingerdesk.gui.space_page import SpacePage
from fingerdesk.gui.stages_page import StagesPage
from fingerdesk.gui.widgets import EmptyState, column, framed, pages
from fingerdesk.gui.workspace import Workspace


class FeaturesTab(QStackedWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.pages = pages(
            {
                self.tr("Twelve moments"): MomentsPage(workspace),
                self.tr("Moment space"): SpacePage(workspace),
                self.tr("Stages"): StagesPage(workspace),
            }
        )
        advice = self.tr(
            "Take a print, or drop an image file, to see its twelve moments and what each method makes of it."
        )
        self.addWidget(EmptyState("chart-bar", advice))
        self.addWidget(framed(column(self.pages, margin=10)))
        self.addWidget(EmptyState("image-off", self.tr(NO_IMAGE) + " " + self.tr("Moments and stages need an image.")))
        workspace.print_changed.connect(
            lambda: self.setCurrentIndex(1 if workspace.analysis else 2 if workspace.sample else 0)
        )
