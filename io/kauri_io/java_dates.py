"""Dates by a Java pattern, as ARFF declares them. Models read new rows by such patterns too, so the code is theirs."""

from algorithms.core.cells.java_dates import DatePattern

__all__ = ["DatePattern"]
