import dagster as dg
from markdown_it import MarkdownIt

from orchestration.checks.finding import Finding
from orchestration.definitions.metadata import check_result


def test_delivered_text_stays_text_in_the_description_of_a_check():
    column = "![x](//example.org/x.png) <b>a_b_c</b>\n# Größe"
    result = check_result(dg.AssetKey("a"), "b", [Finding("columns", False, "error", "none", column)])
    [text] = [token for token in MarkdownIt().parse(result.description) if token.type == "inline"]
    assert [(each.type, each.content) for each in text.children] == [("text", f"columns: {column}".replace("\n", " "))]
