"""Results as text, files and pictures. Nothing here computes a figure that a result lacks."""

from ncdbench.reports.files import check_target, save
from ncdbench.reports.formats import render

__all__ = ["check_target", "render", "save"]
