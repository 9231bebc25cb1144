"""The steps that test a learner by an inner cross-validation."""
