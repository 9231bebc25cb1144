"""Apriori beside Weka's on the supermarket data, and on a million order lines. Times are CPU time on one thread.

Weka and the data come from Debian's package `weka`. The comparison also needs a Java development kit.
"""

import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from common import quiet, report

from algorithms import Apriori
from algorithms.core import Attribute, Dataset
from kauri_io import read

WEKA, SUPERMARKET = Path("/usr/share/java/weka.jar"), Path("/usr/share/doc/weka/examples/supermarket.arff")
DRIVER = """
public class Timing {
    public static void main(String[] arguments) throws Exception {
        var data = new weka.core.Instances(new java.io.FileReader(arguments[0]));
        var clock = java.lang.management.ManagementFactory.getThreadMXBean();
        for (String support : new String[] {"0.3", "0.1"}) {  // the first run warms up
            var apriori = new weka.associations.Apriori();
            String step = "" + (1 - Double.parseDouble(support));  // so that it tries just this support
            apriori.setOptions(new String[] {"-N", "100000", "-C", "0.9", "-D", step, "-M", support});
            long started = clock.getCurrentThreadCpuTime();
            apriori.buildAssociations(data);
            double seconds = (clock.getCurrentThreadCpuTime() - started) / 1e9;
            System.out.println(seconds + " " + apriori.getAllTheRules()[0].size());
        }
    }
}
"""


def cpu_seconds(method: Apriori, data: Dataset) -> tuple[float, int]:
    """With the number of rules."""
    Apriori(min_support=0.5).fit(read("sample:tennis"), quiet(1))
    started = time.process_time()
    model = method.fit(data, quiet(1))
    return time.process_time() - started, len(model.both)


def weka_seconds() -> tuple[float, int]:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "Timing.java"
        source.write_text(DRIVER)
        *_, seconds, rules = subprocess.check_output(["java", "-cp", WEKA, source, SUPERMARKET], text=True).split()
    return float(seconds), int(rules)


def order_lines(lines: int, products: int) -> Dataset:
    random, popularity = np.random.default_rng(0), 1 / np.arange(5, products + 5)
    product = Attribute("product", "nominal", tuple(f"p{code}" for code in range(products)))
    bought = random.choice(products, lines, p=popularity / popularity.sum())
    return Dataset.of([(Attribute("order"), random.integers(0, lines // 10, lines)), (product, bought)])


def main() -> None:
    method = Apriori(basket="order", item="product", min_support=0.001, min_confidence=0.2)
    report("1,000,000 order lines of 5,000 products, 0.1% support", cpu_seconds(method, order_lines(10**6, 5000))[0])
    if not (SUPERMARKET.exists() and shutil.which("java")):
        print("Install Debian's package weka for the comparison.")
        return
    ours, rules = cpu_seconds(Apriori(min_support=0.1), read(SUPERMARKET))
    report(f"supermarket, 10% support: {rules} rules", ours)
    theirs, rules = weka_seconds()
    report(f"  Weka: {rules} rules", theirs)
    report("  times as fast as Weka", theirs / ours, "x", "10 or more")


if __name__ == "__main__":
    main()
