import email
import json
import logging
import re
import threading
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from insight.reports.archive import archived_file
from insight.reports.delivery import links
from insight.reports.delivery.outbox import send_due
from insight.reports.models import Message
from insight.workflow import engine
from insight.workflow.declaration import Verdict
from insight.workflow.models import Step, Task
from tests.insight.program import Program
from tests.insight.reports.stored import archived_study, delivered_study, run_archive
from tests.insight.servers import free_port
from tests.insight.waiting import until
from tests.stand_ins.delivery import HANG_UP, FeishuBot, Postmark
from tests.stand_ins.server import Reply
from tests.tools.report.specimen import HOSTILE, specimen

pytestmark = pytest.mark.usefixtures("light_pages")
BOSS = "boss@firm.example"


@pytest.fixture
def study(configure, mei, client):
    client.force_login(mei)
    return delivered_study(mei, *specimen(), recipients=[BOSS])


def later():
    Message.objects.update(due=timezone.now() - timedelta(seconds=1))
    send_due()
    return list(Message.objects.values_list("status", flat=True))


def panel(client, task, **action):
    address = f"/studies/{task.pk}/delivery/"
    return (client.post(address, action, follow=True) if action else client.get(address)).text


def test_an_email_has_the_summary_and_a_link_that_opens_the_report(mailbox, study, client):
    assert later() == ["sent"]
    text = mailbox.to(BOSS)[0].get_body(["plain"]).get_content()
    assert "The lid fails in 25% (10 of 40 reviews)." in text
    client.logout()
    assert client.get(re.search(r"http://\S+", text)[0]).content == archived_file(study, "report.html")


def test_an_email_whose_wording_meets_a_database_restart_is_sent_later(mailbox, study, monkeypatch):
    def away(message):
        raise OperationalError

    with monkeypatch.context() as patch:
        patch.setattr("insight.reports.delivery.outbox.letter_for", away)
        assert later() == ["due"]
    assert (later(), len(mailbox.mails)) == (["sent"], 1)


def test_nothing_goes_before_delivery_and_a_repeated_step_sends_once(mailbox, mei):
    task = archived_study(mei, *specimen(), recipients=[BOSS, BOSS.upper()])
    assert later() == ["due"]
    run_archive(task)
    task.move("delivered")
    later()
    run_archive(task)
    assert (later(), len(mailbox.mails)) == (["sent"], 1)


def test_without_a_public_address_the_report_is_attached(mailbox, configure, study):
    configure(public_url=None)
    later()
    (attachment,) = mailbox.mails[0].iter_attachments()
    assert (attachment.get_filename(), attachment.get_content()) == ("report.html", archived_file(study, "report.html"))
    assert "/r/" not in mailbox.mails[0].get_body().get_content()


def test_without_mail_settings_it_is_written_to_a_folder_and_the_page_says_so(study, client, settings, tmp_path):
    settings.HOME = tmp_path
    assert later() == ["filed"]
    (file,) = (tmp_path / "mail").iterdir()
    assert email.message_from_bytes(file.read_bytes())["To"] == BOSS
    assert f"written to the folder {tmp_path / 'mail'}" in panel(client, study)


def test_a_busy_server_is_tried_again_after_a_pause(mailbox, study, client):
    mailbox.answers = ["451 Try later"]
    send_due()
    send_due()
    assert not mailbox.mails
    assert "451 Try later" in panel(client, study)
    assert (later(), len(mailbox.mails)) == (["sent"], 1)


def test_it_gives_up_on_a_server_that_stays_away(configure, study):
    configure(smtp_url=f"smtp://127.0.0.1:{free_port()}", mail_from="insight@firm.example")
    assert [later()[0] for _ in range(6)] == ["due"] * 5 + ["failed"]


@pytest.mark.parametrize(("answer", "status", "kept"), [("550 No such user", "failed", 0), (HANG_UP, "unknown", 1)])
def test_only_a_person_repeats_a_refused_or_unconfirmed_email(mailbox, study, client, answer, status, kept):
    mailbox.answers = [answer]
    assert (later(), later(), len(mailbox.mails)) == ([status], [status], kept)
    assert "Send again" in panel(client, study)
    panel(client, study, retry=Message.objects.get().pk)
    assert (later(), len(mailbox.mails)) == (["sent"], kept + 1)
    assert "already sent" in panel(client, study, retry=Message.objects.get().pk)


def test_revoking_a_mistyped_address_clears_its_failure(mailbox, study, client):
    mailbox.answers = ["550 No such user"]
    later()
    panel(client, study, revoke=study.links.get().pk)
    assert later() == ["needless"]


def test_a_command_leaves_other_studies_messages_to_the_server(mailbox, study):
    send_due(task="another")
    assert (Message.objects.get().status, mailbox.mails) == ("due", [])


def test_a_send_whose_worker_died_is_not_repeated(mailbox, study):
    Message.objects.update(status="begun")
    assert (later(), mailbox.mails) == (["unknown"], [])


@pytest.mark.parametrize(("status", "outcome"), [(429, "sent"), (401, "failed"), (504, "unknown")])
def test_a_provider_sends_through_anymail(configure, study, status, outcome):
    with Postmark() as provider:
        options = json.dumps({"POSTMARK_SERVER_TOKEN": "token", "POSTMARK_API_URL": provider.url})
        configure(mail_provider="postmark", mail_options=options, mail_from="insight@firm.example")
        provider.fail("", status, times=1)
        later()
        assert later() == [outcome]
    assert [call.body["To"] for call in provider.calls()] == [BOSS] * (2 if outcome == "sent" else 1)


def test_a_provider_that_cannot_be_reached_is_tried_again(configure, study):
    options = json.dumps({"POSTMARK_SERVER_TOKEN": "token", "POSTMARK_API_URL": f"http://127.0.0.1:{free_port()}"})
    configure(mail_provider="postmark", mail_options=options, mail_from="insight@firm.example")
    assert later() == ["due"]


def test_users_text_stays_text(mailbox, bot, mei):
    task = delivered_study(mei, *specimen(HOSTILE, HOSTILE), recipients=[BOSS])
    Task.objects.update(title="Kettle\r\nBcc: other@firm.example =?utf-8?q?x?= <at id=all>")
    links.feishu_share(task, user=mei)
    later()
    (mail,), (card,) = mailbox.mails, bot.cards
    assert mail["Subject"] == "Report: Kettle Bcc: other@firm.example = ?utf-8?q?x?= <at id=all> (US)"
    assert "<img" not in mail.get_body(["html"]).get_content()
    assert HOSTILE in mail.get_body(["plain"]).get_content()
    assert set(re.findall(r'"tag": "(\w+)"', json.dumps(card))) == {"plain_text", "div", "action", "button", "note"}


def test_a_card_is_signed_retried_and_keeps_its_address_out_of_logs(bot, configure, mei, client, caplog):
    caplog.set_level(logging.DEBUG)
    client.force_login(mei)
    task = delivered_study(mei, *specimen())
    bot.script("", Reply({"code": 11232}))
    panel(client, task, feishu="")
    assert "already has a link" in panel(client, task, feishu="")
    assert (later(), later()) == (["due"], ["sent"])
    assert client.get(bot.cards[0]["elements"][1]["actions"][0]["url"]).status_code == 200

    configure(feishu_secret="wrong")
    Message.objects.update(status="due")
    assert later() == ["failed"]
    assert "Check INSIGHT_FEISHU_SECRET" in (page := panel(client, task))
    assert "secret-hook-token" not in caplog.text + page


@pytest.fixture
def at_gate(mailbox, bot, mei, researcher):
    task = Task.objects.create(workflow_name="study", title="Kettle", owner=mei, state="keywords")
    Step.objects.create(task=task, name="social_keywords", position=2, status="done")
    engine.advance(task.pk)
    return Task.objects.get()


def test_the_owner_hears_of_a_gate_once(at_gate, mailbox, bot):
    later()
    engine.advance(at_gate.pk)
    later()
    assert [(m["To"], m["Subject"]) for m in mailbox.mails] == [("mei@firm.example", "Confirm the scope · Kettle")]
    assert [card["elements"][1]["actions"][0]["url"] for card in bot.cards] == [
        f"http://testserver/studies/{at_gate.pk}/"
    ]


def test_applying_changes_is_no_news_but_sending_back_is(at_gate):
    def visit_again(**verdict):
        if verdict:
            engine.settle(at_gate, at_gate.current_steps.get(name="keyword_gate"), Verdict(**verdict), None)
        at_gate.steps.filter(name="keyword_gate").update(superseded=True)
        at_gate.steps.filter(name="social_keywords").update(superseded=False)
        engine.advance(at_gate.pk)
        return Message.objects.exclude(address="").count()

    assert visit_again(approved=True, changes={"reopened": True}) == 1
    assert visit_again() == 2  # rolled back, with no decision
    assert visit_again(approved=False, reason="Too wide") == 3


def test_nobody_hears_of_a_gate_that_was_decided_meanwhile(at_gate):
    at_gate.steps.update(status="done")
    assert later() == ["needless"] * 2


def test_researchers_hear_of_each_escalation_too(at_gate, mailbox, bot):
    Message.objects.all().delete()
    for reason in ("No file is readable.", "Still none is."):
        engine.escalate(at_gate, at_gate.steps.first(), code="test", reason=reason)
        later()
    assert [len(mailbox.to(f"{name}@firm.example")) for name in ("mei", "ravi")] + [len(bot.cards)] == [2, 2, 2]
    assert "Still none is." in mailbox.mails[-1].get_body().get_content()


def test_a_command_neither_waits_for_its_messages_nor_loses_them(tmp_path, new_home, few_reviews):
    ended = threading.Event()

    class SlowBot(FeishuBot):
        def answer(self, request):
            return super().answer(request) if ended.wait(60) else Reply(status=504)

    with SlowBot() as bot:
        insight = Program(new_home(), INSIGHT_FEISHU_WEBHOOK=bot.url + bot.path, INSIGHT_FEISHU_SECRET=bot.secret)
        said = insight.refuses("run", "kettle", "--marketplace", "US", "--reviews", few_reviews, "--out", tmp_path)
        ended.set()
        assert "Messages being sent in the background: 1" in said
        assert until(lambda: bot.cards, 60)[0]["header"]["title"]["content"] == "Confirm the scope · kettle"
