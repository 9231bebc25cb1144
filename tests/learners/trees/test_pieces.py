from algorithms.learners.trees.growers.pieces import in_waves
from tests.support import quiet

ROWS = 1000


def test_few_nodes_wait_although_every_branch_gets_all_the_rows():
    waiting, most_waiting, done = [0], 0, 0  # a task is the depth of a node with four branches
    for depths in in_waves(lambda depth: depth, waiting, lambda _: ROWS, quiet(), threaded=False):
        waiting += [depth + 1 for depth in depths if depth < 5 for _ in range(4)]
        most_waiting, done = max(most_waiting, len(waiting)), done + len(depths)
    assert done == 1 + 4 + 16 + 64 + 256 + 1024
    assert most_waiting < 64


def test_nodes_that_divide_the_rows_are_grown_a_whole_level_at_a_time():
    waiting, waves = [16], []  # a task is the number of rows of a node
    for sizes in in_waves(lambda rows: rows, waiting, lambda rows: rows, quiet()):
        waiting += [rows // 2 for rows in sizes if rows > 1 for _ in range(2)]
        waves.append(len(sizes))
    assert waves == [1, 2, 4, 8, 16]
