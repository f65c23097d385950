from urllib.parse import urlsplit

import pytest

from tests.docs.pages import PAGES, ROOT, anchors, links


def targets(page):
    """The file and the anchor of each relative link."""
    addresses = [address for address in map(urlsplit, links(page)) if not address.scheme]
    file = ROOT / page
    return [((file.parent / each.path).resolve() if each.path else file, each.fragment) for each in addresses]


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in targets(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_every_page_is_listed_in_an_index():
    listed = {file for index in ("README.md", "docs/figures/README.md") for file, _ in targets(index)}
    assert [page for page in PAGES[1:] if ROOT / page not in listed] == []
