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
CREATE TABLE known_agent (
	name VARCHAR NOT NULL,
	url VARCHAR NOT NULL,
	card BLOB NOT NULL,
	enrolment VARCHAR,
	PRIMARY KEY (name)
);
CREATE TABLE approval (
	id VARCHAR NOT NULL,
	request VARCHAR NOT NULL,
	holder VARCHAR NOT NULL,
	task VARCHAR NOT NULL,
	expires FLOAT NOT NULL,
	state VARCHAR NOT NULL,
	announced BOOLEAN NOT NULL,
	undelivered BOOLEAN NOT NULL,
	PRIMARY KEY (id)
);
CREATE INDEX ix_approval_announced ON approval (announced);
CREATE INDEX ix_approval_undelivered ON approval (undelivered);
CREATE INDEX ix_approval_task ON approval (task);
CREATE INDEX ix_approval_state ON approval (state);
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
