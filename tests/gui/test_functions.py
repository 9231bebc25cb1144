from algorithms import SVM


def test_an_svm_that_would_take_too_long_offers_the_linear_one(user):
    user.open("sample:iris")
    user.go("Classify/Regress")
    user.context.learner_offered.emit(SVM(kernel="rbf", cost=2, most_minutes=1e-9))
    user.click("Start")
    assert user.sees("The linear SVM is much faster") and not user.context.results
    user.click("Use the linear SVM")
    assert user.context.result.learner == SVM(cost=2, most_minutes=1e-9)
