"""The few names of GeniusWeb that negotiation_gym.geniusweb uses. Stands in for all of `MODULES`."""

from decimal import Decimal

_CLASSES = {
    "actions": "Accept EndNegotiation LearningDone Offer",
    "inform": "ActionDone Finished Settings YourTurn",
    "issuevalue": "Bid NumberValue NumberValueSet",
    "party": "Capabilities DefaultParty",
    "profileconnection": "ProfileConnectionFactory",
    "progress": "ProgressRounds",
}
MODULES = [
    "pyson.ObjectMapper",
    *(f"geniusweb.{package}.{name}" for package, names in _CLASSES.items() for name in names.split()),
]


class Record:
    """Has a getter for each keyword: `Record(Name="a").getName()` returns "a"."""

    def __init__(self, **fields):
        self.fields = fields

    def __getattr__(self, name):
        fields = vars(self).get("fields", {})
        if name.removeprefix("get") not in fields:
            raise AttributeError(name)
        return lambda: fields[name.removeprefix("get")]


def _define_record(name, *keys):
    def initialize(self, *values, **fields):
        Record.__init__(self, **dict(zip(keys, values, strict=True)), **fields)

    return type(name, (Record,), {"__init__": initialize})


Accept, Offer = (_define_record(name, "Actor", "Bid") for name in ("Accept", "Offer"))
EndNegotiation, LearningDone = (_define_record(name, "Actor") for name in ("EndNegotiation", "LearningDone"))
Finished, Settings, YourTurn = (_define_record(name) for name in ("Finished", "Settings", "YourTurn"))
ActionDone = _define_record("ActionDone", "Action")
Bid = _define_record("Bid", "IssueValues")
NumberValue = _define_record("NumberValue", "Value")
Capabilities = _define_record("Capabilities", "Behaviours", "Profiles")
ProgressRounds = _define_record("ProgressRounds", "TotalRounds", "TerminationTime")


class NumberValueSet:
    """The tenths from 0 to 1."""

    def getRange(self):
        return Record(Low=Decimal(0), High=Decimal(1), Step=Decimal("0.1"))

    def get(self, index):
        return NumberValue(index * Decimal("0.1"))

    def size(self):
        return 11


class ProfileConnectionFactory:
    @staticmethod
    def create(profile, reporter):
        """Takes the profile itself as its URI."""
        return Record(Profile=profile, close=None)


class ObjectMapper:
    def toJson(self, profile):
        return profile.getJson()


class DefaultParty:
    def __init__(self, reporter=None):
        self.actions = []

    def getConnection(self):
        return self

    def getReporter(self):
        return None

    def send(self, action):
        self.actions.append(action)

    def terminate(self):
        pass
