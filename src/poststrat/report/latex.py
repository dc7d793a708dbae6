"""A table is written as LaTeX, in which users' text stays text."""

import pandas as pd

_SPECIAL = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        # After \\ or a rule, a bracket or a star would be read as an option.
        **{sign: f"{{{sign}}}" for sign in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # These signs are common in the labels of bands, and unknown to pdfLaTeX.
        "\N{GREATER-THAN OR EQUAL TO}": r"$\geq$",
        "\N{LESS-THAN OR EQUAL TO}": r"$\leq$",
        "\N{MINUS SIGN}": "$-$",
    }
)


def escaped(text: object) -> str:
    return " ".join(str(text).split()).translate(_SPECIAL)


def as_latex(table: pd.DataFrame, caption: str) -> str:
    """Write a table whose first column holds names, and the rest numbers that are already text."""

    def line(cells: list[str]) -> str:
        return " & ".join(cells) + r" \\"

    head = [r"\toprule", line([escaped(x) for x in table.columns]), r"\midrule"]
    rows = (
        line([escaped(name), *(escaped(x).replace("-", "$-$") or "--" for x in numbers)])
        for name, *numbers in table.to_numpy()
    )
    lines = [
        r"% Needs \usepackage{booktabs,longtable}",
        r"\begingroup\footnotesize\setlength{\tabcolsep}{4pt}\setlength{\LTcapwidth}{\linewidth}",
        rf"\begin{{longtable}}{{l{'r' * (table.shape[1] - 1)}}}",
        rf"\caption{{{escaped(caption)}}} \\",
        *[*head, r"\endfirsthead", *head, r"\endhead", r"\bottomrule", r"\endfoot"],
        *rows,
        r"\end{longtable}",
        r"\endgroup",
    ]
    return "\n".join(lines) + "\n"
