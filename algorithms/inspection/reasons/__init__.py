"""Why a model gives a row its answer: an amount for each input, from the average answer to that one."""
