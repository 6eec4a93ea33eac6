PRAGMA user_version=1;
CREATE TABLE audit (
	agent VARCHAR NOT NULL,
	position INTEGER NOT NULL,
	goal VARCHAR NOT NULL,
	record VARCHAR NOT NULL,
	hash VARCHAR NOT NULL,
	PRIMARY KEY (agent, position)
);
CREATE INDEX ix_audit_goal ON audit (goal);
CREATE TABLE pocket (
	task VARCHAR NOT NULL,
	call VARCHAR NOT NULL,
	attempts INTEGER NOT NULL,
	result VARCHAR,
	PRIMARY KEY (task, call)
);
CREATE TABLE task (
	id VARCHAR NOT NULL,
	user VARCHAR NOT NULL,
	context VARCHAR NOT NULL,
	state INTEGER NOT NULL,
	updated BIGINT NOT NULL,
	restarts INTEGER NOT NULL,
	caller VARCHAR NOT NULL,
	answers VARCHAR NOT NULL,
	task BLOB NOT NULL,
	PRIMARY KEY (id)
);
CREATE INDEX ix_task_context ON task (context);
CREATE INDEX task_by_user ON task (user, updated);
CREATE INDEX task_by_state ON task (state, updated);
