import socket

import pytest

from tests.support.command import EXAMPLES, Reach
from tests.support.encoders import require_encoders
from tests.support.model_server import ModelServer
from tests.support.skill_folders import write_skill


@pytest.fixture
def reach(home, tmp_path) -> Reach:
    write_skill(tmp_path, folder="weather", description="Gives the weather forecast for a city.")
    write_skill(tmp_path, folder="orders", description="Looks up the status of an order.")
    return Reach(home, tmp_path)


@pytest.fixture
def no_encoders(reach, tmp_path):
    reach.environment |= {"REACH_MODEL_CACHE": str(tmp_path / "models"), "HF_HUB_OFFLINE": "1"}
    reach.environment["HF_HOME"] = str(tmp_path / "hub")


def test_a_batch_gives_one_result_a_line_in_order(reach, tmp_path):
    require_encoders()
    reach.environment["HF_HUB_OFFLINE"] = "1"
    (tmp_path / "batch.txt").write_text("Will it rain?\nProve a theorem\nHas my order shipped?\n")
    finished = reach("route", "--batch", "batch.txt", "--skills", "skills", "--json")
    assert [line["node"] for line in finished.lines] == ["weather", None, "orders"]
    assert (finished.code, finished.stderr) == (0, "")


def test_rules_need_no_encoder_and_several_commands_share_a_home(reach, tmp_path, no_encoders):
    (tmp_path / "reach.toml").write_text('[[routing.rules]]\ntrigger = "sky"\ntarget = "weather"\n')
    (tmp_path / "batch.txt").write_text("the sky\n" * 200)
    started = [reach.start("route", "--batch", "batch.txt", "--skills", "skills") for _ in range(3)]
    for finished in [reach.finish(process) for process in started]:
        assert finished.stdout == "weather (confidence 1.00, by rule)\n" * 200
        assert (finished.code, finished.stderr) == (0, "")
    assert not (tmp_path / "models").exists()


def test_offline_it_says_so_once_and_routes_by_terms(reach, tmp_path, no_encoders):
    (tmp_path / "batch.txt").write_text("weather forecast\norder status\n")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        mirror = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        reach.environment |= {"HF_ENDPOINT": mirror, "HF_HUB_OFFLINE": "0"}
        finished = reach("route", "--batch", "batch.txt", "--skills", "skills", "--json")
    assert [line["node"] for line in finished.lines] == ["weather", "orders"]
    assert "Retry" not in finished.stderr
    assert finished.stderr.count("Cannot download") == 1


def test_a_configured_model_picks_when_the_classifier_is_unsure(reach, no_encoders):
    with ModelServer([{"choice": "weather"}]) as server:
        reach.environment |= server.environment
        result = reach("route", "Umbrella or not?", "--skills", "skills", "--json").json
    assert (result["node"], result["by"]) == ("weather", "model")


def test_a_folder_without_skills_is_wrong_usage(reach, tmp_path):
    (tmp_path / "empty").mkdir()
    finished = reach("route", "anything", "--skills", "empty")
    assert finished.code == 2
    assert "no public skills" in finished.stderr


def test_the_folder_defaults_as_it_does_for_reach_skills(reach, no_encoders):
    assert reach("route", "weather forecast", "--json").json["node"] == "weather"


def test_what_the_example_cannot_do_fits_nothing(reach, tmp_path, no_encoders):
    (tmp_path / "batch.txt").write_text("Cancel order ORD-2024-8899\n取消订单 ORD-2024-8899\n")
    skills = EXAMPLES / "order-assistant" / "skills"
    finished = reach("route", "--batch", "batch.txt", "--skills", skills, "--json")
    assert [(line["node"], line["by"]) for line in finished.lines] == [(None, "rule")] * 2
