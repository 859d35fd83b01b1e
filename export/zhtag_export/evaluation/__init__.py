"""Scores, reports and calibration."""
