import pytest

from reachnet.errors import ConfigurationError
from reachnet.settings import load_settings

MAIL = 'kind = "email"\nhost = "smtp.example.com"\nsender = "a@example.com"\n'


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        (MAIL, "the kind email needs to"),
        (MAIL + 'too = "b@example.com"', "Did you mean 'to'"),
        (MAIL + 'to = "b@example.com\\nBcc: c@example.com"', "write one address"),
        (
            MAIL + 'to = "b@x.cn"\nusername = "u"\npassword_variable = "P"\nsecurity = "none"',
            "clear",
        ),
        ('kind = "webhook"\nurl_variable = "U"', "needs secret_variable"),
        ('kind = "slack"\nurl_variable = "U"\nsecret_variable = "S"', "takes no secret_variable"),
        ('kind = "slack"\nurl_variable = "https://hidden-part"', "not its value"),
        ('kind = "git"\nrepository = "."\nfolder = "../x"', "inside the repository"),
    ],
)
def test_a_wrong_table_is_refused_by_name(tmp_path, table, problem):
    (file := tmp_path / "reach.toml").write_text(f"[channels.out]\n{table}\n")
    with pytest.raises(ConfigurationError, match=rf"channels\.out.*{problem}") as error:
        load_settings(file=file)
    assert "hidden-part" not in str(error.value)
