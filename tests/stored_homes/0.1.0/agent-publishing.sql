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
