"""Provisional."""

CALIBRATION_IMAGES = 32


def calibrated_threshold(comparer, gallery):
    return 0.9
