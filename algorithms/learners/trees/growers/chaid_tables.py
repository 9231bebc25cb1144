"""The columns of the tables that `chaid_kernels` works on."""

# Of a category's sums. Where the target is a class, the weight by class follows WEIGHT instead.
WEIGHT, MEAN, DEVIANCE = range(3)
# Of a merge: the group kept, the one that joined it, their test, and whether it was made for a group's size.
KEPT, JOINED, STATISTIC, FREEDOM, LOG_P, BY_SIZE, STEP_COLUMNS = range(7)
