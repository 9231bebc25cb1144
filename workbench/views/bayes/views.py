"""The views of the bayes."""
