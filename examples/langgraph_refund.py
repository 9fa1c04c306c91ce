"""A LangGraph graph whose refund may wait for days, with no process running meanwhile.

After `countersign login` and `pip install ./python langgraph`, run it, answer the request, and run it again:
python examples/langgraph_refund.py
"""

import pickle
from pathlib import Path
from typing import TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

from countersign import CallRefusedError, Session

THREAD = "ticket-7"
# A file stands in for the database in which a real agent keeps its checkpoints.
SAVED = Path(f"{THREAD}.checkpoints")
session = Session(title="LangGraph example", external_id=THREAD, user_request="Refund order 7.")


class State(TypedDict, total=False):
    order: int
    outcome: str


def refund(state: State) -> State:
    # The node starts again when it is resumed. The call id leads back to the same request, and runs once.
    call_id, details = f"refund-{state['order']}", {"order": state["order"], "amount": 900}
    while (status := session.ask("refund", details, call_id=call_id)).state == "pending":
        interrupt(status.url)
    try:
        paid = session.run("refund", details, lambda given: f"Refunded {given['amount']}", call_id=call_id)
    except CallRefusedError as refusal:
        return {"outcome": str(refusal)}
    return {"outcome": paid}


saver = InMemorySaver()
is_resumed = SAVED.exists()
if is_resumed:
    for table, rows in zip(
        (saver.storage[THREAD], saver.writes, saver.blobs), pickle.loads(SAVED.read_bytes()), strict=True
    ):
        table.update(rows)

graph = StateGraph(State).add_node(refund).add_edge(START, "refund").compile(checkpointer=saver)
result = graph.invoke(
    Command(resume=True) if is_resumed else {"order": 7}, {"configurable": {"thread_id": THREAD}}
)

if "__interrupt__" in result:
    SAVED.write_bytes(pickle.dumps([dict(saver.storage[THREAD]), dict(saver.writes), dict(saver.blobs)]))
    print("Waiting for approval at", result["__interrupt__"][0].value)
else:
    SAVED.unlink(missing_ok=True)
    session.end()
    print(result["outcome"])
