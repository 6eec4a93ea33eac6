PRAGMA user_version=2;
CREATE TABLE alembic_version (
	version_num VARCHAR(64) NOT NULL,
	PRIMARY KEY (version_num)
);
CREATE TABLE audit (
	agent VARCHAR NOT NULL,
	position INTEGER NOT NULL,
	goal VARCHAR NOT NULL,
	record VARCHAR NOT NULL,
	hash VARCHAR NOT NULL,
	PRIMARY KEY (agent, position)
);
CREATE INDEX ix_audit_goal ON audit (goal);
CREATE TABLE audit_head (
	agent VARCHAR NOT NULL,
	position INTEGER NOT NULL,
	hash VARCHAR NOT NULL,
	streamed INTEGER NOT NULL,
	pruned INTEGER NOT NULL,
	pruned_hash VARCHAR NOT NULL,
	PRIMARY KEY (agent)
);
CREATE TABLE audit_exhibit (
	hash VARCHAR NOT NULL,
	content VARCHAR NOT NULL,
	PRIMARY KEY (hash)
);
CREATE TABLE replica (
	id VARCHAR NOT NULL,
	process VARCHAR NOT NULL,
	seniority INTEGER NOT NULL,
	beats INTEGER NOT NULL,
	lease_seconds FLOAT NOT NULL,
	PRIMARY KEY (id)
);
CREATE TABLE pocket (
	task VARCHAR NOT NULL,
	call VARCHAR NOT NULL,
	attempts INTEGER NOT NULL,
	result VARCHAR,
	position INTEGER DEFAULT '0' NOT NULL,
	PRIMARY KEY (task, call)
);
CREATE TABLE doubted_goal (
	goal VARCHAR NOT NULL,
	attempts INTEGER NOT NULL,
	undecided VARCHAR NOT NULL,
	PRIMARY KEY (goal)
);
CREATE TABLE agent_outcome (
	id VARCHAR NOT NULL,
	agent VARCHAR NOT NULL,
	at FLOAT NOT NULL,
	seconds FLOAT NOT NULL,
	error VARCHAR NOT NULL,
	PRIMARY KEY (id)
);
CREATE INDEX ix_agent_outcome_agent ON agent_outcome (agent);
CREATE TABLE known_agent (
	name VARCHAR NOT NULL,
	url VARCHAR NOT NULL,
	card BLOB NOT NULL,
	enrolment VARCHAR,
	PRIMARY KEY (name)
);
CREATE TABLE registry_revision (
	id VARCHAR NOT NULL,
	revision INTEGER NOT NULL,
	PRIMARY KEY (id)
);
CREATE TABLE handover (
	goal VARCHAR NOT NULL,
	call VARCHAR NOT NULL,
	agent VARCHAR NOT NULL,
	task VARCHAR NOT NULL,
	ended BOOLEAN NOT NULL,
	withdrawn BOOLEAN NOT NULL,
	PRIMARY KEY (goal, call)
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
CREATE INDEX ix_approval_state ON approval (state);
CREATE INDEX ix_approval_announced ON approval (announced);
CREATE INDEX ix_approval_task ON approval (task);
CREATE INDEX ix_approval_undelivered ON approval (undelivered);
CREATE TABLE approval_asker (
	approval VARCHAR NOT NULL,
	user VARCHAR NOT NULL,
	PRIMARY KEY (approval)
);
CREATE TABLE memory_use (
	goal VARCHAR NOT NULL,
	memory VARCHAR NOT NULL,
	user VARCHAR NOT NULL,
	is_forgotten BOOLEAN NOT NULL,
	PRIMARY KEY (goal, memory)
);
CREATE INDEX ix_memory_use_user ON memory_use (user);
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
	version INTEGER DEFAULT '0' NOT NULL,
	owner VARCHAR,
	progress BLOB,
	PRIMARY KEY (id)
);
CREATE INDEX task_by_state ON task (state, updated);
CREATE INDEX task_by_user ON task (user, updated);
CREATE INDEX ix_task_context ON task (context);
CREATE INDEX task_winding_up ON task (updated) WHERE state = 5 AND owner IS NOT NULL;
CREATE TABLE retired_task (
	id VARCHAR NOT NULL,
	PRIMARY KEY (id)
);
CREATE TABLE push_webhook (
	task VARCHAR NOT NULL,
	id VARCHAR NOT NULL,
	version VARCHAR NOT NULL,
	config BLOB NOT NULL,
	PRIMARY KEY (task, id)
);
CREATE TABLE push_notification (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	task VARCHAR NOT NULL,
	webhook VARCHAR NOT NULL,
	user VARCHAR NOT NULL,
	attempts INTEGER NOT NULL,
	due DOUBLE NOT NULL,
	event BLOB NOT NULL
);
CREATE INDEX ix_push_notification_due ON push_notification (due);
CREATE INDEX push_in_order ON push_notification (task, webhook, number);
CREATE TABLE sign_in (
	hash VARCHAR NOT NULL,
	kind VARCHAR NOT NULL,
	token_hash VARCHAR NOT NULL,
	expires FLOAT NOT NULL,
	PRIMARY KEY (hash)
);
CREATE INDEX ix_sign_in_expires ON sign_in (expires);
CREATE TABLE upkeep_turn (
	job VARCHAR NOT NULL,
	due FLOAT NOT NULL,
	PRIMARY KEY (job)
);
