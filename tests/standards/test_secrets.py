from reachnet.standards.secrets import find_secrets


def test_the_networks_own_secret_is_found_as_soon_as_it_is_set_or_changed(monkeypatch):
    text = "Use Zq7-vX2m or Kd4-wR9p to sign in."
    assert not list(find_secrets(text))

    for value in ("Zq7-vX2m", "Kd4-wR9p"):
        monkeypatch.setenv("SHOP_TOKEN", value)

        assert [text[each.start : each.end] for each in find_secrets(text)] == [value]
