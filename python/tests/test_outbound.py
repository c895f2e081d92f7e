"""Tests of the NegMAS negotiator and the GeniusWeb party, with stand-ins for both frameworks."""

import copy
import importlib
import math
import multiprocessing
import os
import pickle
import shlex
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import pytest
from outbound_stand_ins import geniusweb_stand_in as web
from outbound_stand_ins import negmas_stand_in as mas

from negotiation_gym import ServerError
from negotiation_gym.agent_client import AgentError

ROOT = Path(__file__).resolve().parents[2]
ISSUES = [mas.ContiguousIssue("x", 0, 10), mas.CategoricalIssue("y", [0.0, 1.0])]


@pytest.fixture(autouse=True)
def install_stand_ins(monkeypatch):
    monkeypatch.setenv("NEGYM_COMMAND", shlex.join(["node", str(ROOT / "dist/cli/main.js")]))
    for stand_in in (mas, web):
        for name in stand_in.MODULES:
            monkeypatch.setitem(sys.modules, name, stand_in)


def create_negotiator(agent="linear", ufun=None, issues=ISSUES, **deadline):
    ufun = ufun or mas.AffineUtilityFunction(name="u", weights=[0.08, 0.2], reserved_value=-math.inf)
    negotiator_class = importlib.import_module("negotiation_gym.negmas").NegymNegotiator
    return negotiator_class(agent=agent, seed=1, ufun=ufun, nmi=mas.SAONMI(issues, **deadline))


def list_responses(negotiator, steps=range(1, 6)):
    return [negotiator(mas.SAOState(step, (step + 1) / 11, (0, 0.0))) for step in steps]


def test_negotiator_offers_concedes_and_accepts():
    negotiator = create_negotiator()
    first = negotiator(mas.SAOState(0, 1 / 11, None)).outcome
    last = list_responses(negotiator)[-1].outcome
    assert [type(value) for value in first] == [int, float]
    assert negotiator.ufun(first) == pytest.approx(10 / 11, abs=0.04)
    assert negotiator.ufun(last) == pytest.approx(5 / 11, abs=0.04)
    assert negotiator(mas.SAOState(6, 7 / 11, first)) == (mas.ResponseType.ACCEPT_OFFER, first)


def test_negotiator_follows_a_time_limit():
    negotiator = create_negotiator(n_steps=None, time_limit=60)
    outcome = negotiator(mas.SAOState(0, 0.5, (0, 0.0))).outcome
    assert negotiator.ufun(outcome) == pytest.approx(0.5, abs=0.04)


def test_negotiator_keeps_the_reservation_value_of_a_discounted_function():
    inner = mas.AffineUtilityFunction(name="u", weights=[0.08, 0.2], reserved_value=0)
    ufun = mas.ExpDiscountedUFun(name="u", ufun=inner, discount=0.5, reserved_value=0.9)
    responses = list_responses(create_negotiator("conceder", ufun), range(10))
    assert min(inner(response.outcome) for response in responses) == pytest.approx(0.92)


def test_other_utility_function_is_listed():
    ufun = mas.MappingUtilityFunction(
        name="u", mapping=lambda o: o[1] / (1 + abs(o[0] - 7)), reserved_value=0
    )
    assert create_negotiator("hardliner", ufun)(mas.SAOState(0, 0, None)).outcome == (7, 1.0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_steps": None}, "set n_steps or time_limit"),
        ({"n_negotiators": 3}, "2 negotiators, got 3"),
        (
            {
                "issues": [mas.ContinuousIssue("x", 0.0, 1.0)],
                "ufun": mas.MappingUtilityFunction(name="u", mapping=sum, reserved_value=0),
            },
            "infinitely many outcomes",
        ),
    ],
)
def test_unplayable_session_is_an_error(options, message):
    with pytest.raises(AgentError, match=message):
        create_negotiator(**options)(mas.SAOState(0, 0, None))


def test_constructor_reports_an_unknown_agent_and_a_missing_command(monkeypatch, tmp_path):
    with pytest.raises(AgentError, match='did you mean "boulware"'):
        create_negotiator("boulwar")
    monkeypatch.setenv("NEGYM_COMMAND", str(tmp_path / "missing"))
    with pytest.raises(ServerError, match="NEGYM_COMMAND"):
        create_negotiator()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_copies_and_forks_continue_the_session():
    negotiator = create_negotiator("random")
    negotiator(mas.SAOState(0, 0, None))
    context = multiprocessing.get_context("fork")
    queue = context.Queue()
    child = context.Process(target=lambda: queue.put(list_responses(negotiator)))
    child.start()
    results = [queue.get(timeout=60)]
    child.join()
    results += [
        list_responses(copy.deepcopy(negotiator)),
        list_responses(pickle.loads(pickle.dumps(negotiator))),
    ]
    assert results == [list_responses(negotiator)] * 3


def test_no_process_outlives_a_killed_python():
    code = "from negotiation_gym.agent_client import *; preload_agent('linear'); os.kill(os.getpid(), 9)"
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "python")}
    # The agent inherits stderr, so the pipe ends only when the agent has exited too.
    result = subprocess.run(
        [sys.executable, "-c", code], env=environment, stderr=subprocess.PIPE, check=False, timeout=60
    )
    assert (result.returncode, result.stderr) == (-9, b"")


def create_party(profile_type, agent="linear"):
    value_utilities = {"lowValue": 0, "lowUtility": 0, "highValue": 1, "highUtility": 1}
    body = {
        "domain": {"issuesValues": {"x": {"range": [0, 1, 0.1]}}},
        "issueUtilities": {"x": {"NumberValueSetUtilities": value_utilities}},
        "issueWeights": {"x": 1},
    }
    domain = web.Record(Name="domain", Issues={"x"})
    domain.getValues = lambda issue: web.NumberValueSet()
    profile = web.Record(Name="a", Domain=domain, Json={profile_type: body}, ReservationBid=None)
    profile.getUtility = lambda bid: bid.getIssueValues()["x"].getValue()
    party = importlib.import_module("negotiation_gym.geniusweb").NegymParty()
    settings = web.Settings(
        ID="self",
        Protocol=web.Record(URI=web.Record(Path="SAOP")),
        Parameters={"agent": agent},
        Profile=web.Record(URI=profile),
        Progress=web.ProgressRounds(9, datetime.now(UTC) + timedelta(hours=1)),
    )
    party.notifyChange(settings)
    return party


def send_offer(party, value, actor="opponent"):
    bid = web.Bid({"x": web.NumberValue(Decimal(value))})
    party.notifyChange(web.ActionDone(web.Offer(actor, bid)))
    party.notifyChange(web.YourTurn())
    return party.actions[-1]


@pytest.mark.parametrize("profile_type", ["LinearAdditiveUtilitySpace", "CustomUtilitySpace"])
def test_party_concedes_in_exact_decimals_and_accepts(profile_type):
    party = create_party(profile_type)
    offers = [send_offer(party, "0").getBid().getIssueValues()["x"].getValue() for _ in range(3)]
    assert offers == [Decimal("0.9"), Decimal("0.8"), Decimal("0.7")]
    assert isinstance(send_offer(party, "0.7"), web.Accept)
    party.notifyChange(web.Finished())


def test_party_refuses_a_third_party_and_a_missing_agent():
    party = create_party("LinearAdditiveUtilitySpace")
    send_offer(party, "0")
    with pytest.raises(AgentError, match="2 parties"):
        send_offer(party, "0", actor="third")
    with pytest.raises(AgentError, match="agent is not set"):
        create_party("LinearAdditiveUtilitySpace", agent=None)
