"""What a model is told of the user's earlier tasks. Code decides what "it" means, or asks."""

from reachnet.contracts.base import JsonObject
from reachnet.text.references import noun_of, refers_back
from reachnet_agents.worker.asking import Interview
from reachnet_agents.worker.recollection import Recollection
from reachnet_agents.worker.repertoire import Repertoire


def meant(recollection: Recollection, repertoire: Repertoire, interview: Interview) -> JsonObject:
    """The identifiers and details that the request leaves out and earlier ones gave."""
    known: JsonObject = {}
    for skill in (skill for offer in repertoire.offers for skill in repertoire.skills(offer)):
        among = repertoire.parameters[skill]
        for parameter in repertoire.identifiers_of(skill):
            if parameter.name not in known:
                referents = recollection.referents(parameter, among)
                is_latest = noun_of(parameter.name) == recollection.noun
                if referents.is_sure:
                    known[parameter.name] = referents.values[0]
                elif referents.values[1:] and is_latest and refers_back(recollection.request):
                    key, agent = f"recall:{parameter.name}", repertoire.agent.name
                    known |= interview.argument(key, agent, [parameter], referents.values)
            if parameter.name in known:
                known |= recollection.details(parameter, known[parameter.name], among)
    return known
