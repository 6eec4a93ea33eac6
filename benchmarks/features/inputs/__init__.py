"""What the cases are run on, by name. Those that leave records behind come last."""

from benchmarks.features.inputs import documents, records
from benchmarks.features.inputs.base import Input

INPUTS: dict[str, type[Input]] = {
    "folder": documents.Folder,
    "new folder": documents.NewFolder,
    "claims": documents.Claims,
    "digest": documents.Digest,
    "manuscript": documents.Manuscript,
    "rows": records.Rows,
    "skills": records.Skills,
    "approvals": records.Approvals,
    "memories": records.Memories,
    "tokens": records.Tokens,
    "history": records.History,
    "expired": records.Expired,
    "agents": records.Agents,
}
