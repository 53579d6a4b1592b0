import datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from agents.artifacts import Scope
from agents.collection import Intake
from insight.accounts.links import sign_in_path
from insight.accounts.models import Role, User, local_owner
from insight.studies.evidence import records_in, study_evidence
from insight.studies.workflow import GATES
from insight.workflow.models import Decision, Task
from insight.workflow.progress import errors
from insight.workflow.services import open_gate
from tests.insight.studies.forms import Filled, decide, page_of
from tests.insight.waiting import at_rest
from tools.report.wording import Wording

NEW = "/studies/new/"


def reviews_file(tmp_path, *rows):
    (file := tmp_path / "reviews.csv").write_text("\n".join(["asin,product_title,country,date,rating,text", *rows]))
    return file


def kettle_rows(count, asin="B0KETTLE01", title="Steel kettle", country="US", year=2026, text="This kettle boils fast"):
    return [f"{asin},{title},{country},{year}-05-20,5,{text} on day {n} in {country} in {year}." for n in range(count)]


def removed(task):
    return {Wording({}, "en").text(removal.reason): removal.count for removal in task.artifact(Scope).removals}


def test_the_owner_has_no_password_and_a_link_works_once(client, transactional_db):
    assert not local_owner().has_usable_password()
    link = sign_in_path(local_owner())
    assert "No studies yet" in client.get(link, follow=True).text
    client.logout()
    assert "already used" in client.get(link, follow=True).text


def test_a_stranger_can_switch_the_language(client, transactional_db):
    page = client.post(reverse("set_language"), {"language": "zh-hans", "next": reverse("sign-in")}, follow=True)
    assert '<html lang="zh-hans">' in page.text
    assert "密码" in page.text


def test_each_role_reaches_only_what_is_its_own(start, few_reviews, client):
    task = start(few_reviews, gates=GATES)
    routes = [reverse(name, args=[task.pk]) for name in ("task", "progress", "report", "cancel")]
    report = reverse("report", args=[task.pk])
    assert all("/sign-in/" in client.get(route).url for route in routes)
    for role in (Role.PM, Role.BUSINESS_OWNER):
        client.force_login(other := User.objects.create(username=f"other {role}", role=role))
        assert {client.post(route).status_code for route in routes} == {404}
        task.readers.add(other)
        assert client.get(report).status_code == 200
        assert client.post(reverse("cancel", args=[task.pk])).status_code == 404
    assert client.get(NEW).status_code == 403
    client.force_login(User.objects.create(username="researcher", role=Role.RESEARCHER))
    assert client.get(report, {"language": "zh"}).status_code == 200
    assert (
        "Too few reviews"
        in client.get(reverse("admin:quality_badcase_change", args=[task.bad_cases.get(source="shortfall").pk])).text
    )
    assert client.get(reverse("admin:accounts_user_changelist")).status_code == 403


def test_an_error_keeps_the_form_and_its_files_and_corrections_are_used(browser, worker):
    file = SimpleUploadedFile("odd.csv", b"text,aside,date\nIt boils fast.,The kettle lid sticks.,03/04/2026\n")
    page = browser.post(NEW, {"category": "kettle <i>", "marketplace": "DE", "language": "en", "review": file})
    assert "can be read in two ways" in page.text
    values = Filled(page).values
    assert (values["category"], values["marketplace"]) == (["kettle <i>"], ["DE"])

    upload = values["upload"][0]
    page = browser.post(NEW, values | {f"{upload}-date_order": "day-first", "own_asin": "nonsense"})
    assert "is not an ASIN" in page.text
    browser.post(NEW, Filled(page).values | {f"{upload}-column1": "text", "own_asin": ""})

    task = at_rest(Task.objects.get())
    [record] = records_in([task.artifact(Intake).records], "review")
    assert (record.text, record.date) == ("The kettle lid sticks.", datetime.date(2026, 4, 3))
    assert "<i>" not in page_of(browser, task).text


def test_gate_1_starts_without_strays_and_takes_edits(start, browser, tmp_path):
    perfume = kettle_rows(8, "B0PERFUME1", "Evening Rose Eau de Parfum Spray", text="This perfume has a lovely scent")
    rows = [
        *kettle_rows(50),
        *kettle_rows(2, "B0KETTLE02", "Glass kettle", year=2019),
        *kettle_rows(3, country="CA"),
        *perfume,
    ]
    task = start(reviews_file(tmp_path, *rows))
    facts = browser.get(reverse("product-facts", args=[task.pk, 1]), {"gate": open_gate(task).pk})
    assert Filled(facts).values["product1-title"] == ["Steel kettle"]
    assert "five shares" in decide(browser, task, **{"product1-title": "Kettle", "product1-star_mix": "lots"}).text
    edits = {
        "product1-title": "Kettle",
        "product1-price": "25",
        "product1-ours": "on",
        "product1-star_mix": "10%; 10%; 10%; 20%; 50%",
    }
    decide(browser, task, years=["2026"], **edits)

    assert len(study_evidence(task)) == 50
    assert removed(task) == {
        "About a product that was left out of the study": 8,
        "From a country that was left out": 3,
        "From a year that was left out": 2,
    }
    product, _ = task.artifact(Scope).products
    assert (product.price, product.ours, product.star_mix[4]) == (25, True, pytest.approx(0.5))


def test_a_window_drops_what_is_outside_it(start, tmp_path):
    file = reviews_file(tmp_path, *kettle_rows(4), *kettle_rows(2, year=2019))
    task = start(file, gates=["keyword_gate"], since=datetime.date(2020, 1, 1))
    assert removed(task) == {"Outside the study's date window": 2}


def test_a_rejection_needs_a_reason_keeps_its_edits_and_makes_old_forms_stale(start, browser, few_reviews):
    task = start(few_reviews)
    old = Filled(page_of(browser, task)).values
    assert "Give a reason" in decide(browser, task, reject="").text
    decide(browser, task, reject="", reason="Add teapots", keywords="kettle\nteapot")
    assert task.current_steps.get(name="amazon_keywords").pack["rejections"] == ["Add teapots"]
    assert Filled(page_of(browser, task)).values["keywords"] == ["kettle\nteapot"]
    assert "already decided" in browser.post(reverse("decide", args=[task.pk]), old, follow=True).text
    assert Decision.objects.count() == 1


def test_no_usable_evidence_gives_no_report_until_a_file_is_added(start, browser, tmp_path, few_reviews):
    task = start(reviews_file(tmp_path, "B0KETTLE01,Kettle,US,2026-05-20,5,[deleted]"))
    assert "No usable review or post" in errors(task)[0]
    assert "No usable review or post" in page_of(browser, task).text
    assert browser.get(reverse("report", args=[task.pk])).status_code == 404
    with few_reviews.open("rb") as file:
        browser.post(reverse("add-files", args=[task.pk]), {"review": file})
    assert at_rest(task).state == "keyword_review"
    browser.post(reverse("cancel", args=[task.pk]))
    assert "was cancelled" in page_of(browser, task).text
