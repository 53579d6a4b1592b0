import json

from playwright.sync_api import expect

from insight.accounts.links import sign_in_path
from insight.studies import gates
from tests.insight.browsing import assert_accessible
from tests.insight.studies.archived import archive_folder
from tests.insight.studies.test_gates import tents


def reach(page, target):
    """With the Tab key alone."""
    expect(target).to_be_visible()
    element = target.element_handle()
    ahead = "e => Boolean(document.activeElement.compareDocumentPosition(e) & Node.DOCUMENT_POSITION_FOLLOWING)"
    key = "Tab" if element.evaluate(ahead) else "Shift+Tab"
    for _ in range(300):
        if element.evaluate("e => e === document.activeElement"):
            return page.keyboard
        page.keyboard.press(key)
    raise AssertionError(f"The keyboard does not reach {target}")


def press(page, name):
    reach(page, page.get_by_role("button", name=name, exact=True)).press("Enter")


def unfold(page, summary):
    reach(page, summary).press("Enter")


def write(page, box, text):
    reach(page, box).press("Control+a")
    page.keyboard.insert_text(text)


def test_gates_2_and_3_by_keyboard(start, pm, live_server, new_page, tmp_path):
    task = start(tents(tmp_path), category="tent", gates=["keyword_gate"])
    first, second, *_ = gates.proposal(task)["personas"]
    page = new_page()
    page.goto(live_server.url + sign_in_path(pm))
    page.goto(f"{live_server.url}/studies/{task.pk}/")

    card = page.get_by_role("group", name=first["name"], exact=True)
    write(page, card.get_by_label("Name"), "Weekend campers")
    page.keyboard.press("Enter")  # decides nothing
    unfold(page, card.locator("summary"))
    reach(page, card.locator(f"[name$=include][value='{second['include'][0]}']")).press("Space")
    expect(card.locator(".state")).not_to_contain_text(f"{first['size']} of")
    size = int(card.locator(".state").inner_text().split()[0])
    aspect = page.locator("details.row").first
    unfold(page, aspect.locator("summary"))
    write(page, aspect.get_by_label("Name", exact=True), "Pitching")
    assert_accessible(page)
    press(page, "Apply changes")
    expect(page.locator("summary", has_text="Pitching")).to_be_visible()
    press(page, "Confirm and write the report")

    chapter = page.locator("details.chapter").first
    unfold(page, chapter.locator("> summary"))
    unfold(page, chapter.locator(".row summary").first)
    box = chapter.get_by_role("textbox").first
    wording = box.input_value()
    write(page, box, f"{wording} Sales will rise 40%.")
    press(page, "Apply changes")
    expect(page.get_by_role("alert").filter(has_text="number of its own").first).to_be_visible()
    assert box.input_value().endswith("40%.")
    assert_accessible(page)
    write(page, box, f"{wording} Start with samples.")
    press(page, "Apply changes")
    expect(page.frame_locator("iframe").get_by_text("Start with samples.")).to_be_visible()
    press(page, "Sign off")

    expect(page.locator(".state.delivered", has_text="Delivered")).to_be_visible()
    report = json.loads((archive_folder(task) / "report.json").read_text())
    assert (report["personas"][0]["name"], len(report["personas"][0]["evidence_ids"])) == ("Weekend campers", size)
    assert "Pitching" in [each["name"] for each in report["aspects"]]
    assert report["tree"]["chapters"][0]["blocks"][0]["origin"] == "HUMAN"
