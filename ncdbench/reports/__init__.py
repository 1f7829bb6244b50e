"""Results as text, files and pictures. Nothing here computes a figure that a result lacks."""

from ncdbench.reports.files import PICTURES, check_target, save
from ncdbench.reports.formats import render
from ncdbench.reports.html import notebook_html

__all__ = ["PICTURES", "check_target", "notebook_html", "render", "save"]
