"""The inspector: the twelve moments, each method's stages, and the moment space."""

from PySide6.QtWidgets import QStackedWidget

from fingerdesk.files.contents import NO_IMAGE
from fingerdesk.gui.features.moments_page import MomentsPage
from fingerdesk.gui.features.space_page import SpacePage
from fingerdesk.gui.features.stages_page import StagesPage
from fingerdesk.gui.widgets.parts import EmptyState, column, framed, pages
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr


class FeaturesTab(QStackedWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.pages = pages(
            {
                tr("Twelve moments"): MomentsPage(workspace),
                tr("Moment space"): SpacePage(workspace),
                tr("Stages"): StagesPage(workspace),
            }
        )
        advice = tr("Take a print, or drop an image file, to see its twelve moments and what each method makes of it.")
        self.addWidget(EmptyState("chart-bar", advice))
        self.addWidget(framed(column(self.pages, margin=10)))
        self.addWidget(EmptyState("image-off", tr(NO_IMAGE) + " " + tr("Moments and stages need an image.")))
        workspace.print_changed.connect(
            lambda: self.setCurrentIndex(1 if workspace.analysis else 2 if workspace.sample else 0)
        )
