"""The benchmarks page and its plot, from the stored results."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

METHOD = Path(__file__).with_name("method.md")


def ratio(row):
    return row["peer_seconds"] / row["seconds"]


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.1 else f"{1000 * seconds:.3g} ms"


def misses(row):
    return row["target"] is not None and ratio(row) < row["target"]


def table(header, lines):
    rule = ["-" * (5 if name in ("Input", "Peer") else 3) for name in header]
    return "".join(f"| {' | '.join(line)} |\n" for line in [header, rule, *lines]) if lines else ""


def common(row):
    return [
        row["job"],
        row["input"],
        row["interface"],
        duration(row["seconds"]),
        f"{row['memory']:,.0f}",
    ]


def plot(rows, path):
    figure = Figure(figsize=(11, 1 + 0.24 * len(rows)), layout="constrained")
    axes, places = figure.subplots(), range(len(rows), 0, -1)
    colours = ["#f28e2b" if misses(row) else "#7fa8d6" for _, row in rows]
    axes.barh(places, [ratio(row) - 1 for _, row in rows], left=1, color=colours)
    axes.scatter([row["target"] or float("nan") for _, row in rows], places, marker="|", color="k")
    labels = [f"{group}: {row['job']}, {row['input']} ({row['peer']})" for group, row in rows]
    axes.set_yticks(places, [label.removeprefix("Processor: ") for label in labels], fontsize=8)
    axes.set(xscale="log", xlabel="Times as fast as the peer. A tick is the target.", ymargin=0.01)
    axes.set_xticks(ticks := [1, 2, 5, 10, 20, 50], map(str, ticks))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=100, metadata={"Software": None})


def write_page(results, folder):
    parts, paired = [METHOD.read_text(encoding="utf-8")], []
    header = ["Job", "Input", "Through", "Time", "Peak MB"]
    for group in ("Processor", "Without bf16", "GPU"):
        if group not in results:
            parts.append(f"## {group}\n\nNot yet timed.\n")
            continue
        rows = [row for own in results[group]["rows"].values() for row in own]
        paired += [(group, row) for row in rows if row["peer"]]
        beside = [
            [
                *common(row),
                row["peer"],
                f"{ratio(row):.1f}",
                f"{row['target'] or ''}{', missed' * misses(row)}",
            ]
            for row in rows
            if row["peer"]
        ]
        alone = sorted((row for row in rows if not row["peer"]), key=lambda row: row["job"])
        parts += [f"## {group}\n\n{results[group]['hardware']}.\n"]
        parts += [table([*header, "Peer", "Ratio", "Target"], beside)]
        parts += ["With no peer timed:\n\n" + table(header, list(map(common, alone)))] * bool(alone)
    (folder / "benchmarks.qmd").write_text("\n".join(parts), encoding="utf-8")
    plot(paired, folder / "benchmarks.png")
