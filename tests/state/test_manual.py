"""The manual's places, links and search."""

import re

import pytest

from algorithms import C45, Tuned
from algorithms.registry import ENTRIES
from workbench.state import manual
from workbench.state.manual import Place
from workbench.state.manual_entries import OTHER_PAGES, method_place, options_place


def exists(place):
    return not place.anchor or place in [section.place for section in manual.sections_of(place.page)]


def links_of(page):
    return re.findall(r"\]\(([^):]+)\)", manual.text_of(page))


def test_every_learner_and_filter_has_an_entry_and_a_page_that_names_it():
    assert {name for names in OTHER_PAGES.values() for name in names} <= ENTRIES.keys()
    assert [entry for entry in ENTRIES.values() if not exists(options_place(entry))] == []
    assert [entry for entry in ENTRIES.values() if not exists(method_place(entry))] == []
    assert [name for name, entry in ENTRIES.items() if name not in manual.text_of(method_place(entry).page)] == []


def test_a_learner_leads_to_the_teaching_and_not_to_the_fine_print():
    assert method_place(C45) == Place("methods/trees.md")
    assert method_place(Tuned) == Place("methods/auto.md", "tuned")


def test_every_link_leads_to_a_heading_or_picture_of_the_manual():
    followed = {(page, link): manual.follow(page, link) for page in manual.pages() for link in links_of(page)}
    assert [link for link, place in followed.items() if place is None or not exists(place)] == []


def test_the_contents_list_every_page():
    listed = {manual.follow("index.md", link).page for link in links_of("index.md")}
    assert set(manual.pages()) - listed == {"index.md"}


@pytest.mark.parametrize("link", ["../../pyproject.toml", "file:measures.md", "/measures.md", "absent.md"])
def test_a_link_cannot_leave_the_manual(link):
    assert manual.follow("methods/trees.md", link) is None


def test_a_search_needs_all_words_and_prefers_headings():
    assert manual.search("what IF")[0].place == Place("explaining.md", "what-if")
    assert manual.search("calibration") and not manual.search("alibration")
    assert manual.search("conformal") and not manual.search("conformal dendrogram")
