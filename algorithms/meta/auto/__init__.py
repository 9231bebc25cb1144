"""Find the best model: try a portfolio of learners on shared inner folds, and mix the best."""
