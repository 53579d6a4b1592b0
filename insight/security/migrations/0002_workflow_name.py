from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("security", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="deletion", name="workflow_name", field=models.CharField(default="study", max_length=40)
        )
    ]
