from types import SimpleNamespace

from insight.accounts.models import Role, User
from insight.reports import translating
from insight.studies.intake import reading_of
from insight.studies.uploads import upload_copy
from tests.insight.studies.staged import unsaved


def test_a_column_correction_is_remembered_for_its_user_alone(db, tmp_path):
    (path := tmp_path / "a.csv").write_text("text,aside of leaks\nIt boils fast.,The lid leaks.\n")
    mei, wei = (User.objects.create(username=name) for name in ("mei", "wei"))

    def text(owner, **options):
        return reading_of(upload_copy(owner=owner, content="review", path=path, options=options)).records[0].text

    text(mei, columns={"text": "aside of leaks"})
    assert (text(mei), text(wei)) == ("The lid leaks.", "It boils fast.")


def test_readers_get_only_so_many_translations_and_the_owner_any(db, client, monkeypatch):
    owner = User.objects.create(username="mei")
    (task := unsaved(owner, state="delivered")).save()
    first, second = (task.readers.create(username=name, role=Role.BUSINESS_OWNER) for name in "ab")
    stand_ins = {
        "MOST_A_READER": 2,
        "MOST_A_STUDY": 3,
        "keywords_of": lambda task: ["Wasserkocher"],
        "gateway_of": lambda *_: SimpleNamespace(providers=["claude"]),
        "translate": lambda *_: {"Wasserkocher": "water boiler"},
    }
    for name, value in stand_ins.items():
        monkeypatch.setattr(translating, name, value)

    def granted(user):
        client.force_login(user)
        return sum("water boiler" in client.post(f"/studies/{task.pk}/translation/").text for _ in range(3))

    assert [granted(user) for user in (first, second, owner)] == [2, 1, 3]
