from tests.support.pages import FORMATS, text_in
from tests.support.reports import save

KETTLE = "# Kettle\n\nThe kettle has a warranty of 2 years.\n"
GOAL = "How long is the kettle's warranty?"


def test_a_report_is_published_in_each_format_and_rechecked_after_its_source_changes(standing):
    docs = save(standing.folder / "docs", {"kettle.md": KETTLE})
    parts = "\n\n".join(f"{{{{ {name} }}}}" for name in ("alerts", "body", "conflicts", "notes"))
    save(standing.folder, {"acme.md.jinja": f"# Acme\n\n{parts}\n\n{{{{ references }}}}"})
    asked = "--format", ",".join(FORMATS), "--template", "acme.md.jinja"

    outputs = standing("run", GOAL, "--docs", docs, *asked, "--json").json["outputs"]

    assert outputs == [f"out/report.{each}" for each in FORMATS]
    for path, kind in zip(outputs, FORMATS, strict=True):
        text = text_in((standing.folder / path).read_bytes(), kind)
        assert text.startswith("Acme")
        assert "warranty of 2 years" in text
    (standing.folder / "out/report.pdf").rename(standing.folder / "sent.pdf")
    assert standing("verify", "sent.pdf").code == 0

    save(docs, {"kettle.md": KETTLE.replace("2", "3")})
    recheck = standing("verify", "out/report.docx", "--json")

    assert (recheck.code, recheck.json["report"]["edited"]) == (1, False)
    assert [(s["source"], s["state"]) for s in recheck.json["sources"]] == [
        ("kettle.md", "changed")
    ]
    assert recheck.json["sentences"][0]["quote"] == "The kettle has a warranty of 3 years."
