"""The grade network: its labels, crops, teacher and calibration."""
