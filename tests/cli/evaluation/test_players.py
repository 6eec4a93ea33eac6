from reachnet_cli.evaluation.configuration import Configuration
from reachnet_cli.evaluation.running import run_cases
from reachnet_cli.evaluation.suites import read_entries
from tests.support.workers import write_agent


def test_a_routing_case_is_offered_the_built_in_skills_that_its_worker_has(tmp_path):
    write_agent(tmp_path, '[skills.calculate]\ntriggers = ["work out"]')
    case = '[[cases]]\ninput = "Work out 2 + 2"\nsteps = ["calculate"]'
    (tmp_path / "sums.toml").write_text(f'level = "routing"\nagent = "."\n{case}')
    [outcome] = run_cases(read_entries([tmp_path]), Configuration.at(None))
    assert outcome.reasons == []
