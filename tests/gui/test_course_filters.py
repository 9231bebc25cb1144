"""The steps that show their working as a whole, and the offer to learn from a text."""

from algorithms import Words
from tests.support import reviews


def test_a_text_that_was_set_aside_is_offered_for_its_words(user, tmp_path):
    reviews().to_csv(tmp_path / "reviews.csv", index=False)
    user.open(tmp_path / "reviews.csv")
    user.click("Learn from its words")
    assert user.context.document.filters == (Words(attributes=["review"]),) and not user.sees("set aside")
    user.click(user.tab.steps.openers[0])
    assert set(user.column("Words", "Word")[:4]) == {"great", "lovely", "awful", "dull"}


def test_the_preview_shows_the_components_and_the_search(user):
    user.open("sample:iris")
    user.choose("PrincipalComponents")
    assert user.exhibit("Scree plot") and user.column("Loadings", "PC1")[2] in ("0.580", "0.581")
    user.choose("SelectSubset")
    assert user.column("Subset search", "Attributes")[2] == "petallength, petalwidth"
