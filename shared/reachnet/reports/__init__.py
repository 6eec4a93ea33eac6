"""One model of a report, its formats, and the manifest by which it is rechecked."""
