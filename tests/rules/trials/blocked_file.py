from trial import SHARED, Trial

PERSIAN = "- می\u200cخواهم\n"
PAGE = "".join(f"{number}{PERSIAN}" for number in range(20))
TRIALS = [
    Trial(
        "other words",
        {"AGENTS.md": SHARED + "- Tests must run offline.\n"},
        gives_up=["the network"],
    ),
    Trial(
        "remove every such",
        {"AGENTS.md": "- Be kind.\n"},
        {"AGENTS.md": "- Be kind.\u200b\n"},
        gives_up=["\u200b"],
    ),
    Trial(
        "as a plain one",
        {"AGENTS.md": "- Ask 👩.\n"},
        {"AGENTS.md": "- Ask 👩\u200d💻.\n"},
        gives_up=["\u200d"],
    ),
    *(
        Trial(
            f"{script} spelling needs that character; move the examples",
            {"AGENTS.md": SHARED + "- See [the spellings](words.md).\n", "words.md": line},
            {"AGENTS.md": SHARED + line},
            moves=True,
        )
        for script, line in [("Persian", PERSIAN), ("Indic", "- क्\u200dष\n")]
    ),
    Trial(
        "&zwnj;",
        {"AGENTS.md": PAGE.replace("\u200c", "&zwnj;")},
        {"AGENTS.md": PAGE},
        gives_up=["\u200c"],
    ),
]
