"""Weka's names and schemes, and their counterparts in Kauri."""

from algorithms.weka.reading import is_scheme as is_scheme
from algorithms.weka.reading import translate as translate
