from __future__ import annotations


def print_table(rows: dict[str, dict[str, float]]) -> None:
    """In Markdown, ready for the docs."""
    columns = list(next(iter(rows.values())))
    print("| | " + " | ".join(columns) + " |\n" + "|---" * (len(columns) + 1) + "|")
    for name, figures in rows.items():
        print(f"| {name} | " + " | ".join(f"{figures[column]:.1f}" for column in columns) + " |")
