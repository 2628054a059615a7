import re
import signal
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

LION, MILK = "02129165-n", "07844042-n"


def settle(page):
    """Waits until every part of the page has loaded, and checks that none failed."""
    expect(page.locator("main h1, main .failure").first).to_be_visible()
    expect(page.locator("[aria-busy]")).to_have_count(0)
    assert page.locator(".failure").all_inner_texts() == []


def visit(page, explorer, address):
    page.goto("about:blank")
    page.goto(f"{explorer.address}#/{address}")
    settle(page)


def under_review(page):
    settle(page)
    return [page.locator(".claim .headword").inner_text(), page.locator(".claim").get_attribute("data-synset")]


def test_search_completes_and_pages_have_addresses(page, explorer):
    visit(page, explorer, "")
    # With an Arabic yeh, as many keyboards type it.
    page.keyboard.type("شي")
    expect(page.get_by_role("option").first).to_contain_text("شیر")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("شیر")

    page.locator(f'[data-synset="{LION}"] .lemmas').click()
    expect(page.locator("h1")).to_contain_text("king of beasts")
    page.reload()
    expect(page.locator("h1")).to_contain_text("king of beasts")
    page.go_back()
    expect(page.locator("h1")).to_have_text("شیر")


@pytest.mark.parametrize(
    ("typed", "heading"), [("lions", "lions"), ("lion.n.01", "king of beasts"), ("liom", "Search for liom")]
)
def test_enter_goes_to_the_word_the_synset_or_a_search(page, explorer, typed, heading):
    visit(page, explorer, "export")
    page.keyboard.press("/")
    page.keyboard.type(typed)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text(heading)
    expect(page.locator("main")).to_contain_text("Panthera leo")


def test_a_word_shows_senses_evidence_clusters_and_examples(page, explorer):
    visit(page, explorer, "word/شیر?lang=fa")
    senses = explorer.run('SENSES "شیر" LANG fa SELECT synset, p LIMIT 3')
    for row, (synset, p) in zip(page.locator(".sense").all()[:3], senses, strict=True):
        assert row.get_attribute("data-synset") == synset
        assert float(row.locator(".figure").inner_text()) == pytest.approx(float(p), abs=0.0101)

    page.locator(".sense summary").nth(1).click()
    expect(page.locator(".sense").nth(1).locator(".evidence .pull").first).to_be_visible()
    expect(page.locator(".cloud circle")).to_have_count(len(explorer.run('CLUSTERS "شیر" LANG fa')))
    expect(page.locator(".cloud a").first).to_be_visible()
    expect(page.locator(".example mark").first).to_contain_text("شیر")
    expect(page.locator(".example").first).to_have_css("direction", "rtl")
    expect(page.locator(".gloss").first).to_have_css("direction", "ltr")


def test_a_sense_is_judged_on_its_words_page(page, explorer):
    visit(page, explorer, "word/شیر?lang=fa")
    milk = page.locator(f'[data-synset="{MILK}"]')
    milk.get_by_role("button", name="Reject").click()
    expect(milk.locator(".badge")).to_have_text("rejected")
    assert explorer.run("JUDGMENTS SELECT word, synset, label") == [["شیر", MILK, "0"]]
    page.reload()
    milk.get_by_role("button", name="Undo").click()
    expect(milk.locator(".probability")).to_be_visible()
    assert explorer.run("JUDGMENTS") == []


def test_a_synset_shows_its_hierarchy_in_both_languages(page, explorer):
    explorer.run('ACCEPT "حیوان" AS animal.n.01')
    visit(page, explorer, "synset/animal.n.01")
    expect(page.locator(".hierarchy .level").first).to_contain_text("entity")
    expect(page.locator(".level[aria-current] .other")).to_contain_text("حیوان")
    page.get_by_role("button", name="Kinds of chordate").click()
    expect(page.locator(".hierarchy")).to_contain_text("vertebrate")


def test_review_from_the_keyboard_outlives_a_restart(page, explorer):
    visit(page, explorer, "review")
    links = []
    for key in "asrr":
        links.append(under_review(page))
        page.keyboard.press(key)
    assert under_review(page) not in links
    expect(page.locator(".sitting dd").nth(1)).to_have_text("33%")
    page.keyboard.press("u")
    assert under_review(page) == links[3]
    expect(page.locator(".sitting dd").nth(1)).to_have_text("50%")

    old_address = explorer.address
    explorer.stop(signal.SIGKILL)
    explorer.start()
    assert explorer.address.split("/")[3] != old_address.split("/")[3]
    assert explorer.run("JUDGMENTS SELECT word, synset, label") == [[*links[0], "1"], [*links[2], "0"]]
    visit(page, explorer, f"word/{links[0][0]}")
    expect(page.locator(f'[data-synset="{links[0][1]}"] .badge')).to_have_text("accepted")

    visit(page, explorer, "review")
    expect(page.locator(".recent .badge")).to_have_text(["rejected", "accepted"])
    page.keyboard.press("u")
    assert under_review(page) == links[2]


def test_a_judgment_that_was_not_saved_stays_in_view(page, explorer):
    visit(page, explorer, "review")
    _, synset = under_review(page)
    page.route("**/api/judge", lambda call: call.abort())
    page.keyboard.press("a")
    expect(page.locator(".card .failure")).to_contain_text("does not answer")
    expect(page.locator(".claim")).to_have_attribute("data-synset", synset)
    expect(page.locator(".sitting dd").first).to_have_text("0")


def test_review_keys_work_on_a_persian_keyboard_and_not_in_a_field(page, explorer):
    visit(page, explorer, "review")
    link = under_review(page)
    page.get_by_label("Search").press_sequentially("rrr")
    page.locator("main").dispatch_event("keydown", {"key": "ش", "code": "KeyA"})
    settle(page)
    assert explorer.run("JUDGMENTS SELECT word, synset, label") == [[*link, "1"]]


def test_the_console_reads_and_refuses_to_write(page, explorer, tmp_path):
    def run(script):
        page.get_by_label("Statements").fill(script)
        page.keyboard.press("Control+Enter")

    visit(page, explorer, "query")
    run("HYPERNYMS lion.n.01 SELECT lemmas")
    expect(page.locator("td")).to_have_text(["big cat, cat"])
    run('SENSES "شیر" SELECT glos')
    expect(page.locator(".failure mark")).to_have_text("glos")
    run(f'EXPORT LANG fa TO "{tmp_path}/out.tsv"')
    expect(page.locator(".failure")).to_contain_text("only reads")
    assert not (tmp_path / "out.tsv").exists()
    page.go_back()
    page.go_back()
    expect(page.locator("td")).to_have_text(["big cat, cat"])


def test_every_example_that_the_console_offers_runs(page, explorer):
    visit(page, explorer, "query")
    examples = page.locator("button.statement")
    expect(examples.first).to_be_visible()
    for example in examples.all():
        example.click()
        expect(page.locator(".output section, .output .failure")).to_be_visible()
        settle(page)


def test_an_export_downloads(page, explorer, tmp_path):
    visit(page, explorer, "export")
    page.get_by_label("Links", exact=True).fill("123")
    [[precision]] = explorer.run("LINKS LANG fa LIMIT 123 | SELECT avg(p)")
    expect(page.locator(".figures dd").first).to_have_text("123")
    shown = page.locator(".figures dd").nth(1).inner_text()
    assert float(shown.rstrip("%")) == pytest.approx(100 * float(precision), abs=0.051)

    page.get_by_label("Format").select_option("tab")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download", exact=True).click()
    assert download.value.suggested_filename == "fa-123.tab"
    explorer.run("EXPORT TOP 123 LANG fa TO $path", path=tmp_path / "expected.tab")
    assert download.value.path().read_bytes() == (tmp_path / "expected.tab").read_bytes()

    page.locator(".curve").click(position={"x": 45, "y": 50})
    expect(page.get_by_label("Links", exact=True)).to_have_value("10")


def test_a_lemma_and_a_sentence_made_of_html_stay_text(page, explorer, tmp_path):
    lemma = "<img/src=x/onerror=alert`1`>"
    sentence = "<script>alert(1)</script> [<b>] zebu &amp; <i>lion</i>"
    tokens = [(form, lemma if form == "zebu" else form) for form in sentence.split()]
    rows = "".join(f"{n}\t{form}\t{base}\tNOUN\t_\t_\t0\t_\t_\t_\n" for n, (form, base) in enumerate(tokens, 1))
    corpus = tmp_path / "html.conllu"
    corpus.write_text(f"# text = {sentence}\n{rows}\n", encoding="utf-8")
    explorer.run("INGEST CORPUS $corpus LANG fa WITH check_language = false", corpus=corpus)
    explorer.run("ACCEPT $lemma AS lion.n.01 LANG fa", lemma=lemma)

    def check(shown):
        expect(shown.first).to_contain_text(lemma)
        assert page.locator("body :is(img, script, b, i)").count() == 0

    visit(page, explorer, f"word/{quote(lemma, safe='')}?lang=fa")
    expect(page.locator(".example")).to_have_text(sentence)
    expect(page.locator(".example mark")).to_have_text("zebu")
    check(page.locator("h1"))
    page.get_by_label("Search").fill("<img")
    check(page.get_by_role("option"))
    for address in [f"synset/{LION}", "review", "query/JUDGMENTS", f"search/{quote(lemma, safe='')}"]:
        visit(page, explorer, address)
        check(page.locator("main"))


def test_a_persian_sentence_that_starts_in_latin_runs_from_the_right(page, explorer, tmp_path):
    (tmp_path / "mixed.txt").write_text("Google زرافه را در جنگل دید\n", encoding="utf-8")
    explorer.run("INGEST CORPUS $corpus LANG fa", corpus=tmp_path / "mixed.txt")
    visit(page, explorer, "word/زرافه")
    expect(page.locator(".example", has_text="Google")).to_have_css("direction", "rtl")


def test_a_narrow_window_does_not_scroll_sideways(page, explorer):
    page.set_viewport_size({"width": 340, "height": 700})
    for address in ["", "word/شیر", f"synset/{LION}", "search/milk", "review", "query", "query/LINKS", "export"]:
        visit(page, explorer, address)
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 340, address


def test_the_theme_follows_the_system_until_it_is_switched(page, explorer):
    def is_dark():
        colour = page.evaluate("() => getComputedStyle(document.body).backgroundColor")
        return int(re.findall(r"\d+", colour)[0]) < 128

    visit(page, explorer, "")
    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.get_by_label("light and dark").click()
    visit(page, explorer, "")
    assert not is_dark()
